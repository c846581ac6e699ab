import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { text } from "./result.js";
import type { Colleague, ServiceLink } from "./service-link.js";

const agent = z.string().describe("Its id.");

/**
 * The tools that list, make, close and rename agents. The service limits what an agent may do with
 * them. An outside client it takes for the user, so that one is held to the same limits here.
 */
export class AgentTools {
  readonly #made = new Set<string>();

  constructor(
    private readonly link: ServiceLink,
    private readonly self: string | undefined,
  ) {}

  /** The id of one that has gone may be given to another. */
  notePresent(agents: Colleague[]): void {
    for (const id of this.#made) if (!agents.some((one) => one.id === id)) this.#made.delete(id);
  }

  register(server: McpServer): void {
    const { link } = this;
    server.registerTool(
      "list_agents",
      {
        description: "The agents that take work, and their states.",
        annotations: { readOnlyHint: true },
      },
      async () => {
        const others = (await link.agents()).filter(({ id }) => id !== this.self);
        return text(
          JSON.stringify(
            others.map(({ id, name, kind, state, worktree }) => ({
              id,
              name,
              kind,
              state,
              worktree,
            })),
          ),
        );
      },
    );

    const own = this.self ? ` Your own id is ${this.self}.` : "";
    server.registerTool(
      "new_agent",
      {
        description: `Start another instance of an agent, with an empty conversation. Give it work with ask, and close it when you are done.${own}`,
        inputSchema: z.object({
          agent: z.string().describe("The id of the agent to have another of."),
          name: z.string().optional().describe("What the user sees."),
          worktree: z
            .boolean()
            .optional()
            .describe(
              "Give it a git worktree and branch of its own, so that its edits stay apart.",
            ),
        }),
      },
      async ({ agent: definition, ...order }) => {
        if (!(await link.agents()).some(({ id }) => id === definition))
          return text(
            `No agent that takes work has the id "${definition}". See list_agents.`,
            true,
          );
        const { id, name, cwd, worktree, exit } = await link.requestOnce("agent.new", {
          ...order,
          definition,
        });
        this.#made.add(id);
        // So that its tool is there by the time that this returns.
        await link.agents();
        if (exit)
          return text(`${id} could not start: ${exit.reason}. Remove it with close_agent.`, true);
        return text(JSON.stringify({ id, name, cwd, branch: worktree?.branch }));
      },
    );

    server.registerTool(
      "close_agent",
      {
        description:
          "End and remove an agent that you started. It stays if it has uncommitted or unmerged work.",
        inputSchema: z.object({ agent }),
      },
      async (order) => {
        await this.#requireMade(order.agent);
        const { message } = await link.requestOnce("agent.close", order);
        await link.agents();
        return text(message);
      },
    );

    server.registerTool(
      "rename_agent",
      {
        description:
          "Change the name that the user sees for an agent that you started, or for you. Its id stays.",
        inputSchema: z.object({ agent, name: z.string() }),
      },
      async (order) => {
        await this.#requireMade(order.agent);
        const { id, name } = await link.request("agent.rename", order);
        return text(`${id} is now called ${name}.`);
      },
    );
  }

  async #requireMade(id: string): Promise<void> {
    const { options } = await this.link.ready();
    if (!options.delegation && !this.#made.has(id))
      throw new Error(`${id} was not started by you, so it is for the user to change.`);
  }
}
