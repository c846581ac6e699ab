import { state } from "./connection.js";

/** One agent for good. Its id alone means another as soon as the page changes workspace. */
export interface Seat {
  workspace: string;
  agent: string;
}

/** In the workspace on show. */
export function seatOf(agent: string): Seat {
  return { workspace: state.peek()?.workspace ?? "", agent };
}

export function keyOf({ workspace, agent }: Seat): string {
  return `${agent} ${workspace}`;
}
