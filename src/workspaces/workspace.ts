import { isDeepStrictEqual } from "node:util";
import type { AgentDefinition } from "../config/agents.js";
import { suggest } from "../config/suggest.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { State } from "../protocol/state.js";
import { Agent, type Habitat } from "../agents/agent.js";
import { Attention } from "./attention.js";
import { Drafts } from "./drafts.js";
import { handOff } from "./hand-off.js";
import type { Size } from "../agents/drivers/driver.js";
import type { Viewer } from "./viewer.js";

const handOffPrompts = 3;

/** A project folder: its agents, which of them is active, and who is watching. */
export class Workspace {
  agents: Agent[];
  readonly panel: State["panel"] = { menu: false, sidebar: false };
  readonly drafts: Drafts;
  readonly #attention = new WeakMap<Agent, Attention>();
  #active: Agent;
  /** The coding agent that the user prompted last, which a hand-off tells of. */
  #promptedLast: Agent | null = null;
  #userIsAway = false;
  /** In order of use. The last one sets the size. */
  readonly #viewers = new Set<Viewer>();

  constructor(
    readonly folder: string,
    definitions: AgentDefinition[],
    private readonly habitat: Habitat,
  ) {
    this.agents = definitions.map((definition) => this.#create(definition));
    this.drafts = new Drafts(folder, habitat, (agent, turn) =>
      this.#attention.get(agent)?.onUnsent(turn),
    );
    const stored = habitat.seats.activeAgent(folder);
    this.#active = this.agents.find(({ id }) => id === stored) ?? this.#at(0);
  }

  get active(): Agent {
    return this.#active;
  }

  get env(): NodeJS.ProcessEnv {
    return this.habitat.environmentOf(this.folder);
  }

  agent(id: string): Agent {
    const agent = this.agents.find((candidate) => candidate.id === id);
    if (agent) return agent;
    const ids = this.agents.map((candidate) => candidate.id);
    throw new FlickmuxError("unknown_agent", `There is no agent "${id}"; ${suggest(id, ids)}`);
  }

  /** The agent `steps` places after the active one, wrapping around. */
  neighbour(steps: number): Agent {
    return this.#at(this.agents.indexOf(this.#active) + steps);
  }

  /** An agent that has exited stays so, with its last output on show, until it is started again. */
  switchTo(agent: Agent): void {
    const from = this.#active;
    this.#prepare(agent);
    if (agent !== from) {
      this.#active = agent;
      this.#repaint();
      this.habitat.publish("agent.switched", { from: from.id, to: agent.id }, this.scope(agent));
      agent.turns.handOff = handOffBetween(this.#promptedLast ?? from, agent);
      this.remember();
    }
    agent.unseen = false;
    for (const one of [from, agent]) one.emit("changed");
  }

  /** A new command applies from the agent's next start. One that is running is never dropped. */
  redefine(definitions: AgentDefinition[]): void {
    const listed = definitions.map((definition) => {
      const agent = this.agents.find(({ id }) => id === definition.id) ?? this.#create(definition);
      agent.definition = definition;
      return agent;
    });
    const removed = this.agents.filter((agent) => !listed.includes(agent));
    // An agent with no process is running for as long as it has a card to answer.
    this.agents = [...listed, ...removed.filter((agent) => agent.status.pid || !agent.atRest)];
    const agents = this.agents.map((agent) => agent.status);
    this.habitat.publish("agents.changed", { agents }, { workspace: this.folder });
    if (!this.agents.includes(this.#active)) this.switchTo(this.#at(0));
  }

  setPanel(part: keyof State["panel"], open: boolean): void {
    this.panel[part] = open;
    this.habitat.publish(`panel.${part}`, { open }, this.scope());
  }

  /** Stores it, so that after a restart the user's keys still go to the agent that they saw. */
  remember(): void {
    const { backlog, seats } = this.habitat;
    backlog.keep(`workspace ${this.folder}`, () => seats.saveActive(this.scope()));
  }

  /** Its front ends are open, and have reported that another window has the focus. */
  setUserAway(away: boolean): void {
    this.#userIsAway = away;
    this.#active.emit("changed");
  }

  addViewer(viewer: Viewer): void {
    this.#prepare(this.#active, viewer.size);
    this.#viewers.add(viewer);
    viewer.show(this.#active);
    this.#active.emit("changed");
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
    this.#active.emit("changed");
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
    if (agent.state === "stopped" || agent.state === "asleep") agent.start();
  }

  #repaint(): void {
    for (const viewer of this.#viewers) viewer.show(this.#active);
  }

  #create(definition: AgentDefinition): Agent {
    const agent = new Agent(definition, this.folder, this.habitat);
    const shown = (): boolean => agent === this.#active && this.#viewers.size > 0;
    const seen = (): boolean => shown() && !this.#userIsAway;
    const attention = new Attention(agent, { shown, seen }, () => this.env);
    this.#attention.set(agent, attention);

    let published = agent.status;
    agent.on("changed", () => {
      attention.review();
      if (isDeepStrictEqual(agent.status, published)) return;
      published = agent.status;
      this.habitat.publish("agent.changed", published, this.scope(agent));
    });
    agent.on("repaint", () => {
      if (agent === this.#active) this.#repaint();
    });
    agent.on("output", (data) => {
      if (agent !== this.#active) return;
      for (const viewer of this.#viewers) viewer.forward(agent, data);
    });
    agent.turns.on("prompted", () => {
      this.#promptedLast = agent;
    });
    return agent;
  }
}

function handOffBetween(from: Agent, to: Agent): string | null {
  if (from === to || !from.definition.handOff || !to.definition.handOff) return null;
  return handOff(from.definition.name, from.conversation.lastPrompts(handOffPrompts));
}
