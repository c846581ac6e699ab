import { pace } from "../platform/slices.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Card } from "../protocol/tasks.js";
import type { Budget } from "../protocol/usage.js";
import type { Parameters } from "./connection.js";
import type { Database } from "./database.js";
import { startsWithId } from "./id-start.js";
import { lookUpBytes, overwriting, pagesOf, reading } from "./pages.js";

/** A card without what may be long. A task can have a thousand cards of megabytes each. */
export type CardOutline = Omit<Card, "prompt" | "reply" | "hopsLeft">;

type Row = Omit<Card, "hopsLeft"> & { hopsLeft: string };

const outlineColumns = `id, taskId, parentId, workspace, "from", "to", turn, maxTurns, status, title,
  evidence, message, continuedAs, createdAt, endedAt`;
const columns = `${outlineColumns}, prompt, reply, hopsLeft`;

const erasedOutline = { title: "(deleted)", message: null };
const erased = { ...erasedOutline, prompt: "", reply: null, hopsLeft: [] };
/** The same, in SQL. */
export const erasing: string = `title = '${erased.title}', message = NULL, prompt = '', reply = NULL, hopsLeft = '[]'`;

/** The cards of all tasks, and which mailbox files have been dealt with. */
export class Cards {
  constructor(private readonly database: Database) {}

