import { isDeepStrictEqual } from "node:util";
import type { AgentDefinition } from "../config/agents.js";
import { refuse } from "../protocol/errors.js";
import type { Habitat } from "./habitat.js";

interface Admitted {
  readonly definition: AgentDefinition;
  readonly folder: string;
  readonly isStopping: boolean;
  restart(): Promise<void>;
}

/**
 * Keeps a local-only workspace's text on this machine. Text gets out only through a running agent,
 * so it is enough that none starts, or goes on running, with a definition that leads elsewhere.
 */
export class Admission {
  #isStrict = false;

  constructor(
    private readonly agent: Admitted,
    private readonly habitat: Pick<Habitat, "isLocalOnly">,
    /** What it was started with, while it runs. */
    private readonly running: () => AgentDefinition | undefined,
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

  /** What it may start with. Throws if it may not start. */
  admit(): AgentDefinition {
    this.#isStrict = this.habitat.isLocalOnly(this.agent.folder);
    this.require();
    return this.#isStrict ? keptLocal(this.agent.definition) : this.agent.definition;
  }

  /** Ends a run that would not be started now. The start that follows is admitted like any other. */
  review(): void {
    this.#isStrict = this.habitat.isLocalOnly(this.agent.folder);
    const running = this.running();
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

/** `URL` has already brought every way of writing an address to one form. */
function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
