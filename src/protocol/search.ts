import type { SearchHit } from "./turns.js";

/** The most that one `history.search` gives. */
export const hitsPerPage = 1000;

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** The first `count` hits, over as many requests as that takes, and whether there are more. */
export async function firstHits(
  count: number,
  search: (page: { limit: number; after?: string }) => Promise<{ hits: SearchHit[] }>,
): Promise<{ hits: SearchHit[]; hasMore: boolean }> {
  const found: SearchHit[] = [];
  while (found.length <= count) {
    const limit = Math.min(count + 1 - found.length, hitsPerPage);
    const { hits } = await search({ limit, after: found.at(-1)?.turnId });
    found.push(...hits);
    if (hits.length < limit) break;
  }
  return { hits: found.slice(0, count), hasMore: found.length > count };
}
