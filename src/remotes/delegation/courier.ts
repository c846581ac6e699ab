// The part that every service has. All else here is loaded when a card is first for another machine.
import { splitAgent } from "../../protocol/addresses.js";
import type { Card } from "../../protocol/tasks.js";
import type { UsageSum } from "../../protocol/usage.js";
import { cutShort } from "../../tasks/chain.js";
import type {
  Address,
  Appetite,
  Courier,
  Delivery,
  Postage,
  Resumed,
} from "../../tasks/courier.js";
import type { Depot, DepotParts } from "./depot.js";
import { type Slip, slipPrefix } from "./slip.js";
import { FarSpending } from "./spending.js";

/** How long after a card was cancelled its machine is still told so. */
const recallMs = 7 * 86_400_000;
const mostRecalled = 100;

/** Carries cards to the agents of other machines. */
export class FarCourier implements Courier {
  readonly #spending: FarSpending;
  #depot: Promise<Depot> | undefined;

  constructor(private readonly parts: DepotParts) {
    this.#spending = new FarSpending(parts.cards, parts.notes);
  }

  /** A card's `to` has a whole path, and stays another machine's after that has been removed. */
  carries(named: string): boolean {
    const { machine = "", folder = "" } = splitAgent(named) ?? {};
    return Object.hasOwn(this.parts.config.agentsFile.remotes, machine) || /[/\\]/.test(folder);
  }

  async find(named: Address, delegable: boolean): Promise<string> {
    return (await this.#load()).find(named, delegable);
  }

  /** That takes the other machine, which is asked when the agent is found and when the card is sent. */
  admit(): undefined {}

  async appetiteOf(address: Address): Promise<Appetite> {
    return (await this.#load()).appetiteOf(address);
  }

  send(card: Card, postage: Postage): Delivery {
    return this.#deliver(card, { ...postage, stage: "here", prompt: card.prompt });
  }

  resume(cards: Card[], survived: boolean): Map<string, Resumed> {
    const { notes, config } = this.parts;
    for (const key of notes.inherited.keys())
      if (key.startsWith(slipPrefix) && !cards.some(({ id }) => key === slipPrefix + id))
        notes.note(key, () => null);
    if (Object.keys(config.agentsFile.remotes).length > 0) this.#recallCancelled();

    const stopped: Slip = {
      stage: "left",
      held: { status: "interrupted", why: cutShort },
      isCutShort: true,
    };
    const resumed = new Map<string, Resumed>();
    for (const card of cards) {
      const noted = notes.inherited.get(slipPrefix + card.id) as Slip | undefined;
      // Of an erased card nobody knows whether another hop was to follow.
      if (!noted && card.prompt === "") continue;
      const slip = noted ?? (survived ? { stage: "left", prompt: card.prompt } : { ...stopped });
      const { timeoutMs, sender, isCutShort } = slip;
      const delivery = this.#deliver(
        { ...card, hopsLeft: sender?.hopsLeft ?? card.hopsLeft },
        slip,
      );
      resumed.set(card.id, { delivery, timeoutMs, sender, isCutShort });
    }
    return resumed;
  }

  forget(card: Pick<Card, "id" | "to">): void {
    void this.#load().then((depot) => depot.forget(card));
  }

  /** What a task's hops on other machines have used, of those that had not ended by then. */
  spentBy(taskId: string, since: number): UsageSum[] {
    return this.#spending.of(taskId, since);
  }

  /** The last service may have ended before the link returned. */
  #recallCancelled(): void {
    for (const card of this.parts.cards.endedElsewhere(Date.now() - recallMs, mostRecalled))
      if (card.status === "cancelled") void this.#load().then((depot) => depot.cancel(card));
  }

  #deliver(card: Card, slip: Slip): Delivery {
    let loaded: Delivery | undefined;
    const loading = this.#load().then((depot) => {
      loaded = depot.deliver(card, slip);
      return loaded;
    });
    return {
      get standing() {
        return loaded?.standing ?? { status: "queued", message: null };
      },
      dispatched: loading.then(({ dispatched }) => dispatched),
      result: loading.then(({ result }) => result),
      watch: (onWait) => loading.then((delivery) => delivery.watch(onWait)),
      diff: () => loaded?.diff() ?? null,
      amend: (sender) => loading.then((delivery) => delivery.amend(sender)),
      withdraw: () => loading.then((delivery) => delivery.withdraw()),
      interrupt: () => loading.then((delivery) => delivery.interrupt()),
    };
  }

  #load(): Promise<Depot> {
    const { remotes } = this.parts;
    this.#depot ??= Promise.all([import("./depot.js"), remotes.load()]).then(
      ([{ Depot }, loaded]) => {
        // A card of the last service gets here before the machines have been joined.
        loaded.configure();
        return new Depot(this.parts, loaded, this.#spending);
      },
    );
    return this.#depot;
  }
}
