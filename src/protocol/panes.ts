/** Narrower than this, a coding agent cannot be read. */
const leastCols = 30;

export interface Pane {
  agentId: string;
  left: number;
  top: number;
  cols: number;
  rows: number;
}

/**
 * Agents side by side, each under a heading and with a column between them. If there is no room for
 * that, the active one has it all.
 */
export function layOut(
  agents: readonly string[],
  active: string,
  { cols, rows }: { cols: number; rows: number },
): Pane[] {
  const share = (cols + 1) / agents.length;
  if (agents.length < 2 || share <= leastCols || rows < 3)
    return [{ agentId: active, left: 0, top: 0, cols, rows }];
  const leftOf = (index: number): number => Math.round(index * share);
  return agents.map((agentId, index) => ({
    agentId,
    left: leftOf(index),
    top: 1,
    cols: leftOf(index + 1) - leftOf(index) - 1,
    rows: rows - 1,
  }));
}
