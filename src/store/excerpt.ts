export type Span = [at: number, length: number];

/** Shared among the spans. */
const marginChars = 60;
const leastMarginChars = 15;

/** The spans of a text with a little of what is around each, on one line. */
export function excerptOf(text: string, spans: Span[]): string {
  const margin = Math.max(leastMarginChars, Math.floor(marginChars / spans.length));
  const parts: { from: number; to: number }[] = [];
  for (const [at, length] of spans.toSorted(([a], [b]) => a - b)) {
    const [from, to] = [Math.max(0, at - margin), Math.max(0, at) + length + margin];
    const last = parts.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else parts.push({ from, to });
  }
  return (
    parts
      .map(({ from, to }) => text.slice(from, to))
      .join(" … ")
      // A cut can fall in the middle of an emoji.
      .replace(/\p{Cs}/gu, "")
      .replace(/\s+/g, " ")
      .trim()
  );
}
