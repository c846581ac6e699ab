import type { JSX } from "preact";
import type { Card, Turn } from "../../../../client/index.js";

export function Status({ status }: { status: Card["status"] | Turn["status"] }): JSX.Element {
  return (
    <span class="status" data-status={status}>
      {status === "max_turns_exceeded" ? "turn limit" : status}
    </span>
  );
}
