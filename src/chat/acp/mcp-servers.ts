import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { ChatSettings } from "../../agents/drivers/chat/settings.js";
import type { McpServerEntry } from "../../config/tools-servers.js";
import { findProgram } from "../../platform/find-program.js";
import type { Place } from "../../platform/programs.js";
import { refuse, toFailure } from "../../protocol/errors.js";

/** ACP cannot set an agent's tool time-out, so a call returns an id before the usual minute is over. */
const waitSeconds = 50;

const pairs = (texts: NodeJS.ProcessEnv): acp.EnvVariable[] =>
  Object.entries(texts).flatMap(([name, value]) => (value === undefined ? [] : { name, value }));

/** `flickmux mcp` and the user's own servers, as an agent is offered them. */
export async function mcpServersFor(
  { definition, mcp }: ChatSettings,
  can: acp.McpCapabilities | undefined,
  onProblem: (text: string) => void,
): Promise<acp.McpServer[]> {
  const place = { cwd: process.cwd(), env: process.env };
  const servers: acp.McpServer[] = [
    {
      name: "flickmux",
      command: mcp.command,
      args: [...mcp.args, "--wait", `${waitSeconds}`],
      env: pairs(place.env).filter(({ name }) => mcp.variables.includes(name)),
    },
  ];
  for (const [name, entry] of Object.entries(definition.mcpServers ?? {})) {
    if (entry.disabled) continue;
    try {
      const { expanded } = await import("../../tools/own-servers.js");
      servers.push(await offerOf(name, expanded(name, entry, place), can, place));
    } catch (error) {
      onProblem(toFailure(error).message);
    }
  }
  return servers;
}

async function offerOf(
  name: string,
  { command = "", args, env, cwd, url, headers, type: given }: McpServerEntry,
  can: acp.McpCapabilities | undefined,
  place: Place,
): Promise<acp.McpServer> {
  const leaveOut = (why: string): never => refuse(`The MCP server ${name} is left out: ${why}.`);
  if (url) {
    const type = given === "sse" ? "sse" : "http";
    if (!can?.[type]) leaveOut(`this agent takes none over ${type.toUpperCase()}`);
    return { type, name, url, headers: pairs(headers) };
  }
  if (cwd !== place.cwd) leaveOut('ACP cannot give a server a "cwd"');
  // The protocol asks for a full path.
  const program =
    (await findProgram(command, { cwd: place.cwd, env })) ?? leaveOut(`${command} was not found`);
  return { name, command: program, args, env: pairs(env) };
}
