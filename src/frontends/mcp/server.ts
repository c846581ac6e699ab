import { randomUUID } from "node:crypto";
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import {
  type AgentStatus,
  acrossRestarts,
  type Client,
  type Method,
  type RequestOf,
  type ResponseOf,
} from "../../client/index.js";

export interface McpOptions {
  version: string;
  /** A live client. It is asked for at each call, so the tools outlast a restart of the service. */
  client(): Promise<Client>;
  /** How long a call may wait before it hands back an id, within the MCP client's own time limit. */
  waitSeconds: number;
  /** The agent that this server runs under, if flickmux started it. */
  self: string | undefined;
}

const text = (content: string, isError = false): CallToolResult => ({
  content: [{ type: "text", text: content }],
  isError,
});

/** The MCP tools through which an agent hands work to the others. */
export async function createMcpServer({
  version,
  client,
  waitSeconds,
  self,
}: McpOptions): Promise<McpServer> {
  const server = new McpServer({ name: "flickmux", version });

  /** Each of these is safe to send again, so a restart of the service does not show. */
  async function request<M extends Method>(
    method: M,
    payload: RequestOf<M>,
  ): Promise<ResponseOf<M>> {
    return acrossRestarts(await client(), (service) => service.request(method, payload));
  }

  async function agents(): Promise<AgentStatus[]> {
    const state = await request("state.get", {});
    return state.agents.filter(({ id, delegable }) => delegable && id !== self);
  }

  /** An id is `task/card`. */
  async function collect(id: string, timeoutSeconds: number): Promise<CallToolResult> {
    const [task = "", card] = id.split(/\/(?=[^/]*$)/);
    const found = await request("task.wait", { task, card, timeoutSeconds });
    const { status, reply, message } = found.cards.find((one) => one.id === card) ?? found;
    if (status === "done") return text(reply ?? "");
    if (status === "running")
      return text(
        `Still running${message ? ` (${message})` : ""}. Call task_result with the id "${id}" to collect the reply.`,
      );
    return text(`${status}: ${message ?? "there is no reply"}`, true);
  }

  for (const { id, name } of await agents()) {
    server.registerTool(
      `ask_${id}`,
      {
        description: `Give work to ${name}, another agent in this workspace, and get its reply. It does not see your conversation.`,
        inputSchema: z.object({
          prompt: z.string(),
          title: z.string().optional().describe("A few words for the user's list of tasks."),
          with: z
            .array(z.string())
            .optional()
            .describe("Context to attach: diff, tree, file:PATH[:LINES], screen:AGENT."),
          wait: z.boolean().default(true).describe("False returns an id for task_result at once."),
        }),
      },
      async ({ wait, ...order }, { mcpReq: { signal } }) => {
        const from = server.server.getClientVersion()?.name ?? "mcp";
        await client();
        signal.throwIfAborted();
        const card = await request("task.start", {
          ...order,
          cardId: randomUUID(),
          hops: [{ agent: id }],
          from,
          waits: wait,
        });
        // It is refused if the work has ended meanwhile.
        const cancel = (): unknown =>
          request("task.cancel", { task: card.taskId, card: card.id }).catch(() => {});
        if (signal.aborted) cancel();
        else signal.addEventListener("abort", cancel);
        return collect(`${card.taskId}/${card.id}`, wait ? waitSeconds : 0).finally(() =>
          signal.removeEventListener("abort", cancel),
        );
      },
    );
  }

  server.registerTool(
    "task_result",
    {
      description: "Wait for, and collect, the reply to work that was still running.",
      inputSchema: z.object({ id: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ id }) => collect(id, waitSeconds),
  );

  server.registerTool(
    "list_agents",
    {
      description: "The agents that take work, and their states.",
      annotations: { readOnlyHint: true },
    },
    async () =>
      text(
        JSON.stringify(
          (await agents()).map(({ id, name, kind, state }) => ({ id, name, kind, state })),
        ),
      ),
  );
  return server;
}
