import type { RemoteSettings } from "../config/remotes.js";
import { suggest } from "../config/suggest.js";
import { lastNameOf, projectOf } from "../protocol/addresses.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import type { AgentStatus } from "../protocol/state.js";
import { eventOf } from "./incoming.js";
import { DialError } from "./link/link.js";
import { type Asker, Machine, type Wiring } from "./machine.js";
import { Mirror, type Outline, unlessOutOfReach } from "./mirror.js";

export interface Neighbourhood extends Omit<Wiring, "onEvent" | "catchUp"> {
  /** Of this service. */
  epoch: string;
  publish: Publish;
  onChange(): void;
}

/** Another machine: the link to it, what is known of its workspaces, and how the user names them. */
export class Remote {
  readonly machine: Machine;
  readonly mirror: Mirror;
  /** Over the latest link, from before that is in use. */
  #ask: Asker | undefined;

  constructor(
    readonly name: string,
    settings: RemoteSettings,
    around: Neighbourhood,
    inherited?: Outline[],
  ) {
    this.mirror = new Mirror(name, around.publish, around.onChange, inherited);
    this.machine = new Machine(name, settings, {
      ...around,
      onEvent: (message) => this.#receive(message),
      catchUp: async ({ epoch }, ask) => {
        if (epoch === around.epoch)
          throw new DialError("That is this flickmux itself, and not another machine's.", true);
        this.#ask = ask;
        await this.mirror.catchUp(ask);
      },
    });
    this.machine.on("changed", around.onChange);
  }

  /**
   * The workspace that a typed folder means, which is opened if need be. A bare name is that of an
   * open project or else, as with scp, a folder in the home folder.
   */
  async workspace(folder: string): Promise<Outline> {
    const { mirror, machine } = this;
    const isAsLastSeen =
      machine.status.state === "unreachable" && mirror.matching(folder).length > 0;
    if (!mirror.get(`${this.name}:${folder}`) && !isAsLastSeen) await machine.settled();
    const [one, another] = this.mirror.matching(folder);
    if (one && !another) return one;
    if (one || folder === "") throw this.#whichOne(folder, `${this.name}:`);
    const isWhole = /^(?:[/\\~]|[A-Za-z]:)/.test(folder);
    const ask: Asker = (method, payload) => this.machine.request(method, payload);
    return this.mirror.open(ask, isWhole ? folder : `~/${folder}`);
  }

  /** That of `AGENT@MACHINE` with no folder: the one that has the name of the project `from`, or the only one. */
  async counterpart(from: string, agent: string): Promise<Outline> {
    await this.machine.settled();
    const namesakes = this.mirror.matching(lastNameOf(from));
    const [one, another] = namesakes.length > 0 ? namesakes : this.mirror.outlines;
    if (one && !another) return one;
    throw this.#whichOne("", `${agent}@${this.name}:`);
  }

  /** By its id or, failing that, its name. */
  agent({ workspace, agents }: Outline, named: string): AgentStatus {
    const [one, another] = agents.filter(({ name }) => name === named);
    const agent = agents.find(({ id }) => id === named) ?? (another ? undefined : one);
    if (agent) return agent;
    const hint = suggest(
      named,
      agents.map(({ id }) => id),
    );
    throw new FlickmuxError(
      "unknown_agent",
      `${projectOf(workspace)} has no agent "${named}"; ${hint}`,
    );
  }

  #whichOne(folder: string, before: string): FlickmuxError {
    const folders = this.mirror
      .matching(folder)
      .map(({ workspace }) => workspace.slice(this.name.length + 1));
    return new FlickmuxError(
      "unknown_workspace",
      `Say which project on ${this.name}: ${folders.map((one) => before + one).join(" or ")}`,
    );
  }

  #receive(message: unknown): void {
    const ask = this.#ask;
    if (!ask || this.machine.left.aborted) return;
    const event = message === null ? null : eventOf(this.name, message);
    if (event) this.mirror.receive(event, ask);
    else if (message === null) this.mirror.catchUp(ask).catch(unlessOutOfReach);
  }
}