  unfinished(): Card[] {
    return this.#where("status = 'running' ORDER BY +number", {});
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

  ofTask(taskId: string): CardOutline[] {
    const outlines = this.database.all<CardOutline>(
      `SELECT ${outlineColumns} FROM kept_cards WHERE taskId = :taskId ORDER BY number`,
      { taskId },
    );
    if (!this.isBeingErased(taskId)) return outlines;
    return outlines.map((outline) => ({ ...outline, ...erasedOutline }));
  }

  /** Null if there is no such task. */
  titleOf(taskId: string): string | null {
    const sql = "SELECT title FROM kept_cards WHERE taskId = :taskId ORDER BY number LIMIT 1";
    const [first] = this.database.all<{ title: string }>(sql, { taskId });
    return first && this.isBeingErased(taskId) ? erased.title : (first?.title ?? null);
  }

  /** Gives the outlines of one task their text. A card that is whole already stays as it is. */
  fill(outlines: (CardOutline | Card)[]): Promise<Card[]> {
    return this.database.readWhole(async () => {
      const spend = pace(reading.bytes);
      const isErased = this.isBeingErased(outlines[0]?.taskId ?? "");
      const cards: Card[] = [];
      for (const outline of outlines) {
        if ("prompt" in outline) {
          cards.push(outline);
          continue;
        }
        const [row] = this.#rows("id = :id", { id: outline.id });
        if (!row) throw new FlickmuxError("not_found", "That task has just been deleted.");
        // It may have ended since its outline was read.
        const reply = outline.status === "running" ? null : row.reply;
        const text = { prompt: row.prompt, reply, hopsLeft: JSON.parse(row.hopsLeft) };
        cards.push({ ...outline, ...(isErased ? erased : text) });
        await spend(
          lookUpBytes + row.prompt.length + (reply?.length ?? 0) + 4 * row.hopsLeft.length,
        );
      }
      return cards;
    });
  }

  /** As `Database.readWhole`. */
  readWhole<T>(read: () => Promise<T>): Promise<T> {
    return this.database.readWhole(read);
  }

  /** The latest card to or from an agent, in any workspace. */
  lastInvolving(agentId: string, since: number): Card | undefined {
    const latest = `SELECT max(number) FROM cards INDEXED BY cards_by_end
      WHERE endedAt > :since AND :agentId IN ("to", "from")`;
    return this.#where(`number = (${latest})`, { agentId, since })[0];
  }

  /** The latest cards to agents of other machines that have ended since then. */
  endedElsewhere(since: number, limit: number): CardOutline[] {
    const latest = `SELECT number FROM cards INDEXED BY cards_by_end
      WHERE endedAt > :since AND "to" LIKE '%@%' ORDER BY endedAt DESC LIMIT :limit`;
    const sql = `SELECT ${outlineColumns} FROM kept_cards WHERE number IN (${latest})`;
    return this.database.all<CardOutline>(sql, { since, limit });
  }

  /** The only card whose id starts so, if there is one. */
  startingWith(id: string): CardOutline | undefined {
    const sql = `SELECT ${outlineColumns} FROM kept_cards WHERE ${startsWithId("id")} LIMIT 2`;
    const [card, another] = this.database.all<CardOutline>(sql, { id });
    return another ? undefined : card;
  }

  /** Latest first. */
  async *taskIds(workspace: string | null): AsyncGenerator<string> {
    const seen = new Set<string>();
    const walk = { table: "cards", texts: [], limit: reading, latestFirst: true };
    for await (const page of pagesOf(this.database, walk)) {
      const rows = this.database.all<{ taskId: string }>(
        `SELECT taskId FROM kept_cards
         WHERE number BETWEEN :low AND :high AND workspace = coalesce(:workspace, workspace)
         ORDER BY number DESC`,
        { ...page, workspace },
      );
      for (const { taskId } of rows) if (seen.size < seen.add(taskId).size) yield taskId;
    }
  }

  /** The whole id, given it or its start. */
  findTask(id: string): string {
    const [first, second] = this.database.all<{ taskId: string }>(
      `SELECT DISTINCT taskId FROM kept_cards WHERE ${startsWithId("taskId")} ORDER BY taskId LIMIT 2`,
      { id },
    );
    if (first && (first.taskId === id || !second)) return first.taskId;
    const problem = first ? "Several tasks' ids start with" : "No task has the id";
    throw new FlickmuxError("not_found", `${problem} "${id}". See: flickmux tasks`);
  }

  /** Whether one of its turns is in a session that is being deleted. Its text then reads as erased. */
  isBeingErased(taskId: string): boolean {
    if (this.database.all("SELECT 1 FROM deleted_sessions LIMIT 1").length === 0) return false;
    const sql = `SELECT 1 FROM cards CROSS JOIN turns USING (id)
      CROSS JOIN deleted_sessions ON deleted_sessions.id = sessionId
      WHERE taskId = :taskId AND turns.number <= through LIMIT 1`;
    return this.database.all(sql, { taskId }).length > 0;
  }

  /** Takes the text out of a task's cards, and leaves who asked whom and how it ended. */
  async erase(taskId: string): Promise<void> {
    const walk = { table: "cards", where: "taskId = :taskId", parameters: { taskId } };
    const texts = ["prompt", "reply", "hopsLeft"];
    for await (const page of pagesOf(this.database, { ...walk, texts, limit: overwriting })) {
      this.database.run(
        `UPDATE cards SET ${erasing} WHERE taskId = :taskId AND number BETWEEN :low AND :high`,
        { taskId, ...page },
      );
      await this.database.nextWritingSlice();
    }
  }

  /** No reader sees its cards from now on. `Deletions` removes them. */
  hide(taskId: string): void {
    this.database.transaction(() => {
      this.database.run(
        `INSERT OR REPLACE INTO deleted_tasks
         SELECT :taskId, max(number) FROM cards WHERE taskId = :taskId`,
        { taskId },
      );
      for (const table of ["mailed_tasks", "budgets"])
        this.database.run(`DELETE FROM ${table} WHERE taskId = :taskId`, { taskId });
    });
    this.database.noteDeletion();
  }

  /** It holds for the turns that begin from `since` on. */
  saveBudget(taskId: string, { dollars, tokens }: Budget, since: number): void {
    this.database.run(
      "INSERT OR REPLACE INTO budgets VALUES (:taskId, :dollars, :tokens, :since)",
      {
        taskId,
        dollars: dollars ?? null,
        tokens: tokens ?? null,
        since,
      },
    );
  }

  budgetOf(taskId: string): (Budget & { since: number }) | undefined {
    type Row = { dollars: number | null; tokens: number | null; since: number };
    const [row] = this.database.all<Row>("SELECT * FROM budgets WHERE taskId = :taskId", {
      taskId,
    });
    return (
      row && {
        dollars: row.dollars ?? undefined,
        tokens: row.tokens ?? undefined,
        since: row.since,
      }
    );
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

  #where(where: string, parameters: Parameters): Card[] {
    return this.#rows(where, parameters).map((row) => ({
      ...row,
      ...(this.isBeingErased(row.taskId) ? erased : { hopsLeft: JSON.parse(row.hopsLeft) }),
    }));
  }

  #rows(where: string, parameters: Parameters): Row[] {
    return this.database.all<Row>(`SELECT ${columns} FROM kept_cards WHERE ${where}`, parameters);
  }
}
