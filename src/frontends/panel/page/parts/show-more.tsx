import type { JSX } from "preact";
import { useState } from "preact/hooks";

const firstRows = 50;

/** How many rows of a long list are wanted, and the way to want twice as many. */
export function useRowCount(): [count: number, more: () => void] {
  const [count, setCount] = useState(firstRows);
  return [count, () => setCount(2 * count)];
}

export function ShowMore({ what, onClick }: { what: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="link show-more" onClick={onClick}>
      Show more {what}
    </button>
  );
}
