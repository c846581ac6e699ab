import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isLocalOnly } from "../../config/local-only.js";
import { lastNameOf, projectOf, splitAgent, splitWorkspace } from "../../protocol/addresses.js";
import { FlickmuxError, hasCode, refuse } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import type { Method } from "../../protocol/methods.js";
import type { Joiner } from "../../protocol/remotes.js";
import type { Peer } from "../../transport/control-server.js";
import type { Home } from "../home.js";
import { allowanceFor, isVisiting, type Origin } from "./visiting.js";
import { WayBack } from "./way-back.js";

/** As for a turn here. */
const usualSeconds = 600;

type Fields = { workspace?: string | null; [field: string]: unknown };
type Address = { machine: string; folder: string; agent?: string };
type Caller = { peer: Peer; token?: unknown };

/** The machines that have joined this one. What is meant for one goes back over its link, and it decides. */
export class Joiners extends EventEmitter<{ joined: [] }> {
  /** Latest first. A link that has died may be here for some seconds more. */
  #ways: WayBack[] = [];

  constructor(
    private readonly home: Home,
    /** Of all that have joined, so that one which is away is known to be so. Latest first. */
    public names: string[],
  ) {
    super();
    this.setMaxListeners(0);
  }

  get list(): Joiner[] {
    return this.names.map((name) => ({ name, connected: this.#waysTo(name).length > 0 }));
  }

  join(name: string, identity: string, peer: Peer): void {
    const way = new WayBack(name, identity, peer);
    this.#ways.unshift(way);
    this.names = [...new Set([name, ...this.names])].slice(0, limits.remotes);
    peer.onGone(() => {
      this.#ways = this.#ways.filter((one) => one !== way);
      way.close();
    });
    this.emit("joined");
  }

  wayOf({ id }: Peer): WayBack {
    return this.#ways.find(({ peer }) => peer.id === id) ?? refuse("Send remote.join first.");
  }

  /** Undefined if the request is for none of them. A machine of agents.json comes before its namesake here. */
  route(method: Method, request: Fields, caller: Caller): Promise<unknown> | undefined {
    const isOne = (address: Address | null): address is Address =>
      this.names.includes(address?.machine ?? "") &&
      !Object.hasOwn(this.home.config.agentsFile.remotes, address?.machine ?? "");
    const agent = method === "action.run" ? null : splitAgent(request.agent);
    const address = [agent, splitWorkspace(request.workspace)].find(isOne);
    return address && this.#send(method, request, address, caller);
  }

  async #send(method: Method, given: Fields, address: Address, caller: Caller): Promise<unknown> {
    const { machine, agent = given.agent } = address;
    if (!isVisiting(method))
      refuse(
        `${machine} has joined this machine, so it can be reached only by \`flickmux ask AGENT@${machine}\`, \`send\` and \`remote run\`.`,
      );
    const isAsking = allowanceFor[method] === "ask";
    const origin = this.#originOf(given, address, caller, isAsking);
    const { workspace: _, caller: __, ...fields } = given;
    const request: Fields = { ...fields, agent, turnId: given.turnId ?? randomUUID() };
    const gone = new AbortController();
    const unwatch = caller.peer.onGone(() => gone.abort());
    const send = async (
      asked: string = method,
      signal: AbortSignal = gone.signal,
    ): Promise<unknown> => (await this.#wayTo(machine)).request(asked, { origin, request }, signal);
    try {
      const isWaiting = method === "agent.ask" || method === "turn.wait";
      if (method === "agent.ask") await this.#wayTo(machine);
      const seconds = (given.timeoutSeconds as number | null) ?? usualSeconds;
      const answer = (await (isWaiting
        ? this.#persist(machine, send, seconds, gone.signal)
        : send())) as Fields;
      return answer.agentId ? { ...answer, agentId: `${answer.agentId}@${machine}` } : answer;
    } finally {
      unwatch();
      // A prompt whose asker has left must not turn up later.
      if (gone.signal.aborted && method === "agent.ask" && !given.outlasts)
        send("turn.withdraw", new AbortController().signal).catch(() => {});
    }
  }

  #originOf(
    { workspace }: Fields,
    { machine, folder }: Address,
    { token }: Caller,
    isAsking: boolean,
  ): Origin {
    const { workspaces } = this.home.surroundings();
    const from = workspace && !splitWorkspace(workspace) ? workspaces.rootOf(workspace) : null;
    if (from && isLocalOnly(from, this.home.config.agentsFile.localOnly))
      refuse(`${projectOf(from)} is local only, and ${machine} is another machine.`);
    const asker = this.home.askerOf(token);
    if (asker && !isAsking)
      refuse(
        `Only the user can do that on ${machine}. To hand an agent there work, ask AGENT@${machine}.`,
      );
    // The other machine counts on from here, or two agents could ask each other for ever.
    const card = this.home.cards.get(asker?.turns.latestTurn?.id ?? "");
    const turnsLeft = card && card.maxTurns - card.turn;
    if (turnsLeft === 0) refuse("Not sent: the chain has run all of its turns.");
    return { folder, project: lastNameOf(from ?? ""), sender: asker?.id ?? "user", turnsLeft };
  }

  /** The turn's id keeps it from being sent twice, so it goes again over each new link. */
  async #persist(
    machine: string,
    send: () => Promise<unknown>,
    seconds: number,
    gone: AbortSignal,
  ): Promise<unknown> {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), seconds * 1000);
    gone.addEventListener("abort", () => giveUp.abort());
    try {
      for (;;) {
        while (this.#waysTo(machine).length === 0) await once(this, "joined", giveUp);
        const answer = await send().catch((error: unknown) => {
          if (!hasCode(error, "unreachable") || giveUp.signal.aborted) throw error;
        });
        if (answer) return answer;
      }
    } catch (error) {
      if (!hasCode(error, "ABORT_ERR")) throw error;
      throw new FlickmuxError(
        "unreachable",
        `${machine} is out of reach. The turn may have gone on there.`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  async #wayTo(machine: string): Promise<WayBack> {
    // Only by sending to it does the service learn that a bridge has gone.
    for (const { peer } of this.#waysTo(machine)) peer.send({ type: "ping" });
    await nextTurn();
    const [way, ...older] = this.#waysTo(machine);
    if (!way)
      throw new FlickmuxError(
        "unreachable",
        `${machine} is out of reach, until it connects again.`,
      );
    if (older.some(({ identity }) => identity !== way.identity))
      refuse(
        `Two machines have joined this one as ${machine}. On one of them, run \`flickmux remote add\` again with --as and another name.`,
      );
    return way;
  }

  #waysTo(machine: string): WayBack[] {
    return this.#ways.filter(({ name }) => name === machine);
  }
}
