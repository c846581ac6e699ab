import { EventEmitter } from "node:events";
import { toFailure } from "../../protocol/errors.js";
import type { Turn } from "../../protocol/turns.js";
import type { Conversation } from "../conversation.js";
import type { HookCall } from "../kinds/adapter.js";
import type { Launch, Obstacle } from "../drivers/driver.js";
import { type Ask, type AskOptions, PromptQueue } from "./prompt-queue.js";
import { type Ending, type Signal, TurnMachine } from "./turn-machine.js";

interface RunnerEvents {
  /** The phase or the dialog may have changed. */
  changed: [];
  /** The agent took a prompt that the user wrote. */
  prompted: [];
  ended: [turn: Turn];
}

/** How often to look again at an input box that is in the way. */
const obstacleRetryMs = 150;

const waitingForUser = (dialog: string): string => `it is waiting for the user: ${dialog}`;

/** Sends queued prompts when the agent can take them, and follows every turn to its end. */
export class TurnRunner extends EventEmitter<RunnerEvents> {
  /** Context to go along with the user's next prompt. */
  handOff: string | null = null;
  /** The turn that is under way or, between turns, the last one. */
  latestTurn: Turn | undefined;
  readonly #queue: PromptQueue;
  #run: { launch: Launch; machine: TurnMachine } | null = null;
  #current: { turn: Turn; ask?: Ask } | null = null;
  #deadline: NodeJS.Timeout | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    agentId: string,
    private readonly conversation: Conversation,
    /** The last word on a launch that is ready: why to wait all the same. It throws to refuse. */
    private readonly vet: () => string | null,
  ) {
    super();
    const bySilence = (): boolean => this.machine?.bySilence ?? false;
    this.#queue = new PromptQueue(agentId, conversation, bySilence, (ask) => this.#timeOut(ask));
  }

  get machine(): TurnMachine | undefined {
    return this.#run?.machine;
  }

  get currentTurn(): Turn | undefined {
    return this.#current?.turn;
  }

  get queued(): number {
    return this.#queue.waiting.length;
  }

  get waitingTurns(): Turn[] {
    return this.#queue.waiting.map(({ turn }) => turn);
  }

  attach(launch: Launch, silenceMs: number): void {
    this.#run = { launch, machine: new TurnMachine(launch.hooks, silenceMs, performance.now()) };
    this.signal({ type: "tick" });
  }

  /** The launch is over. Queued prompts end with it, unless another launch follows at once. */
  detach(reason: string, keepQueue: boolean): void {
    clearTimeout(this.#deadline);
    this.#finish({ status: "exited", evidence: null, message: reason });
    this.#run = null;
    if (keepQueue) return;
    for (const ask of [...this.#queue.waiting]) this.#queue.drop(ask, "exited", reason);
  }

  ask(options: AskOptions): Ask {
    return this.#queue.add(options);
  }

  /** Takes a prompt out of the queue. False if it has left already. */
  withdraw(turnId: string): boolean {
    const ask = this.#queue.waiting.find(({ turn }) => turn.id === turnId);
    return ask !== undefined && this.#queue.drop(ask, "cancelled", "cancelled");
  }

  /** A session's turns were deleted. Those under way go on, and must not write themselves back. */
  forgetSession(id: string): void {
    const open = [...(this.#current ? [this.#current.turn] : []), ...this.waitingTurns];
    this.conversation.forget(open.filter(({ sessionId }) => sessionId === id));
  }

  /** Returns the hook's answer. */
  hook({ signals, sessionId, withContext, scheduled }: HookCall): unknown {
    if (scheduled !== undefined) this.conversation.scheduled = scheduled;
    const hasPrompt = signals.some(({ type }) => type === "prompt");
    if (sessionId && (hasPrompt || !this.#current)) this.conversation.follow(sessionId, hasPrompt);
    for (const signal of signals) this.signal(signal);

    const { handOff, currentTurn } = this;
    if (!withContext || !handOff || !currentTurn || currentTurn.origin === "delegated")
      return undefined;
    this.handOff = null;
    this.conversation.update(currentTurn, { handOff });
    return withContext(handOff);
  }

  signal(signal: Signal): void {
    if (!this.#run) return;
    const { machine } = this.#run;
    const { phase, dialog, deadline } = machine;
    const ending = machine.step(signal, performance.now());
    if (ending) this.#onEnding(ending);
    this.#record(signal);

    // Output only ever moves a deadline later, and the tick that comes early sets the timer again.
    const sooner = (machine.deadline ?? Infinity) < (deadline ?? Infinity);
    if (machine.deadline !== null && (sooner || signal.type !== "output")) {
      clearTimeout(this.#deadline);
      const waitMs = Math.ceil(machine.deadline - performance.now());
      this.#deadline = setTimeout(() => this.signal({ type: "tick" }), Math.max(1, waitMs));
    }
    if (machine.phase === phase && machine.dialog === dialog && !ending) return;

    if (machine.dialog !== dialog) this.#onDialog(machine.dialog);
    const ask = this.#current?.ask;
    if (machine.dialog && ask && !ask.options.waitOnDialog) {
      ask.answer("blocked", waitingForUser(machine.dialog));
    }
    this.emit("changed");
    this.pump();
  }

  /** Sends the next prompt if nothing is in the way. */
  pump(): void {
    clearTimeout(this.#retry);
    const [next] = this.#queue.waiting;
    if (!this.#run || !next) return;
    const { launch, machine } = this.#run;

    if (machine.phase === "unknown" && !next.options.waitOnDialog) {
      this.#queue.drop(
        next,
        "blocked",
        "it has not become ready, and may be showing a first-run dialog",
      );
      this.pump();
      return;
    }
    const busy = this.#whyBusy(machine);
    let obstacle: Obstacle;
    try {
      obstacle = busy ?? launch.obstacle() ?? this.vet();
    } catch (error) {
      this.#queue.drop(next, "failed", toFailure(error).message);
      this.pump();
      return;
    }
    if (obstacle === null) {
      this.#send(next, launch);
    } else if (typeof obstacle !== "string") {
      void obstacle.then(() => this.pump());
    } else {
      if (!busy) this.#retry = setTimeout(() => this.pump(), obstacleRetryMs);
      for (const ask of this.#queue.waiting)
        this.#noteWait(ask, ask === next ? obstacle : "earlier prompts are waiting");
    }
  }

  #send(ask: Ask, launch: Launch): void {
    const { turn } = ask;
    this.#queue.take();
    this.#current = { turn, ask };
    this.latestTurn = turn;
    // Stored as running first: after a crash it must never look as if it were still to be sent.
    this.conversation.update(turn, { status: "running", message: null, startedAt: Date.now() });
    try {
      launch.submit(turn.prompt);
    } catch (error) {
      const { message } = toFailure(error);
      this.#finish({ status: "failed", evidence: null, message, unsent: true });
      this.pump();
      return;
    }
    ask.progressed();
    this.signal({ type: "sent" });
  }

  #noteWait(ask: Ask, message: string): void {
    if (ask.turn.message === message) return;
    this.conversation.update(ask.turn, { message });
    ask.progressed();
  }

  #whyBusy({ dialog, phase }: TurnMachine): string | null {
    if (dialog) return waitingForUser(dialog);
    if (phase === "starting" || phase === "unknown") return "it is starting";
    return phase !== "idle" || this.#current ? "it is busy" : null;
  }

  #record(signal: Signal): void {
    const current = this.#current?.turn;
    if (signal.type === "step" && current) this.conversation.updateStep(current, signal);
    if (signal.type !== "prompt" && signal.type !== "sent") return;

    if (!current) {
      // A line typed into a plain program is known only from its echo, so it is stored at the end.
      const turn = this.conversation.createTurn(
        "typed",
        signal.type === "prompt" ? signal.text : "",
      );
      Object.assign(turn, { status: "running", startedAt: turn.createdAt });
      this.#current = { turn };
      this.latestTurn = turn;
      if (signal.type === "prompt") this.conversation.update(turn, {});
    } else if (signal.type === "prompt" && current.origin === "typed") {
      this.conversation.update(current, { prompt: `${current.prompt}\n\n${signal.text}` });
    }
    if (signal.type === "prompt" && this.currentTurn?.origin !== "delegated") this.emit("prompted");
  }

  /** A dialog holds up the turn, and the tool call that was announced last. */
  #onDialog(dialog: string | null): void {
    if (!this.#current) return;
    const { turn, ask } = this.#current;
    // A line typed into a plain program is not stored until its end.
    if (turn.prompt !== "")
      this.conversation.update(turn, { message: dialog && waitingForUser(dialog) });
    ask?.progressed();
    const step = turn.steps.findLast(({ status }) => status === (dialog ? "running" : "pending"));
    if (step)
      this.conversation.updateStep(turn, { ...step, status: dialog ? "pending" : "running" });
  }

  #onEnding(ending: Ending): void {
    const current = this.#current;
    if (current?.ask?.waiting && ending.provisional) {
      const message = "it has work running in the background";
      this.conversation.update(current.turn, { reply: ending.reply ?? null, message });
      current.ask.progressed();
    } else {
      this.#finish(ending);
    }
  }

  #finish({ status, evidence, reply, message, unsent = false }: Ending): void {
    const current = this.#current;
    const launch = this.#run?.launch;
    this.#current = null;
    if (!current || !launch) return;

    const { turn, ask } = current;
    const needsPrinted = reply === undefined && !unsent && (!launch.hooks || status === "done");
    const printed = needsPrinted ? launch.takePrinted() : launch.forgetPrinted();
    const prompt = turn.prompt || printed?.prompt;
    // No echo means a password.
    if (!prompt) return;

    const endedAt = Date.now();
    const doubt = status === "done" ? printed?.doubt : undefined;
    this.conversation.update(turn, {
      prompt,
      status,
      evidence,
      reply: reply ?? printed?.reply ?? turn.reply,
      message: unsent ? `not sent: ${message}` : (message ?? doubt ?? null),
      steps: turn.steps.map((step) =>
        step.endedAt ? step : { ...step, status: "failed", endedAt },
      ),
      endedAt,
    });
    if (ask) ask.unsent = unsent;
    ask?.answer(status, turn.message);
    this.emit("ended", turn);
  }

  #timeOut(ask: Ask): void {
    if (this.#queue.drop(ask, "timeout", ask.turn.message ?? "earlier prompts were waiting"))
      return;
    ask.answer(
      "timeout",
      ask.turn.message ?? "it is still working, and the reply will be in the history",
    );
    // It was kept open only for this caller, in case background work had more to say.
    if (this.machine?.phase !== "idle") return;
    this.#finish({ status: "done", evidence: "hook", reply: ask.turn.reply ?? "" });
    this.emit("changed");
    this.pump();
  }
}
