// What a gesture, `flickmux tools` and a front end share. None keeps an MCP server running.
import type { McpServers } from "../config/tools-servers.js";
import type { Place } from "../platform/programs.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { ListedTool, ReadyTool, ToolResult } from "../protocol/tools.js";
import type { McpServerTools } from "./mcp-server-tools.js";
import { prefixOf } from "./names.js";
import { structureIn, typedBy } from "./structure.js";

/** A call, with its manifest, or else with the servers that may have the tool. */
export interface Order extends Place {
  name: string;
  args: Record<string, unknown>;
  manifest?: ReadyTool;
  servers?: McpServers;
}

/** It rejects if the tool could not be started, and after an abort. */
export async function userCall(
  order: Order,
  signal: AbortSignal = new AbortController().signal,
): Promise<ToolResult> {
  const { manifest, args, env } = order;
  if (!manifest) return serverCall(order, signal);
  const { manifestCall } = await import("./manifest-call.js");
  return manifestCall(manifest, typedBy(manifest.inputSchema, args), env)(signal);
}

async function serverCall(
  { name, args, servers = {}, ...place }: Order,
  signal: AbortSignal,
): Promise<ToolResult> {
  const missing = new FlickmuxError(
    "not_found",
    `None of your MCP servers has the tool "${name}". See: flickmux tools`,
  );
  const all = [...(await open(servers, place))];
  const [, server] = all.find(([id]) => name.startsWith(prefixOf(id))) ?? [];
  if (!server) throw missing;
  signal.throwIfAborted();
  signal.addEventListener("abort", () => void server.close());
  try {
    const tool = (await server.list()).find((one) => one.name === name);
    if (!tool) throw missing;
    const { text, isError, cut = false } = await tool.call(typedBy(tool.inputSchema, args), signal);
    const ended = { exitCode: null, timedOut: false, cut };
    return isError
      ? { ...ended, failure: `${name} failed`, stdout: "", stderr: text }
      : { ...ended, failure: null, stdout: text, stderr: "", ...structureIn(text) };
  } finally {
    await server.close();
  }
}

/** Adds the tools of the user's servers to a list, and what is wrong with those that give none. */
export async function withServerTools(
  { tools, problems }: ResponseOf<"tool.list">,
  servers: McpServers,
  place: Place,
): Promise<ResponseOf<"tool.list">> {
  const lists = await Promise.allSettled(
    [...(await open(servers, place)).values()].map((server) =>
      server.list().finally(() => server.close()),
    ),
  );
  const served = lists
    .flatMap((list) => (list.status === "fulfilled" ? list.value : []))
    .map(({ call: _, ...tool }): ListedTool => ({ ...tool, source: "server", state: "ready" }));
  const failed = lists.flatMap((list) =>
    list.status === "rejected" ? toFailure(list.reason).message : [],
  );
  return { tools: [...tools, ...served], problems: [...problems, ...failed] };
}

async function open(servers: McpServers, place: Place): Promise<Map<string, McpServerTools>> {
  if (Object.keys(servers).length === 0) return new Map();
  return (await import("./own-servers.js")).ownServers(servers, place);
}
