/** Runs `work`, and calls `between` in each turn of the event loop meanwhile. Returns its result and their count. */
export async function countingTurns(work, between = () => {}) {
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
    between();
  });
  try {
    return { result: await work(), turns };
  } finally {
    clearImmediate(next);
  }
}
