import { isLocal, notLocal } from "../agents/admission.js";
import type { Agent } from "../agents/agent.js";
import type { Inheritance } from "../agents/checkpoint.js";
import type { Habitat } from "../agents/habitat.js";
import type { AgentDefinition } from "../config/agents.js";
import { refuse } from "../protocol/errors.js";
import type { State } from "../protocol/state.js";
import type { Session } from "../protocol/turns.js";
import type { AgentInstance } from "../store/instances.js";
import { Attention } from "./attention.js";
import type { AttentionQueue } from "./attention-queue.js";
import { Drafts } from "./drafts.js";
import type { FrontEnd } from "./front-ends.js";
import { HandOffs } from "./hand-off.js";
import { Panes } from "./panes.js";
import { Roster } from "./roster.js";
import { sleepWhenUnused } from "./sleep.js";
import { Viewers, wake } from "./viewers.js";

/** A project folder, and which of its agents is active. */
export class Workspace {
  readonly controls: State["panel"] = { menu: false, sidebar: false };
  readonly drafts: Drafts;
  readonly panes = new Panes();
  readonly viewers: Viewers = new Viewers(this);
  readonly #roster: Roster;
  readonly #handOffs = new HandOffs();
  readonly #attention = new WeakMap<Agent, Attention>();
  #active!: Agent;
  #isClosed = false;
  /** The last had the focus most recently. */
  #frontEnds: FrontEnd[] = [];

  constructor(
    readonly folder: string,
    private definitions: AgentDefinition[],
    private readonly habitat: Habitat,
    private readonly queue: AttentionQueue,
    inherited: Inheritance[] = [],
  ) {
    this.drafts = new Drafts(folder, habitat, (agent, turn) =>
      this.#attention.get(agent)?.onUnsent(turn),
    );
    this.#roster = new Roster(folder, habitat, (agent) => this.#follow(agent));
    this.#roster.define(definitions);
    for (const one of inherited) {
      const agent = this.#roster.takeOver(one);
      if (!agent) continue;
      this.drafts.takeOver(agent);
      queue.review(agent);
    }
    const { activeAgent, panes } = habitat.seats.layout(folder);
    const listed = (stored?: string): Agent[] => this.agents.filter(({ id }) => id === stored);
    this.panes.set(panes.flatMap(listed));
    this.#active = listed(activeAgent)[0] ?? this.panes.agents[0] ?? this.#roster.at(0);
  }

  get agents(): readonly Agent[] {
    return this.#roster.agents;
  }

  get active(): Agent {
    return this.#active;
  }

  /** What a gesture acts on: the active agent, unless the front end used last stays on another. */
  get subject(): Agent {
    return this.#frontEnds.at(-1)?.pinned ?? this.#active;
  }

  get env(): NodeJS.ProcessEnv {
    return this.habitat.environmentOf(this.folder);
  }

