import { FlickmuxError } from "../protocol/errors.js";
import type { Card } from "../protocol/tasks.js";
import type { Database } from "./database.js";

type Row = Omit<Card, "hopsLeft"> & { hopsLeft: string };

const columns = `id, taskId, parentId, workspace, "from", "to", turn, maxTurns, status, title, prompt,
  reply, evidence, message, hopsLeft, continuedAs, createdAt, endedAt`;

const erased = { title: "(deleted)", prompt: "", reply: null, message: null, hopsLeft: [] };

/** The cards of all tasks, and which mailbox files have been dealt with. */
export class Cards {
  constructor(private readonly database: Database) {}

  unfinished(): Card[] {
    return this.#where("status = 'running' ORDER BY number", {});
  }

  /**
   * All or none: a relay must not look finished because its next card was lost. A card that has
   * ended keeps its outcome, and can only be continued.
   */
  save(cards: Card[], { erase = false }: { erase?: boolean } = {}): void {
    this.database.transaction(() => {
      for (const card of erase ? cards.map((whole) => ({ ...whole, ...erased })) : cards) {
        this.database.run(
          `INSERT INTO cards (${columns}) VALUES (${columns.replace(/"?(\w+)"?/g, ":$1")})
           ON CONFLICT (id) DO UPDATE SET status = :status, reply = :reply, evidence = :evidence,
             message = :message, endedAt = :endedAt
           WHERE cards.status = 'running'`,
          { ...card, hopsLeft: JSON.stringify(card.hopsLeft) },
        );
        const { id, continuedAs } = card;
        if (!continuedAs) continue;
        const link = "UPDATE cards SET continuedAs = :continuedAs WHERE id = :id";
        this.database.run(link, { id, continuedAs });
      }
    });
  }

  get(id: string): Card | undefined {
    return this.#where("id = :id", { id })[0];
  }

  ofTask(taskId: string): Card[] {
    return this.#where("taskId = :taskId ORDER BY number", { taskId });
  }

  /** The latest card to or from an agent, in any workspace. */
  lastInvolving(agentId: string, since: number): Card | undefined {
    const where = `(:agentId IN ("to", "from")) AND endedAt > :since ORDER BY number DESC LIMIT 1`;
    return this.#where(where, { agentId, since })[0];
  }

  /** Latest first. */
  taskIds(workspace: string | null, limit: number): string[] {
    return this.database
      .all<{ taskId: string }>(
        `SELECT taskId FROM cards WHERE workspace = coalesce(:workspace, workspace)
         GROUP BY taskId ORDER BY max(number) DESC LIMIT :limit`,
        { workspace, limit },
      )
      .map(({ taskId }) => taskId);
  }

  /** The whole id, given it or its start. */
  findTask(id: string): string {
    const [first, second] = this.database.all<{ taskId: string }>(
      "SELECT DISTINCT taskId FROM cards WHERE taskId BETWEEN :id AND :id || char(1114111) ORDER BY taskId LIMIT 2",
      { id },
    );
    if (first && (first.taskId === id || !second)) return first.taskId;
    const problem = first ? "Several tasks' ids start with" : "No task has the id";
    throw new FlickmuxError("not_found", `${problem} "${id}". See: flickmux tasks`);
  }

  /** The tasks that a session's turns took part in. */
  tasksOfSession(sessionId: string): string[] {
    return this.database
      .all<{ taskId: string }>(
        "SELECT DISTINCT taskId FROM turns JOIN cards USING (id) WHERE sessionId = :sessionId",
        { sessionId },
      )
      .map(({ taskId }) => taskId);
  }

  /** Takes the text out of a task's cards, and leaves who asked whom and how it ended. */
  erase(taskId: string): void {
    this.database.run(
      `UPDATE cards SET title = :title, prompt = :prompt, reply = :reply, message = :message,
         hopsLeft = :hopsLeft WHERE taskId = :taskId`,
      { ...erased, hopsLeft: "[]", taskId },
    );
  }

  delete(taskId: string): void {
    this.database.transaction(() => {
      for (const table of ["cards", "mailed_tasks"])
        this.database.run(`DELETE FROM ${table} WHERE taskId = :taskId`, { taskId });
    });
  }

  /** The task's next result is to go back as a card. */
  oweResult(taskId: string): void {
    this.database.run("INSERT OR REPLACE INTO mailed_tasks VALUES (:taskId, 0)", { taskId });
  }

  noteReported(taskId: string): void {
    this.database.run("UPDATE mailed_tasks SET reported = 1 WHERE taskId = :taskId", { taskId });
  }

  isMailed(taskId: string): boolean {
    const sql = "SELECT 1 FROM mailed_tasks WHERE taskId = :taskId";
    return this.database.all(sql, { taskId }).length > 0;
  }

  /** The tasks whose result has not gone back yet, finished or not. */
  owedResults(): string[] {
    return this.database
      .all<{ taskId: string }>("SELECT taskId FROM mailed_tasks WHERE NOT reported")
      .map(({ taskId }) => taskId);
  }

  /** Notes a mailbox file by the hash of its text. */
  noteMail(hash: string, direction: "in" | "out"): void {
    this.database.run("INSERT OR REPLACE INTO mail VALUES (:hash, :direction)", {
      hash,
      direction,
    });
  }

  mailDirection(hash: string): "in" | "out" | undefined {
    const sql = "SELECT direction FROM mail WHERE hash = :hash";
    return this.database.all<{ direction: "in" | "out" }>(sql, { hash })[0]?.direction;
  }

  #where(where: string, parameters: Record<string, string | number>): Card[] {
    return this.database
      .all<Row>(`SELECT ${columns} FROM cards WHERE ${where}`, parameters)
      .map((row) => ({ ...row, hopsLeft: JSON.parse(row.hopsLeft) }));
  }
}
