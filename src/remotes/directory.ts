import { suggest } from "../config/suggest.js";
import { splitAgent, splitWorkspace } from "../protocol/addresses.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Remote } from "./remote.js";

export interface Located {
  remote: Remote;
  workspace: string;
  /** As it was named there. */
  agent: string;
}

/** The other machines by name, and what the user's words for their workspaces and agents mean. */
export class Directory {
  readonly byName = new Map<string, Remote>();

  get all(): Remote[] {
    return [...this.byName.values()];
  }

  get(name: string): Remote {
    const remote = this.byName.get(name);
    if (remote) return remote;
    const hint =
      this.byName.size > 0 ? suggest(name, [...this.byName.keys()]) : "none has been added.";
    throw new FlickmuxError("unknown_workspace", `There is no machine "${name}"; ${hint}`);
  }

  /** Whether this is `AGENT@MACHINE`. It comes before an agent's name, which an agent can choose itself. */
  names(named: unknown): boolean {
    return this.byName.has(splitAgent(named)?.machine ?? "");
  }

  /** Where `AGENT@MACHINE` is, as seen from the workspace `from`. */
  async locate(named: string, from: string): Promise<Located> {
    const { agent = named, machine = "", folder = "" } = splitAgent(named) ?? {};
    const remote = this.get(machine);
    const { workspace } = await (folder
      ? remote.workspace(folder)
      : remote.counterpart(from, agent));
    return { remote, workspace, agent };
  }

  /** An open workspace, with no word to its machine. */
  opened(given: string): Omit<Located, "agent"> | undefined {
    const { machine = "", folder = "" } = splitWorkspace(given) ?? {};
    const remote = this.byName.get(machine);
    const [one, another] = remote?.mirror.matching(folder) ?? [];
    return remote && one && !another ? { remote, workspace: one.workspace } : undefined;
  }
}
