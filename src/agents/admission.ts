import { isDeepStrictEqual } from "node:util";
import type { AgentDefinition } from "../config/agents.js";
import { isLoopback } from "../config/local-only.js";
import { refuse } from "../protocol/errors.js";
import type { AgentStatus } from "../protocol/state.js";
import type { Habitat } from "./habitat.js";

interface Admitted {
  readonly definition: AgentDefinition;
  readonly running: AgentDefinition | undefined;
  readonly id: string;
  readonly folder: string;
  readonly isStopping: boolean;
  restart(): Promise<void>;
}

/**
 * Holds an agent to the limits that agents.json has now, whatever it was started with. The text of a
 * local-only workspace gets out only through a running agent, so it is enough that none starts, or
 * goes on running, with a definition that leads elsewhere.
 */
export class Admission {
  #isStrict = false;

  constructor(
    private readonly agent: Admitted,
    private readonly habitat: Pick<Habitat, "isLocalOnly">,
  ) {}

  /** Why it cannot be used in its workspace, as of the last review or start. */
  get refusal(): string | null {
    const { definition, folder } = this.agent;
    if (!this.#isStrict || isLocal(definition)) return null;
    return `${notLocal(definition.name, folder)} If its model runs on this machine, give it "local": true in agents.json.`;
  }

  require(): void {
    if (this.refusal) refuse(this.refusal);
  }

  get sandbox(): AgentStatus["sandbox"] {
    const { definition, running = definition } = this.agent;
    if (running.sandbox) return "on";
    return definition.sandbox ? "missing" : undefined;
  }

  /** Throws if it may not have a prompt as it is running now. */
  vet(): void {
    if (this.sandbox !== "missing") return;
    refuse(
      `it was started before it had "sandbox", and runs without one. Run: flickmux agents restart ${this.agent.id}`,
    );
  }

  /** What it may start with. Throws if it may not start. */
  admit(): AgentDefinition {
    this.#isStrict = this.habitat.isLocalOnly(this.agent.folder);
    this.require();
    return this.#isStrict ? keptLocal(this.agent.definition) : this.agent.definition;
  }

  /** Ends a run that would not be started now. The start that follows is admitted like any other. */
  review(): void {
    this.#isStrict = this.habitat.isLocalOnly(this.agent.folder);
    const { running } = this.agent;
    if (!running || !this.#isStrict || this.agent.isStopping) return;
    const staysHere = isLocal(running) && isDeepStrictEqual(keptLocal(running), running);
    if (this.refusal || !staysHere) void this.agent.restart();
  }
}

export function notLocal(name: string, workspace: string): string {
  return `${workspace} is local only, and ${name} is not a local agent.`;
}

export function isLocal({ local, kind, model }: AgentDefinition): boolean {
  const [own] = model?.endpoints ?? [];
  return local ?? (own ? isLoopback(own.baseUrl) : kind === "terminal");
}

/** Without the ways by which a local agent is set to reach another machine. */
function keptLocal(definition: AgentDefinition): AgentDefinition {
  const { model, trace, mcpServers } = definition;
  const endpoints = model?.endpoints.filter(({ local, baseUrl }) => local ?? isLoopback(baseUrl));
  const upstreams = trace?.upstreams.filter(({ baseUrl }) => isLoopback(baseUrl));
  const servers = Object.entries(mcpServers ?? {}).filter(([, { url }]) => !url || isLoopback(url));
  return {
    ...definition,
    ...(model && endpoints && { model: { ...model, endpoints } }),
    ...(trace && upstreams && { trace: { ...trace, upstreams } }),
    ...(mcpServers && { mcpServers: Object.fromEntries(servers) }),
  };
}
