/** More than any drift, and than a stall between reading the two clocks. */
const jumpMs = 60_000;

const offset = (): number => Date.now() - performance.now();

/**
 * Returns a check that says when the wall clock has jumped since the last check. Timeouts and the
 * order of the history do not depend on that clock, so only the times on show are affected.
 */
export function watchClock(): () => void {
  let known = offset();
  return () => {
    const jump = offset() - known;
    known += jump;
    if (Math.abs(jump) < jumpMs) return;
    const minutes = Math.round(Math.abs(jump) / 60_000);
    const what =
      jump < 0 ? `went back ${minutes} min` : `moved on ${minutes} min, or the machine slept`;
    console.error(`The clock ${what}. The history keeps its order and shows the new times.`);
  };
}
