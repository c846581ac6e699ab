import { hostname } from "node:os";
import type { LiveConfig } from "../../config/live-config.js";
import { isLocalOnly } from "../../config/local-only.js";
import type { Notes } from "../../host/host.js";
import { projectOf, splitAgent } from "../../protocol/addresses.js";
import { FlickmuxError, hasCode, refuse } from "../../protocol/errors.js";
import type { EventTopic } from "../../protocol/events.js";
import { shortName } from "../../protocol/task-words.js";
import type { Card } from "../../protocol/tasks.js";
import type { Cards } from "../../store/cards.js";
import { firstHopOf } from "../../tasks/chain.js";
import type { Address, Appetite, Delivery } from "../../tasks/courier.js";
import type { RemotesFeature } from "../feature.js";
import type { Machine } from "../machine.js";
import type { Remotes } from "../remotes.js";
import { type FarCard, farCardOf } from "./far-card.js";
import { FarHop, type Route } from "./far-hop.js";
import { type Slip, slipPrefix } from "./slip.js";
import type { FarSpending } from "./spending.js";

export interface DepotParts {
  remotes: RemotesFeature;
  config: LiveConfig;
  cards: Cards;
  notes: Notes;
  /** To this service's events, with those that it passes on. */
  listen(listener: (topic: EventTopic, payload: unknown) => void): void;
}

const senderChars = 100;

/** Finds the agents of other machines for cards, and keeps the hops that are under way to them. */
export class Depot {
  /** By their ids there. */
  readonly #hops = new Map<string, FarHop>();
  /** Cancelled cards that had not arrived. One may yet, over a link that was given up. */
  readonly #overdue = new Map<string, Pick<Card, "id" | "to">>();

  constructor(
    private readonly parts: DepotParts,
    private readonly remotes: Remotes,
    private readonly spending: FarSpending,
  ) {
    parts.listen((topic, payload) => {
      if (topic === "remotes.changed") for (const hop of this.#hops.values()) hop.review();
      if (topic === "card.changed") this.#hear(payload as Card);
    });
  }

  async find(named: Address, delegable: boolean): Promise<string> {
    const refusal = this.#refusalOf(named);
    if (refusal) refuse(refusal);
    const { remote, workspace, agent } = await this.remotes.directory.locate(
      named.to,
      named.workspace,
    );
    await remote.machine.settled();
    const outline = remote.mirror.get(workspace) ?? refuse(`${workspace} has been closed.`);
    const status = remote.agent(outline, agent);
    if (delegable && !status.delegable)
      refuse(
        `${named.to} does not take delegated work. The user can allow it with "delegable": true in agents.json on ${remote.name}.`,
      );
    return `${status.id}@${workspace}`;
  }

  /** Whether a terminal agent there is a shell is not known here, and a shell would run a briefing. */
  async appetiteOf({ workspace: from, to }: Address): Promise<Appetite> {
    try {
      const { remote, workspace, agent } = await this.remotes.directory.locate(to, from);
      const known = remote.mirror.get(workspace)?.agents.find(({ id }) => id === agent);
      return known && known.kind !== "terminal" ? "briefing" : "reply";
    } catch {
      return "reply";
    }
  }

  deliver(card: Card, slip: Slip): Delivery {
    const { notes, cards } = this.parts;
    const far = farCardOf(card) as FarCard;
    const route: Route = {
      machine: () => this.#machineOf(far),
      persist: (work, signal) => this.#persist(far, work, signal),
      refusal: () => this.#refusalOf(card),
      note: (now) => notes.noteAhead(slipPrefix + card.id, now),
      spent: (usage) => this.spending.enter(card.id, usage),
      cancel: () => this.cancel(card),
      from: senderOf(card),
      forUser: firstHopOf(card, cards.ofTask(card.taskId)).from === "user",
    };
    const hop = new FarHop(card, far, slip, route);
    this.#hops.set(far.id, hop);
    void hop.result.then(() => {
      this.#hops.delete(far.id);
      notes.note(slipPrefix + card.id, () => null);
    });
    return hop;
  }

  /** It is refused if the card has ended, and then there is nothing to do. */
  cancel({ id, to }: Pick<Card, "id" | "to">): void {
    const far = farCardOf({ id, to }) as FarCard;
    const order = { task: far.id, card: far.id };
    this.#overdue.set(far.id, { id, to });
    this.#persist(far, (machine) => machine.request("task.cancel", order)).then(
      () => this.#overdue.delete(far.id),
      (error: unknown) => hasCode(error, "not_found") || this.#overdue.delete(far.id),
    );
  }

  /** Deletes its task there, once that has ended. The turn stays in that machine's history. */
  forget(card: Pick<Card, "id" | "to">): void {
    const far = farCardOf(card) as FarCard;
    this.#persist(far, async (machine) => {
      await machine.request("task.wait", { task: far.id });
      await machine.request("task.delete", { task: far.id });
    }).catch(() => {});
  }

  #hear(there: Card): void {
    this.#hops.get(there.id)?.hear(there);
    const overdue = there.status === "running" && this.#overdue.get(there.id);
    if (overdue) this.cancel(overdue);
  }

  #refusalOf({ workspace, to }: Address): string | null {
    if (!isLocalOnly(workspace, this.parts.config.agentsFile.localOnly)) return null;
    return `${projectOf(workspace)} is local only, and ${shortName(to, workspace)} is on another machine.`;
  }

  #machineOf(far: FarCard): Machine | undefined {
    return this.remotes.directory.byName.get(far.machine)?.machine;
  }

  /** As `Machine.persist`, also through a change of the machine's settings. */
  async #persist<T>(
    far: FarCard,
    work: (machine: Machine) => Promise<T>,
    signal: AbortSignal = new AbortController().signal,
  ): Promise<T> {
    for (;;) {
      // The card stays as it is, for the next service.
      if (this.remotes.isClosed) return new Promise(() => {});
      const machine = this.#machineOf(far);
      if (!machine) throw new FlickmuxError("unreachable", `${far.machine} has been removed`);
      try {
        return await machine.persist(() => work(machine), signal);
      } catch (error) {
        if (!machine.left.aborted) throw error;
      }
    }
  }
}

/** No agent there has such an id, so a workspace that is local only refuses it. */
function senderOf({ from, workspace }: Card): string {
  const name = splitAgent(from) ? shortName(from, workspace) : `${from.slice(0, 48)}@${hostname()}`;
  return name.slice(0, senderChars).toWellFormed();
}
