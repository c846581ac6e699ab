import { randomUUID } from "node:crypto";
import { FlickmuxError } from "../protocol/errors.js";
import type { SearchHit, Session, SessionSummary, Step, Turn } from "../protocol/turns.js";
import type { Parameters } from "./connection.js";
import type { Database } from "./database.js";
import { Deletions } from "./deletions.js";
import { startsWithId } from "./id-start.js";
import { pagesOf, reading } from "./pages.js";
import { Search } from "./search.js";
import type { Seat, Seats } from "./seats.js";

type TurnRow = Omit<Turn, "steps" | "exitCode"> & {
  steps: string;
  newerSteps: string;
  exitCode: number | null;
};

export type Round = Pick<Turn, "prompt" | "reply" | "status">;

/** Which of a session's turns are wanted: the `last` so many of those `before` one. */
export interface Span {
  last?: number | null;
  before?: string | null;
}

const turnColumns = `id, sessionId, origin, prompt, handOff, status, reply, evidence, message, steps,
  createdAt, startedAt, endedAt, exitCode`;
/** Those of `kept_turns`, in a form with which an index skips the deleted ones at once. */
const keptOf = (session: string): string =>
  `sessionId = ${session}
   AND number > coalesce((SELECT through FROM deleted_sessions WHERE id = ${session}), 0)`;
const inSession = keptOf(":sessionId");
/** The turns whose prompt the agent got, and that have ended. */
const isRound = `${inSession} AND startedAt IS NOT NULL AND endedAt IS NOT NULL
  AND coalesce(message, '') NOT LIKE 'not sent:%'`;
const sessionWalk = {
  table: "turns",
  where: inSession,
  texts: ["prompt", "reply", "steps"],
  limit: reading,
  latestFirst: true,
};
const sessionsPerSlice = 50;

/** Sessions and their turns. */
export class History {
  readonly deletions: Deletions;
  readonly #search: Search;

