import type { Changes } from "../../protocol/changes.js";
import { hasCode, toFailure } from "../../protocol/errors.js";
import type { Card } from "../../protocol/tasks.js";
import type { UsageSum } from "../../protocol/usage.js";
import type { Delivery, Diff, Outcome, Standing } from "../../tasks/courier.js";
import { type Sender, usualTerms } from "../../tasks/terms.js";
import { addUp, unknownTurn } from "../../usage/sums.js";
import type { Machine } from "../machine.js";
import { diffThere } from "./changes.js";
import type { FarCard } from "./far-card.js";
import type { Slip } from "./slip.js";

/** A hop's way to its machine, and to the rest of this service. */
export interface Route {
  /** Undefined once it has been removed. */
  machine(): Machine | undefined;
  persist<T>(work: (machine: Machine) => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** Why the card must not leave this machine now. */
  refusal(): string | null;
  note(slip: Slip): void;
  spent(usage: UsageSum): void;
  cancel(): void;
  /** Who the card is from, as that machine is told. */
  from: string;
  forUser: boolean;
}

const tickMs = 1000;
const fates: Record<Exclude<Slip["stage"], "here">, string> = {
  left: "It may have arrived there",
  there: "It was sent, and its reply goes to the history there",
};

/** One card for another machine. It runs there as a task of its own, which outlasts any link. */
export class FarHop implements Delivery {
  standing: Standing = { status: "queued", message: null };
  readonly result: Promise<Outcome>;
  readonly dispatched: Promise<void>;
  #dispatch = (): void => {};
  readonly #givenUp = new AbortController();
  #onWait = (): void => {};
  #starting: Promise<unknown> | undefined;
  /** What it waits for there. */
  #message: string | null = null;
  #heard = 0;
  #outcome: Outcome | undefined;
  #diff: Changes | string | null = null;
  #waitedMs = 0;
  #ticking: NodeJS.Timeout | undefined;

  constructor(
    private readonly card: Card,
    private readonly far: FarCard,
    private readonly slip: Slip,
    private readonly route: Route,
  ) {
    this.dispatched = new Promise((resolve) => {
      this.#dispatch = resolve;
    });
    route.note(slip);
    this.result = this.#run();
    this.review();
  }

  watch(onWait: () => void): void {
    this.#onWait = onWait;
    onWait();
  }

  diff(): Diff {
    return this.#diff === null ? null : Promise.resolve(this.#diff);
  }

  amend(sender: Sender): void {
    this.#change({ sender });
  }

  withdraw(): void {
    this.#change({ held: { status: "cancelled", why: "cancelled" } });
    const { folder: workspace, agent, id: turnId } = this.far;
    this.#recall(() =>
      this.route.persist((machine) =>
        machine.request("turn.withdraw", { workspace, agent, turnId }),
      ),
    );
  }

  interrupt(): void {
    this.#recall(this.route.cancel);
    this.#givenUp.abort();
  }

  /** Its card there has changed. */
  hear({ status, message }: Card): void {
    if (status !== "running") return;
    this.#heard++;
    this.#message = message;
    this.review();
  }

