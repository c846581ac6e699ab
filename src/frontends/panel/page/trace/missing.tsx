import type { JSX } from "preact";
import type { Answer } from "../model/query.js";

/** In the place of a task or session that has not been fetched. */
export function Missing({
  what,
  answer,
}: {
  what: string;
  answer: Answer<unknown>;
}): JSX.Element | null {
  const { error, isGone } = answer;
  if (!error) return null;
  return <p class="empty">{isGone ? `This ${what} is no longer in the history.` : error}</p>;
}
