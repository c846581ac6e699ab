import type { Agent } from "../agents/agent.js";
import type { RunWrapper } from "../agents/drivers/driver.js";
import type { AgentDefinition } from "../config/agents.js";
import type { RunSpec } from "../host/protocol.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { Bodies, ModelRequest } from "../protocol/trace.js";
import type { AgentInstance } from "../store/instances.js";
import { seatOf } from "../store/seats.js";
import type { Tracer, TracerParts } from "./tracer.js";

const noteKey = "proxy";

/** What the service has of tracing. The rest is loaded when a traced agent starts, or is taken over. */
export class Tracing implements RunWrapper {
  readonly #parts: TracerParts;
  #agentOf: TracerParts["agentOf"] = () => undefined;
  #tracer: Tracer | null = null;

  private constructor(parts: Omit<TracerParts, "agentOf">) {
    this.#parts = { ...parts, agentOf: (seat) => this.#agentOf(seat) };
  }

  /** It takes over the last service's proxy, before the host ends the runs that nobody wants. */
  static async open(parts: Omit<TracerParts, "agentOf">): Promise<Tracing> {
    const tracing = new Tracing(parts);
    if (parts.host.inherited.has(noteKey)) await tracing.#load();
    return tracing;
  }

  /** For when the agents have been taken over. */
  connect(agentOf: TracerParts["agentOf"]): void {
    this.#agentOf = agentOf;
    void this.#tracer?.takeOver();
  }

  /** Where traced agents reach the proxy, or 0. */
  get port(): number {
    return this.#tracer?.keeper.port ?? 0;
  }

  appliesTo({ trace }: AgentDefinition): boolean {
    return Boolean(trace);
  }

  async wrap(
    spec: RunSpec,
    definition: AgentDefinition,
    instance: AgentInstance,
  ): Promise<RunSpec> {
    const isFirst = !this.#tracer;
    const tracer = this.#tracer ?? (await this.#load());
    if (isFirst) tracer.recorder.goOn();
    return tracer.wrap(spec, definition, instance);
  }

  /** Of the turn whose id starts like this, or else of the agent's last. */
  async requestsOf(agent: Agent | null, start: string | null): Promise<ResponseOf<"trace.get">> {
    const store = this.#parts.requests;
    await this.#tracer?.keeper.sync();
    this.#tracer?.recorder.retry();
    const turnId = start
      ? store.turnIdFrom(start, agent && seatOf(agent.instance))
      : this.#lastTurnOf(agent);
    const { requests, earlier } = turnId ? store.of(turnId) : { requests: [], earlier: 0 };
    if (agent && requests.length === 0) this.#requireTraced(agent);
    return { turnId, requests: requests.map((request) => this.#asOfNow(request)), earlier };
  }

  bodiesOf(request: string): Bodies {
    const bodies = this.#parts.requests.bodiesOf(request);
    if (bodies) return bodies;
    throw new FlickmuxError(
      "not_found",
      `The bodies of that request are not kept. Those of the last ${limits.keptBodies} that have ended are, for agents with "trace": { "bodies": true }.`,
    );
  }

  /** With the agents stopped, it stores the last of their requests. */
  async close(isStopping: boolean): Promise<void> {
    if (isStopping) await this.#tracer?.keeper.sync();
    this.#tracer?.keeper.leave();
  }

  async #load(): Promise<Tracer> {
    const { Tracer } = await import("./tracer.js");
    this.#tracer ??= new Tracer(this.#parts, noteKey);
    return this.#tracer;
  }

  #lastTurnOf(agent: Agent | null): string | null {
    if (!agent) throw new FlickmuxError("invalid_payload", "trace.get: give an agent or a turn.");
    const { requests } = this.#parts;
    const { latestTurn } = agent.turns;
    const latest = latestTurn && requests.turn(latestTurn.id);
    return (latest ?? requests.turnAt(seatOf(agent.instance), Date.now()))?.id ?? null;
  }

  #requireTraced(agent: Agent): void {
    const { id, definition, instance, terminal } = agent;
    const restart = `flickmux agents restart ${id}`;
    if (this.#tracer?.isTracing(seatOf(instance))) {
      const { problem } = this.#tracer.keeper;
      if (problem) refuse(`The model proxy is down, and is being started again: ${problem}`);
    } else if (!definition.trace) {
      refuse(
        `${id} is not traced. Give ${instance.definitionId} "trace": true in agents.json, and then: ${restart}`,
      );
    } else if (terminal && !agent.isSpawning) {
      refuse(`${id} was started before it had "trace". To trace it: ${restart}`);
    }
  }

  /** A proxy that died, or a power cut, leaves its requests stored as running. */
  #asOfNow(request: ModelRequest): ModelRequest {
    if (request.outcome !== "running" || this.#tracer?.recorder.isRunning(request.id))
      return request;
    return { ...request, outcome: "broken", error: "the proxy ended first" };
  }
}