  /** Brings its standing up to date with the link. */
  review(): void {
    if (this.#givenUp.signal.aborted) return;
    const machine = this.route.machine();
    const { stage } = this.slip;
    const note = stage === "here" ? "not sent yet: " : "";
    const message = machine?.link
      ? this.#message
      : `${note}waiting for the link to ${this.far.machine}`;
    this.standing = { status: stage === "there" && !message ? "running" : "queued", message };
    if (message || stage === "there") this.#dispatch();
    this.#onWait();

    if (machine?.status.state === "unreachable") {
      this.#ticking ??= setInterval(() => this.#tick(), tickMs).unref();
    } else {
      clearInterval(this.#ticking);
      this.#ticking = undefined;
    }
  }

  get #timeoutMs(): number {
    return this.slip.timeoutMs ?? usualTerms.timeoutMs;
  }

  /**
   * With a link, the other machine keeps the time. Without one it is counted in ticks, and not by a
   * clock, so that a sleep past the time-out does not lose a reply that is ready.
   */
  #tick(): void {
    this.#waitedMs += tickMs;
    if (this.#waitedMs >= this.#timeoutMs) this.#givenUp.abort();
  }

  async #run(): Promise<Outcome> {
    let outcome: Outcome;
    try {
      // It may have been cancelled while this was being loaded.
      await new Promise(setImmediate);
      this.route.machine()?.nudge();
      outcome = await this.route.persist((machine) => this.#carry(machine), this.#givenUp.signal);
    } catch (error) {
      outcome = this.#outcome ?? this.#failure(error);
    }
    this.#givenUp.abort();
    clearInterval(this.#ticking);
    this.standing = {
      status: outcome.status === "done" ? "done" : "failed",
      message: outcome.message,
    };
    this.#dispatch();
    return outcome;
  }

  /** Runs again over each new link, from where it had got. */
  async #carry(machine: Machine): Promise<Outcome> {
    const refusal = this.slip.stage !== "there" && this.route.refusal();
    if (refusal) this.#change({ held: { status: "failed", why: refusal } });
    const { held, stage } = this.slip;
    if (held && stage === "here") return notSent(held);
    if (!held && stage !== "there") {
      const rejection = await this.#start(machine);
      if (rejection) return notSent({ status: "failed", why: rejection });
    }
    this.#outcome ??= await this.#collect(machine);
    const isDone = this.#outcome.status === "done";
    const goesOn = isDone && this.card.hopsLeft.length > 0;
    // These stand if the link is lost for good just now.
    if (goesOn) this.#diff = `${machine.name} is out of reach.`;
    if (this.slip.budget && isDone) this.route.spent(unknownTurn);
    if (goesOn) this.#diff = await diffThere(machine, this.far);
    if (this.slip.budget) await this.#measure(machine, isDone);
    return this.#outcome;
  }

  /** Returns why that machine will not have it, if it will not. */
  async #start(machine: Machine): Promise<string | undefined> {
    const { card, far, slip, route } = this;
    this.#change({ stage: "left" });
    const starting = machine.request("task.start", {
      workspace: far.folder,
      hops: [{ agent: far.agent }],
      prompt: slip.prompt ?? card.prompt,
      title: card.title,
      cardId: far.id,
      from: route.from,
      forUser: route.forUser,
      maxTurns: card.maxTurns - card.turn + 1,
      budget: slip.budget,
      timeoutSeconds: Math.max(tickMs, this.#timeoutMs - this.#waitedMs) / 1000,
    });
    this.#starting = starting.catch(() => {});
    try {
      await starting;
    } catch (error) {
      if (hasCode(error, "unreachable")) throw error;
      return toFailure(error).message;
    }
    this.#change({ stage: "there", prompt: undefined });
    return undefined;
  }

  async #collect(machine: Machine): Promise<Outcome> {
    const { id } = this.far;
    const cardThere = async (timeoutSeconds?: number): Promise<Card> => {
      const { cards } = await machine.request("task.wait", { task: id, card: id, timeoutSeconds });
      return (
        cards.find((one) => one.id === id) ?? Promise.reject(new Error("it has lost the card"))
      );
    };
    const heard = this.#heard;
    let card = await cardThere(0);
    this.#change({ stage: "there", prompt: undefined });
    // An event that came meanwhile may be newer than this answer.
    if (this.#heard === heard) this.hear(card);
    else this.review();
    if (card.status === "running") card = await cardThere();
    const { status, reply, evidence, message } = card;
    if (status === "running" || status === "max_turns_exceeded")
      return { status: "failed", reply, evidence, message };
    return { status, reply, evidence, message };
  }

  async #measure(machine: Machine, isDone: boolean): Promise<void> {
    const report = await machine.request("usage.get", { task: this.far.id });
    const usage = addUp([report, ...(report.missing ? [unknownTurn] : [])]);
    this.route.spent(isDone ? usage : { ...usage, unknownTurns: 0 });
  }

  #failure(error: unknown): Outcome {
    const { stage, held } = this.slip;
    if (held && (stage === "here" || (stage === "left" && hasCode(error, "not_found"))))
      return notSent(held);
    const isLate = hasCode(error, "ABORT_ERR");
    const why = isLate
      ? `${this.far.machine} was out of reach until its time ran out`
      : toFailure(error).message;
    if (stage === "here") return notSent({ status: "failed", why });
    const message = `${why.replace(/\.$/, "")}. ${fates[stage]}`;
    return { status: "failed", reply: null, evidence: null, message };
  }

  /** One that is still here never leaves. Another is called back, but not before it has arrived. */
  #recall(tell: () => unknown): void {
    if (this.slip.stage === "here") this.#givenUp.abort();
    else
      Promise.resolve(this.#starting)
        .then(tell)
        .catch(() => {});
  }

  #change(fields: Partial<Slip>): void {
    Object.assign(this.slip, fields);
    if (!this.#givenUp.signal.aborted) this.route.note(this.slip);
  }
}

function notSent({ status, why }: NonNullable<Slip["held"]>): Outcome {
  return { status, reply: null, evidence: null, message: `not sent: ${why}` };
}
