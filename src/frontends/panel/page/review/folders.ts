// A review may be of another project, or of a worktree whose agent is gone, so an agent's id says nothing of its folder.

import { splitWorkspace } from "../../../../protocol/addresses.js";
import { state } from "../model/connection.js";
import { agentById } from "../parts/agent.js";

/** The workspace's folder as its own machine has it, which is how a changed file gives it. */
function projectFolder(): string | undefined {
  const workspace = state.value?.workspace;
  return splitWorkspace(workspace)?.folder ?? workspace;
}

export function worksIn(agent: string, folder: string): boolean {
  const status = agentById(agent);
  return status !== undefined && (status.worktree?.folder ?? projectFolder()) === folder;
}

/** How the editor names a folder: by an agent there, or as the workspace by none. Null if it cannot. */
export function rootOf(folder: string): { agent?: string } | null {
  if (folder === projectFolder()) return {};
  const agent = state.value?.agents.find(({ id }) => worksIn(id, folder));
  return agent ? { agent: agent.id } : null;
}
