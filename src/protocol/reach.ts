// How a front end speaks of a machine that it has no link to. It has no schema, so that a page can load it.
import { splitWorkspace } from "./addresses.js";
import type { RemoteStatus } from "./remotes.js";

/** A state, or the list of workspaces. */
export interface Machines {
  remotes?: RemoteStatus[] | undefined;
}

export const unlinked = ({ remotes = [] }: Machines): RemoteStatus[] =>
  remotes.filter(({ state }) => state !== "connected");

/** Less those that may be back in a moment. */
export const outOfReach = (machines: Machines): RemoteStatus[] =>
  unlinked(machines).filter(({ state }) => state === "unreachable");

/** The machine of this workspace, if that is another and there is no link to it. */
export function unlinkedAt(machines: Machines, workspace: string): RemoteStatus | undefined {
  const name = splitWorkspace(workspace)?.machine;
  return unlinked(machines).find((one) => one.name === name);
}

/** For a mark beside a project. */
export const reachOf = ({ state }: RemoteStatus): string =>
  state === "unreachable" ? "out of reach" : state;

export const reachInWords = ({ name, state }: RemoteStatus): string =>
  state === "connecting" ? `Connecting to ${name}` : `${name} is out of reach`;
