import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { FlickmuxError } from "../protocol/errors.js";
import type { SearchHit, Session, SessionSummary, Turn } from "../protocol/turns.js";
import type { Database } from "./database.js";
import type { Seat, Seats } from "./seats.js";

type TurnRow = Omit<Turn, "steps"> & { steps: string };

const turnColumns = `id, sessionId, origin, prompt, handOff, status, reply, evidence, message, steps,
  createdAt, startedAt, endedAt`;
const excerptMargin = 60;

/** Pages of the search index that one step rewrites, in a few milliseconds. */
const mergePages = 32;

/** Sessions and their turns. */
export class History {
  constructor(private readonly database: Database) {}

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
        `SELECT workspace, agentId, prompt FROM turns JOIN sessions ON sessions.id = sessionId
         WHERE ${isCutShort} AND startedAt IS NULL AND origin = 'asked'
         ORDER BY number DESC`,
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
      "SELECT * FROM sessions WHERE workspace = :workspace AND agentId = :agentId AND nativeId = :nativeId",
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
    this.database.run(
      `INSERT INTO turns (${turnColumns}) VALUES (${turnColumns.replace(/\w+/g, ":$&")})
       ON CONFLICT (id) DO UPDATE SET sessionId = :sessionId, prompt = :prompt, handOff = :handOff,
         status = :status, reply = :reply, evidence = :evidence, message = :message, steps = :steps,
         startedAt = :startedAt, endedAt = :endedAt
       WHERE turns.endedAt IS NULL`,
      { ...turn, steps: JSON.stringify(turn.steps) },
    );
  }

  turn(id: string): Turn | undefined {
    return this.#turns("id = :id", { id })[0];
  }

  turnsOf(sessionId: string): Turn[] {
    return this.#turns("sessionId = :sessionId ORDER BY number", { sessionId });
  }

  /** The last prompts that the user wrote in a session, oldest first. */
  lastPrompts(sessionId: string, count: number): string[] {
    const turns = this.#turns(
      `sessionId = :sessionId AND origin != 'delegated' AND startedAt IS NOT NULL
       ORDER BY number DESC LIMIT :count`,
      { sessionId, count },
    );
    return turns.map(({ prompt }) => prompt).reverse();
  }

  lastReply(sessionId: string): string | undefined {
    const where =
      "sessionId = :sessionId AND status = 'done' AND reply != '' ORDER BY number DESC LIMIT 1";
    return this.#turns(where, { sessionId })[0]?.reply ?? undefined;
  }

  /** Sessions that have turns, latest first. A null filter matches all. */
  sessions(workspace: string | null, agentId: string | null): SessionSummary[] {
    return this.database.all<SessionSummary>(
      `SELECT sessions.*, count(*) AS turns, max(turns.createdAt) AS updatedAt,
         (SELECT substr(prompt, 1, 80) FROM turns AS first WHERE first.sessionId = sessions.id
          ORDER BY number LIMIT 1) AS title
       FROM sessions JOIN turns ON sessionId = sessions.id
       WHERE workspace = coalesce(:workspace, workspace) AND agentId = coalesce(:agentId, agentId)
       GROUP BY sessions.id ORDER BY max(number) DESC`,
      { workspace, agentId },
    );
  }

  /** By its id, or by the start of it. */
  session(id: string): Session {
    const [session, another] = this.database.all<Session>(
      "SELECT * FROM sessions WHERE substr(id, 1, length(:id)) = :id LIMIT 2",
      { id },
    );
    if (session && !another) return session;
    const problem = session ? "Several sessions' ids start with" : "No session has the id";
    throw new FlickmuxError("not_found", `${problem} "${id}". See: flickmux history`);
  }

  /** Turns that contain `text`, latest first. The text is never read as a query. */
  search(text: string, workspace: string | null, limit: number): SearchHit[] {
    // The index knows nothing shorter than three characters, and many Chinese words have two.
    const indexed = [...text].length >= 3;
    const { source, order, pattern } = indexed
      ? {
          source: "turn_text(:pattern) CROSS JOIN turns ON number = turn_text.rowid",
          order: "turn_text.rowid",
          pattern: `"${text.replaceAll('"', '""')}"`,
        }
      : {
          source: `(SELECT * FROM turns
             WHERE prompt LIKE :pattern ESCAPE '!' OR reply LIKE :pattern ESCAPE '!') AS turns`,
          order: "number",
          pattern: `%${text.replace(/[%_!]/g, "!$&")}%`,
        };
    const rows = this.database.all<Omit<SearchHit, "excerpt"> & { body: string }>(
      `SELECT sessionId, turns.id AS turnId, workspace, agentId, turns.createdAt,
         turns.prompt || char(10) || coalesce(turns.reply, '') AS body
       FROM ${source} CROSS JOIN sessions ON sessions.id = sessionId
       WHERE workspace = coalesce(:workspace, workspace)
       ORDER BY ${order} DESC LIMIT :limit`,
      { pattern, workspace, limit },
    );
    return rows.map(({ body, ...hit }) => {
      const at = Math.max(0, body.toLowerCase().indexOf(text.toLowerCase()));
      const excerpt = body.slice(Math.max(0, at - excerptMargin), at + text.length + excerptMargin);
      return { ...hit, excerpt: excerpt.replace(/\s+/g, " ").trim() };
    });
  }

  /** The current session of an agent keeps its row, so that the agent can go on and be resumed. */
  deleteSession(id: string): void {
    this.database.transaction(() => {
      this.database.run("DELETE FROM turns WHERE sessionId = :id", { id });
      this.database.run(
        "DELETE FROM sessions WHERE id = :id AND NOT EXISTS (SELECT 1 FROM agents WHERE sessionId = :id)",
        { id },
      );
    });
  }

  /** Deleted text lingers in the search index and the write-ahead log until they are rewritten. */
  async scrub(): Promise<void> {
    const changes = (): number =>
      this.database.all<{ count: number }>("SELECT total_changes() AS count")[0]?.count ?? 0;
    // A negative count begins a merge of the whole index, and fewer than two changes is its end.
    for (let pages = -mergePages; ; pages = mergePages) {
      const before = changes();
      this.database.run(`INSERT INTO turn_text (turn_text, rank) VALUES ('merge', ${pages})`);
      if (changes() - before < 2) break;
      await nextTurn();
    }
    this.database.all("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  #turns(where: string, parameters: Record<string, string | number>): Turn[] {
    return this.database
      .all<TurnRow>(`SELECT ${turnColumns} FROM turns WHERE ${where}`, parameters)
      .map((row) => ({ ...row, steps: JSON.parse(row.steps) }));
  }
}

export function newSession(seat: Seat): Session {
  return { id: randomUUID(), ...seat, nativeId: null, createdAt: Date.now() };
}
