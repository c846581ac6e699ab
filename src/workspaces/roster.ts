import { isDeepStrictEqual } from "node:util";
import { Agent } from "../agents/agent.js";
import type { Inheritance } from "../agents/checkpoint.js";
import type { Habitat } from "../agents/habitat.js";
import type { AgentDefinition } from "../config/agents.js";
import { suggest } from "../config/suggest.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { AgentInstance } from "../store/instances.js";

/** A workspace's agents in their order: each definition's own instance, and then its others. */
export class Roster {
  agents: Agent[] = [];
  /** The ids of instances that are being closed, and are still stored. */
  readonly leaving = new Set<string>();

  constructor(
    private readonly workspace: string,
    private readonly habitat: Habitat,
    private readonly onCreated: (agent: Agent) => void,
  ) {}

  /** By its id or, failing that, its name. */
  find(id: string): Agent {
    const agent = this.agents.find((candidate) => candidate.id === id);
    if (agent) return agent;
    const [named, another] = this.agents.filter(({ definition }) => definition.name === id);
    if (named && !another) return named;
    const ids = this.agents.map((candidate) => candidate.id);
    const gone = this.unlisted(id)?.definitionId;
    const message = gone
      ? `${id} is an instance of ${gone}, which is no longer in agents.json. It can be merged and closed.`
      : `There is no agent "${id}"; ${suggest(id, ids)}`;
    throw new FlickmuxError("unknown_agent", message);
  }

  /** An instance whose definition has gone. */
  unlisted(id: string): AgentInstance | undefined {
    if (this.leaving.has(id) || this.agents.some((agent) => agent.id === id)) return undefined;
    const stored = this.habitat.instances.of(this.workspace);
    return stored.find((one) => one.id === id && one.definitionId !== id);
  }

  /** The index wraps around. */
  at(index: number): Agent {
    const agent = this.agents.at(index % this.agents.length);
    if (!agent) throw new Error("A workspace needs at least one agent.");
    return agent;
  }

  /** A new command applies from the agent's next start. One that is running is never dropped. */
  define(definitions: AgentDefinition[]): void {
    const { workspace } = this;
    const taken = new Set(definitions.map(({ id }) => id));
    const stored = this.habitat.instances.of(workspace);
    const listed = definitions.flatMap((definition) => {
      const { id } = definition;
      // An instance keeps its id, and its worktree, when a definition is given the same.
      const holder = stored.find((one) => one.id === id);
      const fresh = { id, definitionId: id, workspace, cwd: workspace };
      const isElsewhere = holder && holder.definitionId !== id && taken.has(holder.definitionId);
      const others = stored.filter((one) => one.definitionId === id && one !== holder);
      const all = isElsewhere ? others : [holder ?? fresh, ...others];
      return all
        .filter((one) => !this.leaving.has(one.id))
        .map((instance) => {
          const agent = this.#agentFor(instance, definition);
          return Object.assign(agent, { definition: definitionOf(agent.instance, definition) });
        });
    });
    const removed = this.agents.filter((agent) => !listed.includes(agent));
    // An agent with no process is running for as long as it has a card to answer.
    const isRunning = (agent: Agent): boolean =>
      agent.isSpawning || agent.status.pid !== null || !agent.atRest;
    const lingering = removed.filter((agent) => isRunning(agent) && !agent.isClosed);
    this.agents = [...listed, ...lingering];
    for (const agent of removed) if (!lingering.includes(agent)) void agent.close();
    for (const agent of this.agents) agent.admission.review();
  }

  /** Its definition may have left agents.json since. */
  takeOver(inheritance: Inheritance): Agent | undefined {
    const { instance, memo } = inheritance;
    let agent = this.agents.find(({ id }) => id === instance.id);
    if (!agent && memo?.driver) {
      agent = this.#agentFor(instance, memo.definition);
      this.agents.push(agent);
    }
    agent?.takeOver(inheritance);
    agent?.admission.review();
    return agent;
  }

  #agentFor(instance: AgentInstance, definition: AgentDefinition): Agent {
    const known = this.agents.find(({ id }) => id === instance.id);
    if (known) return known;
    const agent = new Agent(instance, definition, this.habitat);
    this.onCreated(agent);

    let published = agent.status;
    agent.on("changed", () => {
      if (agent.isSpawning || agent.isClosed || isDeepStrictEqual(agent.status, published)) return;
      published = agent.status;
      const scope = { workspace: this.workspace, agentId: agent.id };
      this.habitat.publish("agent.changed", published, scope);
    });
    return agent;
  }
}

/** A definition as it holds for one of its instances. */
function definitionOf({ id, name }: AgentInstance, definition: AgentDefinition): AgentDefinition {
  if (id === definition.id) return name ? { ...definition, name } : definition;
  const [, stem, number] = /^(.*)-(\d+)$/.exec(id) ?? [];
  const usual = stem === definition.id ? `${definition.name} ${number}` : id;
  // It has work of its own, which what the user asked of another is no part of.
  return { ...definition, id, name: name ?? usual, handOff: false };
}
