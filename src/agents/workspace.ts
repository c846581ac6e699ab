import type { AgentDefinition } from "../config/agents.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import { Agent, type Size } from "./agent.js";
import type { Viewer } from "./viewer.js";

/** A project folder: its agents, which of them is active, and who is watching. */
export class Workspace {
  agents: Agent[];
  #active: Agent;
  /** In order of use. The last one sets the size. */
  readonly #viewers = new Set<Viewer>();

  constructor(
    readonly folder: string,
    definitions: AgentDefinition[],
    private readonly env: NodeJS.ProcessEnv,
    private readonly publish: Publish,
  ) {
    this.agents = definitions.map((definition) => this.#create(definition));
    this.#active = this.#at(0);
  }

  get active(): Agent {
    return this.#active;
  }

  agent(id: string): Agent {
    const agent = this.agents.find((candidate) => candidate.id === id);
    if (agent) return agent;
    const ids = this.agents.map((candidate) => candidate.id).join(", ");
    throw new FlickmuxError("unknown_agent", `There is no agent "${id}". The agents are: ${ids}.`);
  }

  /** The agent `steps` places after the active one, wrapping around. */
  neighbour(steps: number): Agent {
    return this.#at(this.agents.indexOf(this.#active) + steps);
  }

  /** An agent that has exited stays so, with its last output on show, until it is started again. */
  switchTo(agent: Agent): void {
    const from = this.#active;
    this.#prepare(agent);
    if (agent === from) return;
    this.#active = agent;
    this.#repaint();
    this.publish("agent.switched", { from: from.id, to: agent.id }, this.scope(agent));
  }

  /** A new command applies from the agent's next start. One that is running is never dropped. */
  redefine(definitions: AgentDefinition[]): void {
    const listed = definitions.map((definition) => {
      const agent = this.agents.find(({ id }) => id === definition.id) ?? this.#create(definition);
      agent.definition = definition;
      return agent;
    });
    const running = this.agents.filter((agent) => !listed.includes(agent) && agent.status.pid);
    this.agents = [...listed, ...running];
    const agents = this.agents.map((agent) => agent.status);
    this.publish("agents.changed", { agents }, { workspace: this.folder });
    if (!this.agents.includes(this.#active)) this.switchTo(this.#at(0));
  }

  addViewer(viewer: Viewer): void {
    this.#prepare(this.#active, viewer.size);
    this.#viewers.add(viewer);
    viewer.show(this.#active);
  }

  /** Makes this viewer's size the one that counts. */
  useViewer(viewer: Viewer): void {
    this.#viewers.delete(viewer);
    this.#viewers.add(viewer);
    this.#active.resize(viewer.size);
  }

  removeViewer(viewer: Viewer): void {
    this.#viewers.delete(viewer);
    if (this.#size) this.#active.resize(this.#size);
  }

  scope(agent: Agent = this.#active): { workspace: string; agentId: string } {
    return { workspace: this.folder, agentId: agent.id };
  }

  async stop(): Promise<void> {
    await Promise.all(this.agents.map((agent) => agent.stop()));
  }

  get #size(): Size | undefined {
    return [...this.#viewers].at(-1)?.size;
  }

  #at(index: number): Agent {
    const agent = this.agents.at(index % this.agents.length);
    if (!agent) throw new Error("A workspace needs at least one agent.");
    return agent;
  }

  #prepare(agent: Agent, size: Size | undefined = this.#size): void {
    if (size) agent.resize(size);
    if (agent.status.state === "stopped") agent.start();
  }

  #repaint(): void {
    for (const viewer of this.#viewers) viewer.show(this.#active);
  }

  #create(definition: AgentDefinition): Agent {
    const agent = new Agent(definition, this.folder, this.env);
    agent.on("changed", () => this.publish("agent.changed", agent.status, this.scope(agent)));
    agent.on("repaint", () => {
      if (agent === this.#active) this.#repaint();
    });
    agent.on("output", (data) => {
      if (agent !== this.#active) return;
      for (const viewer of this.#viewers) viewer.forward(agent, data);
    });
    return agent;
  }
}
