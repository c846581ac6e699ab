import { FlickmuxError } from "../protocol/errors.js";
import type { Card } from "../protocol/tasks.js";
import type { Database } from "./database.js";

type Row = Omit<Card, "hopsLeft"> & { hopsLeft: string };

const columns = `id, taskId, parentId, workspace, "from", "to", turn, maxTurns, status, title, prompt,
  reply, evidence, message, hopsLeft, continuedAs, createdAt, endedAt`;

/** The cards of all tasks, and which mailbox files have been dealt with. */
export class Cards {
  constructor(private readonly database: Database) {}

  /** For start-up: nothing that was under way is run again by itself. */
  closeUnfinished(): void {
    this.database.run(
      `UPDATE cards SET status = 'interrupted', message = 'the service ended first', endedAt = :now
       WHERE status = 'running'`,
      { now: Date.now() },
    );
  }

  /** All or none: a relay must not look finished because its next card was lost. */
  save(cards: Card[]): void {
    this.database.transaction(() => {
      for (const card of cards) {
        this.database.run(
          `INSERT INTO cards (${columns}) VALUES (${columns.replace(/"?(\w+)"?/g, ":$1")})
           ON CONFLICT (id) DO UPDATE SET status = :status, reply = :reply, evidence = :evidence,
             message = :message, continuedAs = :continuedAs, endedAt = :endedAt`,
          { ...card, hopsLeft: JSON.stringify(card.hopsLeft) },
        );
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
