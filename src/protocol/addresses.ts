// How the workspaces and agents of other machines are named. It has no schema, so that a page can load it.

/** One letter would be a Windows drive. */
const machine = "[A-Za-z][A-Za-z0-9_-]{1,31}";
export const machineName = new RegExp(`^${machine}$`);
const farWorkspace = new RegExp(`^(${machine}):(.*)$`, "s");
const farAgent = new RegExp(`^([^@]+)@(${machine})(?::(.*))?$`, "s");

export interface WorkspaceAddress {
  machine: string;
  /** As that machine knows it, or as the user has typed it. */
  folder: string;
}

/** The parts of `box:/srv/app`. Null for a folder of this machine. */
export function splitWorkspace(workspace: string | null | undefined): WorkspaceAddress | null {
  const [, machine, folder = ""] = farWorkspace.exec(workspace ?? "") ?? [];
  return machine ? { machine, folder } : null;
}

/** The parts of `codex@box` or `codex@box:app`. Whether there is such a machine is not known here. */
export function splitAgent(named: unknown): (WorkspaceAddress & { agent: string }) | null {
  const [, agent, machine, folder = ""] = (typeof named === "string" && farAgent.exec(named)) || [];
  return agent && machine ? { agent, machine, folder } : null;
}

export const lastNameOf = (folder: string): string =>
  /([^/\\]+)[/\\]*$/.exec(folder)?.[1] ?? folder;

/** What a workspace is called where there is no room for its path: `app`, or `box:app`. */
export function projectOf(workspace: string): string {
  const far = splitWorkspace(workspace);
  return far ? `${far.machine}:${lastNameOf(far.folder)}` : lastNameOf(workspace);
}
