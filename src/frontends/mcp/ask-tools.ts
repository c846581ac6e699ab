import { randomUUID } from "node:crypto";
import type { CallToolResult, McpServer, RegisteredTool } from "@modelcontextprotocol/server";
import * as z from "zod";
import { text } from "./result.js";
import type { Colleague, ServiceLink } from "./service-link.js";

const Order = z.object({
  prompt: z.string(),
  title: z.string().optional().describe("A few words for the user's list of tasks."),
  with: z
    .array(z.string())
    .optional()
    .describe("Context to attach: diff, tree, file:PATH[:LINES], screen:AGENT."),
  wait: z.boolean().default(true).describe("False returns an id for task_result at once."),
});

/** The tools that hand out work and collect it. */
export class AskTools {
  readonly #byAgent = new Map<string, RegisteredTool>();

  constructor(
    private readonly server: McpServer,
    private readonly link: ServiceLink,
    private readonly waitSeconds: number,
  ) {}

  /** Leaves one `ask_<id>` for each of these. The server tells its client of each change. */
  offer(agents: Colleague[]): void {
    for (const [id, tool] of this.#byAgent) {
      if (agents.some((agent) => agent.id === id)) continue;
      this.#byAgent.delete(id);
      tool.remove();
    }
    for (const { id, name } of agents) {
      const description = `Give work to ${name}, another agent in this workspace, and get its reply. It does not see your conversation.`;
      const tool =
        this.#byAgent.get(id) ??
        this.server.registerTool(
          `ask_${id}`,
          { description, inputSchema: Order },
          (order, { mcpReq }) => this.#ask(id, order, mcpReq.signal),
        );
      this.#byAgent.set(id, tool);
      if (tool.description !== description) tool.update({ description });
    }
  }

  /** Those that are the same whichever agents there are. */
  registerFixed(): void {
    this.server.registerTool(
      "task_result",
      {
        description: "Wait for, and collect, the reply to work that was still running.",
        inputSchema: z.object({ id: z.string() }),
        annotations: { readOnlyHint: true },
      },
      ({ id }) => this.#collect(id, this.waitSeconds),
    );
    // Some clients read the list of tools only once.
    this.server.registerTool(
      "ask",
      {
        description:
          "Give work to any agent of list_agents, such as one that you have just started, and get its reply.",
        inputSchema: Order.extend({ agent: z.string().describe("Its id.") }),
      },
      ({ agent, ...order }, { mcpReq }) => this.#ask(agent, order, mcpReq.signal),
    );
  }

  async #ask(
    agent: string,
    { wait, ...order }: z.infer<typeof Order>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const { link } = this;
    const from = this.server.server.getClientVersion()?.name || "mcp";
    await link.ready();
    signal.throwIfAborted();
    const card = await link.request("task.start", {
      ...order,
      cardId: randomUUID(),
      hops: [{ agent }],
      from,
      waits: wait,
    });
    // It is refused if the work has ended meanwhile.
    const cancel = (): unknown =>
      link.request("task.cancel", { task: card.taskId, card: card.id }).catch(() => {});
    if (signal.aborted) cancel();
    else signal.addEventListener("abort", cancel);
    return this.#collect(`${card.taskId}/${card.id}`, wait ? this.waitSeconds : 0).finally(() =>
      signal.removeEventListener("abort", cancel),
    );
  }

  /** An id is `task/card`. */
  async #collect(id: string, timeoutSeconds: number): Promise<CallToolResult> {
    const [task = "", card] = id.split(/\/(?=[^/]*$)/);
    const found = await this.link.request("task.wait", { task, card, timeoutSeconds });
    const { status, reply, message } = found.cards.find((one) => one.id === card) ?? found;
    if (status === "done") return text(reply ?? "");
    if (status === "running")
      return text(
        `Still running${message ? ` (${message})` : ""}. Call task_result with the id "${id}" to collect the reply.`,
      );
    return text(`${status}: ${message ?? "there is no reply"}`, true);
  }
}
