// Making texts fit so many estimated tokens.
import { tokensOf } from "../../files/budget.js";

export function sum(numbers: number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}

/** The start and the end of `text`, with a mark between. The mark is there even if it does not fit. */
export function cutTo(room: number, text: string): string {
  let cut = text;
  let kept = text.length;
  for (let cost = tokensOf(cut); cost > room && kept > 0; cost = tokensOf(cut)) {
    kept = Math.max(0, Math.floor(kept * Math.min(0.95, room / cost)));
    const [start, end] = [text.slice(0, kept / 2), text.slice(text.length - Math.ceil(kept / 2))];
    cut = `${start}\n[cut: ${text.length - kept} characters]\n${end}`.toWellFormed();
  }
  return cut.length < text.length ? cut : text;
}

/** Divides `room` evenly. What a small want leaves over goes to the larger ones. */
export function shares(room: number, wants: number[]): number[] {
  let left = room;
  for (const [rank, want] of wants.toSorted((one, other) => one - other).entries()) {
    const even = left / (wants.length - rank);
    if (want > even) return wants.map((one) => Math.min(one, even));
    left -= want;
  }
  return wants;
}

export function cutAllTo(room: number, texts: string[]): string[] {
  const rooms = shares(room, texts.map(tokensOf));
  return texts.map((text, index) => cutTo(rooms[index] ?? 0, text));
}
