// `AGENT@MACHINE`, for a command that makes more requests than the one that names the agent.
import type { Client } from "../client/index.js";
import { projectOf, splitAgent, splitWorkspace } from "../protocol/addresses.js";
import { hasCode, refuse } from "../protocol/errors.js";

/** To spread into a request. It has no `workspace` if the agent is in the client's own. */
export interface Seat {
  workspace?: string;
  agent: string;
}

export async function seatOf(
  client: Client,
  named: string,
  from: string | undefined = client.options.workspace,
): Promise<Seat> {
  if (!splitAgent(named)) return { agent: named };
  try {
    const { workspace, agentId } = await client.request("agent.locate", {
      workspace: from,
      agent: named,
    });
    return { workspace, agent: agentId };
  } catch (error) {
    // To a service from before an upgrade, it can only be an agent's name.
    if (hasCode(error, "unknown_method")) return { agent: named };
    throw error;
  }
}

/** Has the client's requests act on the workspace of this agent, and returns its name there. */
export async function goToAgent(client: Client, named: string): Promise<string> {
  const { workspace = client.options.workspace, agent } = await seatOf(client, named);
  client.options.workspace = workspace;
  return agent;
}

/** The name of an agent that has to be in this workspace, by default the client's. */
export async function besideIn(
  client: Client,
  named: string,
  where: string | undefined = client.options.workspace,
): Promise<string> {
  if (!splitAgent(named)) return named;
  const { workspace } = await client.request("state.get", { workspace: where });
  const seat = await seatOf(client, named, workspace);
  if ((seat.workspace ?? workspace) === workspace) return seat.agent;
  return refuse(`${named} is not in ${projectOf(workspace)}. Name agents of one project.`);
}

/** How a command that is run in any folder names it. */
export function addressOf(id: string, workspace: string | undefined): string {
  return workspace && splitWorkspace(workspace) ? `${id}@${projectOf(workspace)}` : id;
}
