import { setImmediate } from "node:timers/promises";

let last: Promise<void> = Promise.resolve();

/**
 * Long work waits for this before each few milliseconds of it. One waiter goes on in each turn of
 * the event loop, so that many long jobs at once hold up a request no more than one does.
 */
export function nextSlice(): Promise<void> {
  last = last.then(() => setImmediate());
  return last;
}

/** For work of uneven parts: returns what to await with each part's cost, of `budget` to a slice. */
export function pace(budget: number): (cost: number) => Promise<void> | undefined {
  let spent = 0;
  return (cost) => {
    spent += cost;
    if (spent < budget) return undefined;
    spent = 0;
    return nextSlice();
  };
}