  constructor(private readonly database: Database) {
    this.#search = new Search(database);
    this.deletions = new Deletions(database, this.#search);
  }

  /**
   * For start-up: what was under way and is not `goingOn` is over, and is never sent again.
   * The user's prompts that were still waiting go back to their drafts.
   */
  closeUnfinished(seats: Seats, goingOn: string[]): void {
    const kept = JSON.stringify(goingOn);
    const isCutShort =
      "status IN ('queued', 'running') AND turns.id NOT IN (SELECT value FROM json_each(:kept))";
    this.database.transaction(() => {
      const unsent = this.database.all<Seat & { prompt: string }>(
        `SELECT workspace, agentId, prompt FROM kept_turns AS turns JOIN sessions ON sessions.id = sessionId
         WHERE ${isCutShort} AND startedAt IS NULL AND origin = 'asked'
         ORDER BY +number DESC`,
        { kept },
      );
      for (const { prompt, ...seat } of unsent) seats.returnToDraft(seat, [prompt]);
      this.database.run(
        `UPDATE turns SET status = 'interrupted', endedAt = :now,
           message = iif(status = 'queued', 'not sent: ', '') || 'the service ended first'
         WHERE ${isCutShort}`,
        { now: Date.now(), kept },
      );
    });
  }

  currentSession(seat: Seat): Session | undefined {
    return this.database.all<Session>(
      `SELECT sessions.* FROM agents JOIN sessions ON sessions.id = sessionId
       WHERE agents.workspace = :workspace AND agents.agentId = :agentId`,
      seat,
    )[0];
  }

  sessionByNativeId(seat: Seat, nativeId: string): Session | undefined {
    return this.database.all<Session>(
      "SELECT * FROM kept_sessions WHERE workspace = :workspace AND agentId = :agentId AND nativeId = :nativeId",
      { ...seat, nativeId },
    )[0];
  }

  /** Stores a session and makes it its agent's current one. */
  makeCurrent(session: Session): void {
    const { id, workspace, agentId } = session;
    this.database.transaction(() => {
      this.database.run(
        `INSERT INTO sessions VALUES (:id, :workspace, :agentId, :nativeId, :createdAt)
         ON CONFLICT DO UPDATE SET nativeId = :nativeId`,
        session,
      );
      this.database.run(
        `INSERT INTO agents (workspace, agentId, sessionId) VALUES (:workspace, :agentId, :id)
         ON CONFLICT DO UPDATE SET sessionId = :id`,
        { workspace, agentId, id },
      );
    });
  }

  /** A turn that is stored as ended never changes. */
  saveTurn(turn: Turn): void {
    this.database.transaction(() => {
      const changed = this.database.run(
        `INSERT INTO turns (${turnColumns}) VALUES (${turnColumns.replace(/\w+/g, ":$&")})
         ON CONFLICT (id) DO UPDATE SET sessionId = :sessionId, prompt = :prompt,
           handOff = :handOff, status = :status, reply = :reply, evidence = :evidence,
           message = :message, steps = :steps, startedAt = :startedAt, endedAt = :endedAt,
           exitCode = :exitCode
         WHERE turns.endedAt IS NULL`,
        { ...turn, steps: JSON.stringify(turn.steps), exitCode: turn.exitCode ?? null },
      );
      if (changed) this.database.run("DELETE FROM steps WHERE turnId = :id", { id: turn.id });
    });
    void this.#search.merge();
  }

  /** Stores one of a turn's steps, and leaves the turn's own row alone if it has one. */
  saveStep(turn: Turn, position: number): void {
    const { id } = turn;
    const changed = this.database.run(
      `INSERT OR REPLACE INTO steps SELECT id, :position, :step FROM turns
       WHERE id = :id AND endedAt IS NULL`,
      { id, position, step: JSON.stringify(turn.steps[position]) },
    );
    if (!changed) this.saveTurn(turn);
  }

  turn(id: string): Turn | undefined {
    return this.#turns("id = :id", { id })[0];
  }

  /** Whether a turn has this id, be it one that is being deleted. */
  isTaken(id: string): boolean {
    return this.database.all("SELECT 1 FROM turns WHERE id = :id", { id }).length > 0;
  }

  /** A session by its id or the start of it, its turns, and how many come before those. */
  read(id: string, span: Span = {}): Promise<{ session: Session; turns: Turn[]; earlier: number }> {
    return this.database.readWhole(async () => {
      const session = this.session(id);
      const sessionId = session.id;
      const last = span.last ?? Number.POSITIVE_INFINITY;
      const before = span.before ? this.#numberOf(sessionId, span.before) : undefined;
      const turns: Turn[] = [];
      const walk = { ...sessionWalk, parameters: { sessionId }, beyond: before };
      for await (const page of pagesOf(this.database, walk)) {
        const where = "sessionId = :sessionId AND number BETWEEN :low AND :high";
        const found = this.#turns(`${where} ORDER BY number DESC`, { sessionId, ...page });
        turns.push(...found.slice(0, last - turns.length));
        if (turns.length >= last) break;
      }
      const first = turns.reverse()[0];
      if (!first || turns.length < last) return { session, turns, earlier: 0 };
      const [counted] = this.database.all<{ earlier: number }>(
        `SELECT count(*) AS earlier FROM turns
         WHERE ${inSession} AND number < (SELECT number FROM turns WHERE id = :id)`,
        { sessionId, id: first.id },
      );
      return { session, turns, earlier: counted?.earlier ?? 0 };
    });
  }

  /** The openings of the last prompts that the user wrote in a session, oldest first. */
  lastPrompts(sessionId: string, count: number, chars: number): string[] {
    const rows = this.database.all<{ prompt: string }>(
      `SELECT substr(prompt, 1, :chars) AS prompt FROM turns INDEXED BY own_prompts
       WHERE ${inSession} AND origin != 'delegated' AND startedAt IS NOT NULL
       ORDER BY number DESC LIMIT :count`,
      { sessionId, count, chars },
    );
    return rows.map(({ prompt }) => prompt).reverse();
  }

  /** The last turns of a session that were sent and ended, oldest first. A longer text is cut, with a mark. */
  lastRounds(sessionId: string, count: number, chars: number): Round[] {
    const cut = (text: string): string =>
      `substr(${text}, 1, :chars) || iif(length(${text}) > :chars, ' [cut]', '') AS ${text}`;
    const sql = `SELECT ${cut("prompt")}, ${cut("reply")}, status FROM turns WHERE ${isRound}
      ORDER BY number DESC LIMIT :count`;
    return this.database.all<Round>(sql, { sessionId, count, chars }).reverse();
  }

  /** Of those turns' prompts that hold `mark`, so many characters from there on. Oldest first. */
  promptsFrom(mark: string, sessionId: string, count: number, chars: number): string[] {
    const sql = `SELECT substr(prompt, instr(prompt, :mark), :chars) AS rest
      FROM (SELECT prompt, number FROM turns WHERE ${isRound} ORDER BY number DESC LIMIT :count)
      WHERE instr(prompt, :mark) ORDER BY number`;
    return this.database
      .all<{ rest: string }>(sql, { mark, sessionId, count, chars })
      .map(({ rest }) => rest);
  }

  /** What the user last sent an agent, latest first and with no repeats. */
  distinctPrompts({ workspace, agentId }: Seat, count: number): Promise<string[]> {
    const table = "turns INDEXED BY own_prompts";
    const own = "sessionId = :sessionId AND origin != 'delegated'";
    const where = `${inSession} AND origin != 'delegated'`;
    const walk = { table, where, texts: ["prompt"], limit: reading, latestFirst: true };
    return this.database.readWhole(async () => {
      const prompts = new Set<string>();
      for (const { id: sessionId } of await this.sessions(workspace, agentId)) {
        for await (const page of pagesOf(this.database, { ...walk, parameters: { sessionId } })) {
          const rows = this.database.all<{ prompt: string }>(
            `SELECT prompt FROM ${table} WHERE ${own} AND number BETWEEN :low AND :high
             ORDER BY number DESC`,
            { sessionId, ...page },
          );
          for (const { prompt } of rows) if (prompts.add(prompt).size >= count) return [...prompts];
        }
      }
      return [...prompts];
    });
  }

  lastReply(sessionId: string): string | undefined {
    return this.database.all<{ reply: string }>(
      `SELECT reply FROM turns INDEXED BY replies
       WHERE ${inSession} AND status = 'done' AND reply != ''
       ORDER BY number DESC LIMIT 1`,
      { sessionId },
    )[0]?.reply;
  }

  /** Sessions that have turns, latest first. A null filter matches all. */
  sessions(workspace: string | null, agentId: string | null): Promise<SessionSummary[]> {
    const turns = `FROM turns WHERE ${keptOf("sessions.id")}`;
    const sql = `SELECT rowid AS place, *, (SELECT count(*) ${turns}) AS turns,
        (SELECT max(createdAt) ${turns}) AS updatedAt, (SELECT max(number) ${turns}) AS latest,
        (SELECT substr(prompt, 1, 80) ${turns} ORDER BY number LIMIT 1) AS title
      FROM sessions WHERE rowid > :after
        AND workspace = coalesce(:workspace, workspace) AND agentId = coalesce(:agentId, agentId)
      ORDER BY rowid LIMIT ${sessionsPerSlice}`;
    type Row = SessionSummary & { place: number; latest: number };
    return this.database.readWhole(async () => {
      const rows: Row[] = [];
      for (let after: number | undefined = 0; after !== undefined; ) {
        await this.database.nextSlice();
        const page: Row[] = this.database.all<Row>(sql, { workspace, agentId, after });
        rows.push(...page.filter((row) => row.turns > 0));
        after = page[sessionsPerSlice - 1]?.place;
      }
      return rows
        .sort((a, b) => b.latest - a.latest)
        .map(({ place: _, latest: __, ...summary }) => summary);
    });
  }

  /** By its id, or by the start of it. */
  session(id: string): Session {
    const [session, another] = this.database.all<Session>(
      `SELECT * FROM kept_sessions WHERE ${startsWithId("id")} LIMIT 2`,
      { id },
    );
    if (session && !another) return session;
    const problem = session ? "Several sessions' ids start with" : "No session has the id";
    throw new FlickmuxError("not_found", `${problem} "${id}". See: flickmux history`);
  }

  search(
    text: string,
    workspace: string | null,
    limit: number,
    after?: string | null,
  ): Promise<SearchHit[]> {
    return this.database.readWhole(() => this.#search.find(text, workspace, limit, after));
  }

  #numberOf(sessionId: string, id: string): number {
    const [turn] = this.database.all<{ number: number }>(
      `SELECT number FROM turns WHERE id = :id AND ${inSession}`,
      { id, sessionId },
    );
    if (turn) return turn.number;
    throw new FlickmuxError("not_found", `No turn of that session has the id "${id}".`);
  }

  #turns(where: string, parameters: Parameters): Turn[] {
    const rows = this.database.all<TurnRow>(
      `SELECT ${turnColumns}, (SELECT json_group_object(CAST(position AS TEXT), json(step))
         FROM steps WHERE turnId = id) AS newerSteps
       FROM kept_turns WHERE ${where}`,
      parameters,
    );
    return rows.map(({ newerSteps, exitCode, ...row }) => {
      const steps: Step[] = Object.assign(JSON.parse(row.steps), JSON.parse(newerSteps));
      return { ...row, steps: steps.filter(Boolean), ...(exitCode !== null && { exitCode }) };
    });
  }
}

export function newSession(seat: Seat): Session {
  return { id: randomUUID(), ...seat, nativeId: null, createdAt: Date.now() };
}
