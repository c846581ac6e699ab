import type { Agent } from "../agents/agent.js";
import type { Inheritance } from "../agents/checkpoint.js";
import type { Habitat } from "../agents/habitat.js";
import type { AgentDefinition } from "../config/agents.js";
import type { State } from "../protocol/state.js";
import { Attention } from "./attention.js";
import { Drafts } from "./drafts.js";
import { HandOffs } from "./hand-off.js";
import { Roster } from "./roster.js";
import { Viewers } from "./viewers.js";

/** A project folder, and which of its agents is active. */
export class Workspace {
  readonly controls: State["panel"] = { menu: false, sidebar: false };
  readonly drafts: Drafts;
  readonly viewers: Viewers = new Viewers(() => this.#active);
  readonly #roster: Roster;
  readonly #handOffs = new HandOffs();
  readonly #attention = new WeakMap<Agent, Attention>();
  #active!: Agent;

  constructor(
    readonly folder: string,
    definitions: AgentDefinition[],
    private readonly habitat: Habitat,
    inherited: Inheritance[] = [],
  ) {
    this.drafts = new Drafts(folder, habitat, (agent, turn) =>
      this.#attention.get(agent)?.onUnsent(turn),
    );
    this.#roster = new Roster(folder, habitat, (agent) => this.#follow(agent));
    this.#roster.define(definitions);
    for (const one of inherited) {
      const agent = this.#roster.takeOver(one);
      if (agent) this.drafts.takeOver(agent);
    }
    const stored = habitat.seats.activeAgent(folder);
    this.#active = this.agents.find(({ id }) => id === stored) ?? this.#roster.at(0);
  }

  get agents(): readonly Agent[] {
    return this.#roster.agents;
  }

  get active(): Agent {
    return this.#active;
  }

  get env(): NodeJS.ProcessEnv {
    return this.habitat.environmentOf(this.folder);
  }

  agent(id: string): Agent {
    return this.#roster.find(id);
  }

  /** The agent `steps` places after the active one, wrapping around. */
  neighbour(steps: number): Agent {
    return this.#roster.at(this.agents.indexOf(this.#active) + steps);
  }

  switchTo(agent: Agent): void {
    const from = this.#active;
    this.viewers.prepare(agent);
    if (agent !== from) {
      this.#active = agent;
      this.viewers.repaint();
      this.habitat.publish("agent.switched", { from: from.id, to: agent.id }, this.scope(agent));
      this.#handOffs.onSwitch(from, agent);
      this.remember();
    }
    agent.unseen = false;
    for (const one of [from, agent]) one.emit("changed");
  }

  redefine(definitions: AgentDefinition[]): void {
    this.#roster.define(definitions);
    const agents = this.agents.map((agent) => agent.status);
    this.habitat.publish("agents.changed", { agents }, { workspace: this.folder });
    if (!this.agents.includes(this.#active)) this.switchTo(this.#roster.at(0));
  }

  setControl(part: keyof State["panel"], open: boolean): void {
    this.controls[part] = open;
    this.habitat.publish(`panel.${part}`, { open }, this.scope());
  }

  /** Stores it, so that after a restart the user's keys still go to the agent that they saw. */
  remember(): void {
    const { backlog, seats } = this.habitat;
    backlog.keep(`workspace ${this.folder}`, () => seats.saveActive(this.scope()));
  }

  setUserAway(away: boolean): void {
    this.viewers.userIsAway = away;
    this.#active.emit("changed");
  }

  scope(agent: Agent = this.#active): { workspace: string; agentId: string } {
    return { workspace: this.folder, agentId: agent.id };
  }

  #follow(agent: Agent): void {
    const { viewers } = this;
    const shown = (): boolean => viewers.shows(agent);
    const seen = (): boolean => shown() && !viewers.userIsAway;
    this.#attention.set(agent, new Attention(agent, { shown, seen }, () => this.env));
    viewers.follow(agent);
    this.#handOffs.follow(agent);
  }
}
