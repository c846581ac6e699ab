import type { Parameters } from "./connection.js";
import type { Database } from "./database.js";

/** Rows by their `number`, both ends included. */
export type Page = { low: number; high: number };

/** What one slice reads, or overwrites, in a few milliseconds. */
export const reading = { rows: 400, bytes: 512 * 1024 };
export const overwriting = { rows: 100, bytes: 256 * 1024 };
/** Fetching one row by itself takes as long as reading this much. */
export const lookUpBytes = 4096;

export interface Walk {
  table: string;
  /** An index must answer it, or finding a page takes as long as reading all. */
  where?: string;
  parameters?: Parameters;
  /** The columns whose length counts towards `bytes`. */
  texts: string[];
  /** A page has this much at most, but always one row. */
  limit: { rows: number; bytes: number };
  latestFirst?: boolean;
  /** The number past which it begins. */
  beyond?: number;
}

/** Divides rows into pages without reading their text, and gives each page a slice of its own. */
export async function* pagesOf(database: Database, walk: Walk): AsyncGenerator<Page> {
  const { table, where = "TRUE", parameters, texts, limit, latestFirst } = walk;
  const size = [0, ...texts.map((text) => `coalesce(octet_length(${text}), 0)`)].join(" + ");
  const order = `ORDER BY number ${latestFirst ? "DESC" : "ASC"}`;
  const sql = `SELECT min(number) AS low, max(number) AS high FROM (
      SELECT number, sum(size) OVER (${order}) - size AS ahead FROM (
        SELECT number, ${size} AS size FROM ${table}
        WHERE number ${latestFirst ? "<" : ">"} :edge AND ${where} ${order} LIMIT :rows))
    WHERE ahead < :bytes HAVING count(*) > 0`;
  for (let edge = walk.beyond ?? (latestFirst ? Number.MAX_SAFE_INTEGER : 0); ; ) {
    await database.nextSlice();
    const [page] = database.all<Page>(sql, { ...parameters, ...limit, edge });
    if (!page) return;
    yield page;
    edge = latestFirst ? page.low : page.high;
  }
}
