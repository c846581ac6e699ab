import { pace } from "../platform/slices.js";
import type { SearchHit } from "../protocol/turns.js";
import type { Database } from "./database.js";
import { isLong } from "./migrations.js";
import { lookUpBytes, type Page, pagesOf, reading } from "./pages.js";

const excerptMargin = 60;
/** The index is asked for no more than this of a text: each character costs it a look-up. */
const indexedChars = 16;
/** The index is asked about so many turns at once, divided by the length of the text. */
const windowSize = 24_000;
/** Pages of the index that one slice rewrites: beside a turn's own work, and for a caller who waits. */
const mergePages = 8;
const rewritePages = 24;

/** A turn that may have the text. */
type Lead = { number: number; isSure: number };
type Candidate = Omit<SearchHit, "excerpt"> & { body: string };

const inWorkspace = `CROSS JOIN sessions ON sessions.id = sessionId
  WHERE workspace = coalesce(:workspace, workspace)`;

/** Finds text in turns. Short ones are in an index, and long ones are read through. */
export class Search {
  #merging: Promise<void> | null = null;

  constructor(private readonly database: Database) {}

  /** Turns that contain `text`, latest first. The text is never read as a query. */
  async find(text: string, workspace: string | null, limit: number): Promise<SearchHit[]> {
    const hits: SearchHit[] = [];
    const wanted = fold(text);
    const characters = [...text];
    // The index knows nothing shorter than three characters, and many Chinese words have two.
    const batches =
      characters.length < 3
        ? this.#scan(text, workspace)
        : this.#lookUp(characters.slice(0, indexedChars).join(""), workspace);
    const spend = pace(reading.bytes);
    for await (const batch of batches) {
      for (const { number, isSure } of batch) {
        const candidate = this.#candidate(number);
        await spend(lookUpBytes + (candidate?.body.length ?? 0));
        if (!candidate) continue;
        const { body, ...hit } = candidate;
        const at = fold(body).indexOf(wanted);
        // The index folds the case of a few letters otherwise than JavaScript does.
        if (at < 0 && !(isSure && characters.length <= indexedChars)) continue;
        if (hits.push({ ...hit, excerpt: excerptOf(body, at, text) }) >= limit) return hits;
      }
    }
    return hits;
  }

  /** Each write adds a segment to the index. SQLite would merge them in the middle of a later one. */
  merge(): Promise<void> {
    this.#merging ??= this.#merge(mergePages)
      // The next write tries again, and is the one to report a failing disk.
      .catch(() => {})
      .finally(() => {
        this.#merging = null;
      });
    return this.#merging;
  }

  /** Deleted text lingers in the index until all of that is rewritten. */
  rewrite(): Promise<void> {
    return this.#merge(-rewritePages);
  }

  /** A negative count begins a merge of the whole index, and fewer than two changes is its end. */
  async #merge(firstPages: number): Promise<void> {
    const changes = (): number =>
      this.database.all<{ count: number }>("SELECT total_changes() AS count")[0]?.count ?? 0;
    for (let pages = firstPages; ; pages = Math.abs(firstPages)) {
      await this.database.nextWritingSlice();
      const before = changes();
      this.database.run(`INSERT INTO turn_text (turn_text, rank) VALUES ('merge', ${pages})`);
      if (changes() - before < 2) return;
    }
  }

  async *#lookUp(text: string, workspace: string | null): AsyncGenerator<Lead[]> {
    const pattern = `"${text.replaceAll('"', '""')}"`;
    const windowTurns = Math.floor(windowSize / text.length);
    const [latest] = this.database.all<Page>("SELECT max(number) AS high FROM turns");
    for (let high = latest?.high ?? 0; high > 0; ) {
      await this.database.nextSlice();
      const found = this.database.all<Lead>(
        `SELECT rowid AS number, TRUE AS isSure FROM turn_text(:pattern)
         WHERE rowid BETWEEN CAST(:high - :windowTurns AS INTEGER) AND CAST(:high AS INTEGER)
         ORDER BY rowid DESC LIMIT ${reading.rows}`,
        { pattern, high, windowTurns },
      );
      const low = found[reading.rows - 1]?.number ?? high - windowTurns;
      yield this.database.all<Lead>(
        `SELECT number, isSure FROM (
           SELECT value AS number, TRUE AS isSure FROM json_each(:found) UNION ALL
           SELECT number, FALSE FROM turns WHERE ${isLong("turns")} AND number BETWEEN :low AND :high
         ) CROSS JOIN turns USING (number) ${inWorkspace} ORDER BY number DESC`,
        { found: JSON.stringify(found.map(({ number }) => number)), low, high, workspace },
      );
      high = low - 1;
    }
  }

  async *#scan(text: string, workspace: string | null): AsyncGenerator<Lead[]> {
    const pattern = `%${text.replace(/[%_!]/g, "!$&")}%`;
    const walk = { table: "turns", texts: ["prompt", "reply"], limit: reading, latestFirst: true };
    for await (const page of pagesOf(this.database, walk)) {
      yield this.database.all<Lead>(
        `SELECT number, TRUE AS isSure FROM turns ${inWorkspace} AND number BETWEEN :low AND :high
           AND (prompt LIKE :pattern ESCAPE '!' OR reply LIKE :pattern ESCAPE '!')
         ORDER BY number DESC`,
        { ...page, pattern, workspace },
      );
    }
  }

  #candidate(number: number): Candidate | undefined {
    return this.database.all<Candidate>(
      `SELECT sessionId, kept_turns.id AS turnId, workspace, agentId, kept_turns.createdAt,
         prompt || char(10) || coalesce(reply, '') AS body
       FROM kept_turns JOIN sessions ON sessions.id = sessionId WHERE number = :number`,
      { number },
    )[0];
  }
}

/** A Greek word's last sigma has a small letter of its own. */
function fold(text: string): string {
  return text.toLowerCase().replaceAll("ς", "σ");
}

function excerptOf(body: string, at: number, text: string): string {
  const end = Math.max(0, at) + text.length + excerptMargin;
  return body
    .slice(Math.max(0, at - excerptMargin), end)
    .replace(/\s+/g, " ")
    .trim();
}