  /** The other agents, from the one after the active one on. */
  get following(): Agent[] {
    const at = this.agents.indexOf(this.#active);
    return [...this.agents.slice(at + 1), ...this.agents.slice(0, at)];
  }

  agent(id: string): Agent {
    return this.#roster.find(id);
  }

  definition(id: string): AgentDefinition {
    const definition = this.definitions.find((one) => one.id === id);
    return definition ?? refuse(`${id} is no longer in agents.json.`);
  }

  /** Why replies must not go to the sender of a card. Of one that is not an agent, nothing is known. */
  refusalOf(from: string, sender = this.agents.find(({ id }) => id === from)): string | null {
    const isHere = sender ? isLocal(sender.definition) : from === "user";
    return isHere || !this.habitat.isLocalOnly(this.folder) ? null : notLocal(from, this.folder);
  }

  /** That of an agent's definition, or the id itself if it is a definition's. */
  definitionIdOf(named: string): string {
    const isOne = this.definitions.some(({ id }) => id === named);
    return isOne ? named : this.agent(named).instance.definitionId;
  }

  /** As they are stored, with those whose definitions have gone. */
  get instances(): AgentInstance[] {
    return this.habitat.instances.of(this.folder);
  }

  /** An agent by its id or name, or an instance that is in no row since its definition has gone. */
  instance(named: string): { instance: AgentInstance; agent?: Agent; name: string } {
    const unlisted = this.#roster.unlisted(named);
    if (unlisted) return { instance: unlisted, name: named };
    const agent = this.agent(named);
    return { instance: agent.instance, agent, name: agent.definition.name };
  }

  /** The last that had this id, if none has it now. */
  closedInstance(id: string): AgentInstance | undefined {
    const isListed = this.agents.some((agent) => agent.id === id);
    return isListed ? undefined : this.habitat.instances.closedOne(this.folder, id);
  }

  /** The name as it would be kept, unless a request with it could mean an agent other than `own`. */
  freeName(wanted: string, own?: Agent): string {
    const name = wanted.trim() || refuse("A name cannot be blank.");
    const holder = this.agents.find(
      (agent) => agent !== own && [agent.id, agent.definition.name].includes(name),
    );
    return holder ? refuse(`${holder.id} has that name already.`) : name;
  }

  /** Stores a new instance, and lists it with this as its first session. */
  add(instance: AgentInstance, session: Session): Agent {
    this.requireOpen();
    const former = this.closedInstance(instance.id);
    const isOther = former && former.definitionId !== instance.definitionId;
    this.habitat.instances.add({ ...instance, since: isOther ? session.createdAt : former?.since });
    this.habitat.history.makeCurrent(session);
    this.redefine();
    return this.agent(instance.id);
  }

  rename(agent: Agent, wanted: string): void {
    const name = this.freeName(wanted, agent);
    this.habitat.instances.update({ ...agent.instance, name });
    agent.instance.name = name;
    this.redefine();
    agent.emit("changed");
  }

  /** Ends an instance and takes it out of the row. If `tidy` then throws, it is put back. */
  async remove(instance: AgentInstance, tidy: () => Promise<void>): Promise<void> {
    const { instances, backlog } = this.habitat;
    const { id } = instance;
    if (this.#roster.leaving.has(id)) refuse(`${id} is being closed already.`);
    const closed = this.agents.find((agent) => agent.id === id)?.close();
    this.#roster.leaving.add(id);
    this.redefine();
    try {
      await closed;
      await tidy();
      backlog.keep(`instance ${id} ${this.folder}`, () => instances.close(instance));
    } finally {
      this.#roster.leaving.delete(id);
      this.redefine();
    }
  }

  /** Stops an agent that stays in the row, and shows another in its place. */
  async putAway(agent: Agent): Promise<void> {
    if (this.panes.agents.includes(agent))
      this.setPanes(this.panes.agents.filter((one) => one !== agent));
    const running = this.following.find(({ status }) => status.pid !== null);
    if (agent === this.#active && running) this.switchTo(running);
    agent.news.outcome = null;
    await agent.stop();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.agents.map((agent) => agent.close()));
  }

  requireOpen(): void {
    if (this.#isClosed) refuse(`${this.folder} has been closed.`);
  }

  /** The agent `steps` places after the active one, wrapping around. Panes in view are all there is. */
  neighbour(steps: number): Agent {
    const row = this.viewers.showPanes ? this.panes.agents : this.agents;
    return row.at((row.indexOf(this.#active) + steps) % row.length) ?? this.#active;
  }

  switchTo(agent: Agent, panes?: readonly Agent[]): void {
    const from = this.#active;
    this.#active = agent;
    this.#rearrange(() => (panes ? this.panes.set(panes) : this.panes.onSwitch(from, agent)));
    wake(agent);
    if (agent !== from) {
      this.habitat.publish("agent.switched", { from: from.id, to: agent.id }, this.scope(agent));
      this.#handOffs.onSwitch(from, agent);
      this.remember();
    }
    agent.news.outcome = null;
    for (const one of [from, agent]) one.emit("changed");
  }

  /** The first becomes the active agent, unless that is among them. */
  setPanes(agents: readonly Agent[]): void {
    const active = agents.includes(this.#active) ? this.#active : (agents[0] ?? this.#active);
    if (active === this.#active) this.#rearrange(() => this.panes.set(agents));
    else this.switchTo(active, agents);
  }

  redefine(definitions: AgentDefinition[] = this.definitions): void {
    const place = this.agents.indexOf(this.#active);
    this.definitions = definitions;
    this.#roster.define(definitions);
    const agents = this.agents.map((agent) => agent.status);
    this.habitat.publish("agents.changed", { agents }, { workspace: this.folder });
    const kept = this.panes.agents.filter((agent) => this.agents.includes(agent));
    if (kept.length < this.panes.agents.length) this.setPanes(kept);
    if (!this.agents.includes(this.#active))
      this.switchTo(this.agents[place - 1] ?? this.#roster.at(0));
  }

  setControl(part: keyof State["panel"], open: boolean): void {
    this.controls[part] = open;
    this.habitat.publish(`panel.${part}`, { open }, this.scope());
  }

  /** Stores it, so that after a restart the user's keys still go to the agent that they saw. */
  remember(): void {
    const { backlog, seats } = this.habitat;
    if (this.#isClosed) return;
    backlog.keep(`workspace ${this.folder}`, () => seats.saveLayout(this.scope(), this.panes.ids));
  }

  /** Has it listed again after a restart, whether or not it is used until then. */
  enlist(): void {
    const { backlog, seats } = this.habitat;
    backlog.keep(
      `listing ${this.folder}`,
      () => this.#isClosed || seats.addWorkspace(this.scope()),
    );
  }

  setFrontEnds(frontEnds: FrontEnd[]): void {
    this.#frontEnds = frontEnds;
    for (const agent of this.agents) if (this.viewers.shows(agent)) agent.emit("changed");
  }

  scope(agent: Agent = this.#active): { workspace: string; agentId: string } {
    return { workspace: this.folder, agentId: agent.id };
  }

  #rearrange(change: () => unknown): void {
    const before = `${this.panes.ids}`;
    change();
    this.viewers.arrange();
    if (before === `${this.panes.ids}`) return;
    this.habitat.publish("panes.changed", { panes: this.panes.ids }, { workspace: this.folder });
    this.remember();
  }

  /** The front ends that show it have all reported that another window has the focus. */
  #isUserAwayFrom(agent: Agent): boolean {
    const isInLayout = agent === this.#active || this.panes.agents.includes(agent);
    const showing = this.#frontEnds.filter(({ pinned }) =>
      pinned ? pinned === agent : isInLayout,
    );
    return showing.length > 0 && showing.every(({ focus }) => focus === "none");
  }

  #follow(agent: Agent): void {
    const shown = (): boolean => this.viewers.shows(agent);
    const seen = (): boolean => shown() && !this.#isUserAwayFrom(agent);
    this.#attention.set(agent, new Attention(agent, this.queue, seen));
    sleepWhenUnused(agent, shown);
    this.viewers.follow(agent);
    this.#handOffs.follow(agent);
    agent.turns.on("delegated", () => {
      if (this.viewers.showPanes) this.#rearrange(() => this.panes.reveal(agent, this.#active));
    });
  }
}
