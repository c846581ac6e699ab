import { pace } from "../platform/slices.js";
import { FlickmuxError } from "../protocol/errors.js";
import { wordsOf } from "../protocol/search.js";
import type { SearchHit } from "../protocol/turns.js";
import type { Database } from "./database.js";
import { excerptOf, type Span } from "./excerpt.js";
import { isLong } from "./migrations.js";
import { lookUpBytes, type Page, pagesOf, reading } from "./pages.js";

/** A longer text is looked for only as a whole. */
const mostWords = 16;
/** So many of its words narrow down the turns that are read. */
const leadingTerms = 3;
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

const bodyColumn = "prompt || char(10) || coalesce(reply, '') AS body";
const inWorkspace = `CROSS JOIN sessions ON sessions.id = sessionId
  WHERE workspace = coalesce(:workspace, workspace)`;

/** Finds text in turns. Short ones are in an index, and long ones are read through. */
export class Search {
  #merging: Promise<void> | null = null;

  constructor(private readonly database: Database) {}

  /**
   * Turns that contain `text`, and then those that contain all of its words, each latest first.
   * The text is never read as a query. `after` is the turn of the last hit that the caller has.
   */
  async find(
    text: string,
    workspace: string | null,
    limit: number,
    after?: string | null,
  ): Promise<SearchHit[]> {
    const words = wordsOf(text);
    const rounds = words.length > 1 && words.length <= mostWords ? [[text], words] : [[text]];
    const isLoose = (body: string): boolean =>
      rounds.length > 1 && !holds(body, [text]) && holds(body, words);
    const last = after ? this.#turnWithId(after) : undefined;
    const firstRound = last && isLoose(fold(last.body)) ? 1 : 0;

    const hits: SearchHit[] = [];
    const spend = pace(reading.bytes);
    for (const [round, terms] of [...rounds.entries()].slice(firstRound)) {
      const before = last && round === firstRound ? last.number : Number.MAX_SAFE_INTEGER;
      // The index folds the case of a few letters otherwise than JavaScript does.
      const trustsIndex = round === 0 && [...text].length <= indexedChars;
      for await (const batch of this.#leads(terms, workspace, before)) {
        for (const { number, isSure } of batch) {
          const candidate = this.#candidate(number);
          await spend(lookUpBytes + (candidate?.body.length ?? 0));
          if (!candidate) continue;
          const { body, ...hit } = candidate;
          const folded = fold(body);
          const isHit = round === 0 ? holds(folded, terms) : isLoose(folded);
          if (!isHit && !(isSure && trustsIndex)) continue;
          const spans = terms.map((term): Span => [folded.indexOf(fold(term)), term.length]);
          if (hits.push({ ...hit, excerpt: excerptOf(body, spans) }) >= limit) return hits;
        }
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

  /** The turns before a number that may have all the terms, going by the longest few. */
  #leads(terms: string[], workspace: string | null, before: number): AsyncGenerator<Lead[]> {
    const longest = terms.map((term) => [...term]).sort((a, b) => b.length - a.length);
    const asked = longest.slice(0, leadingTerms).map((term) => term.slice(0, indexedChars));
    const joined = (list: string[][]): string[] => list.map((term) => term.join(""));
    // The index knows nothing shorter than three characters, and many Chinese words have two.
    const indexed = asked.filter((term) => term.length >= 3);
    return indexed.length > 0
      ? this.#lookUp(joined(indexed), workspace, before)
      : this.#scan(joined(asked), workspace, before);
  }

  async *#lookUp(
    terms: string[],
    workspace: string | null,
    before: number,
  ): AsyncGenerator<Lead[]> {
    const pattern = terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(" ");
    const windowTurns = Math.floor(windowSize / terms.join("").length);
    const [latest] = this.database.all<Page>("SELECT max(number) AS high FROM turns");
    for (let high = Math.min(latest?.high ?? 0, before - 1); high > 0; ) {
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

  async *#scan(terms: string[], workspace: string | null, beyond: number): AsyncGenerator<Lead[]> {
    const patterns = Object.fromEntries(
      terms.map((term, index) => [`term${index}`, `%${term.replace(/[%_!]/g, "!$&")}%`]),
    );
    const hasAll = Object.keys(patterns)
      .map((name) => `(prompt LIKE :${name} ESCAPE '!' OR reply LIKE :${name} ESCAPE '!')`)
      .join(" AND ");
    const walk = { table: "turns", texts: ["prompt", "reply"], limit: reading, latestFirst: true };
    for await (const page of pagesOf(this.database, { ...walk, beyond })) {
      yield this.database.all<Lead>(
        `SELECT number, TRUE AS isSure FROM turns ${inWorkspace} AND number BETWEEN :low AND :high
           AND ${hasAll} ORDER BY number DESC`,
        { ...page, ...patterns, workspace },
      );
    }
  }

  #turnWithId(id: string): { number: number; body: string } {
    const sql = `SELECT number, ${bodyColumn} FROM kept_turns WHERE id = :id`;
    const [turn] = this.database.all<{ number: number; body: string }>(sql, { id });
    if (turn) return turn;
    throw new FlickmuxError(
      "not_found",
      `No turn has the id "${id}". Search again from the start.`,
    );
  }

  #candidate(number: number): Candidate | undefined {
    return this.database.all<Candidate>(
      `SELECT sessionId, kept_turns.id AS turnId, workspace, agentId, kept_turns.createdAt, ${bodyColumn}
       FROM kept_turns JOIN sessions ON sessions.id = sessionId WHERE number = :number`,
      { number },
    )[0];
  }
}

function holds(folded: string, terms: string[]): boolean {
  return terms.every((term) => folded.includes(fold(term)));
}

/** A Greek word's last sigma has a small letter of its own. */
function fold(text: string): string {
  return text.toLowerCase().replaceAll("ς", "σ");
}
