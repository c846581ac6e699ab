// What a gesture, `flickmux tools` and a front end share. None keeps an MCP server running.
import type { McpServers } from "../config/tools-servers.js";
import type { Place } from "../platform/programs.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { ListedTool, ReadyTool } from "../protocol/tools.js";
import type { Call } from "./manifest-call.js";
import type { McpServerTools } from "./mcp-server-tools.js";
import { prefixOf } from "./names.js";
import { structureIn, typedBy } from "./structure.js";

export interface ToolSources extends Place {
  manifest(name: string): Promise<ReadyTool>;
  servers(): McpServers;
}

/** Throws what can be known before anything is started. */
export async function userCall(
  sources: ToolSources,
  name: string,
  args: Record<string, unknown>,
): Promise<Call> {
  if (name.includes("__")) return serverCall(sources, name, args);
  const tool = await sources.manifest(name);
  const { manifestCall } = await import("./manifest-call.js");
  return manifestCall(tool, typedBy(tool.inputSchema, args), sources.env);
}

async function serverCall(
  sources: ToolSources,
  name: string,
  args: Record<string, unknown>,
): Promise<Call> {
  const missing = new FlickmuxError(
    "not_found",
    `None of your MCP servers has the tool "${name}". See: flickmux tools`,
  );
  const [, server] =
    [...(await open(sources.servers(), sources))].find(([id]) => name.startsWith(prefixOf(id))) ??
    [];
  if (!server) throw missing;
  return async (signal) => {
    const close = (): void => void server.close();
    signal.throwIfAborted();
    signal.addEventListener("abort", close);
    try {
      const tool = (await server.list()).find((one) => one.name === name);
      if (!tool) throw missing;
      const {
        text,
        isError,
        cut = false,
      } = await tool.call(typedBy(tool.inputSchema, args), signal);
      const ended = { exitCode: null, timedOut: false, cut };
      return isError
        ? { ...ended, failure: `${name} failed`, stdout: "", stderr: text }
        : { ...ended, failure: null, stdout: text, stderr: "", ...structureIn(text) };
    } finally {
      signal.removeEventListener("abort", close);
      await server.close();
    }
  };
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
