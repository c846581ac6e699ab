import { toFailure } from "../../../protocol/errors.js";
import { printable } from "../../../screen/sequences.js";
import type { HookSignal } from "../../kinds/adapter.js";
import type { Driver, DriverContext, Origin, Prompt } from "../driver.js";

/** A prompt that is with an agent that has no terminal. */
export interface Letter {
  turnId: string;
  agentId: string;
  workspace: string;
  /** Ends its turn. */
  answer(signal: HookSignal): void;
}

/** How prompts reach agents that have no terminal. */
export interface Post {
  isBusy(agentId: string): boolean;
  /** Its agent is busy from now on, and the next card from it is the answer. */
  expect(letter: Letter): void;
  deliver(letter: Letter, prompt: string): Promise<void>;
  withdraw(letter: Letter): void;
}

/** A `mailbox` or `desktop` agent. It has no process, and its screen lists the cards sent to it. */
export class MailboxDriver implements Driver {
  readonly hooks = true;
  readonly takesContext = true;
  readonly behindAt = null;
  #letter: Letter | null = null;

  constructor(
    private readonly context: DriverContext,
    origin: Origin,
    private readonly post: Post,
  ) {
    const { window, name } = context.definition;
    const what = window
      ? `${printable(name)} is a desktop application, and has a window of its own.`
      : "This agent has no terminal. Its cards go through the mailbox.";
    this.#show(`\x1b[?25l${what}\r\n`);
    if ("turn" in origin && origin.turn) post.expect(this.#open(origin.turn));
    queueMicrotask(() => context.listener.signal({ type: "ready" }));
  }

  obstacle(): string | null {
    const isBusy = this.post.isBusy(this.context.instance.id);
    return isBusy ? "it has a card from another workspace" : null;
  }

  submit(turn: Prompt): void {
    const letter = this.#open(turn);
    this.post.expect(letter);
    // The note that it is sent goes first: after a crash it must not look as if it were waiting.
    Promise.resolve()
      .then(() => this.context.host.delivered())
      .then(() => (this.#letter === letter ? this.post.deliver(letter, turn.prompt) : undefined))
      .catch((error: unknown) => {
        letter.answer({ type: "failed", message: toFailure(error).message });
      });
  }

  interrupt(): void {
    this.#withdraw();
    this.context.listener.signal({ type: "interrupted" });
  }

  stop(): void {
    this.#withdraw();
    queueMicrotask(() => this.context.listener.exit("stopped", null));
  }

  checkpoint(): null {
    return null;
  }

  #open({ id: turnId, prompt }: Prompt): Letter {
    const { instance, listener } = this.context;
    this.#show(`\r\n> ${printable(prompt).replaceAll("\n", "\r\n> ")}\r\n`);
    queueMicrotask(() => listener.signal({ type: "prompt", text: prompt }));
    const letter: Letter = {
      turnId,
      agentId: instance.id,
      workspace: instance.workspace,
      answer: (signal) => {
        if (this.#letter !== letter) return;
        this.#withdraw();
        listener.signal(signal);
      },
    };
    this.#letter = letter;
    return letter;
  }

  #withdraw(): void {
    const letter = this.#letter;
    this.#letter = null;
    if (letter) this.post.withdraw(letter);
  }

  #show(text: string): void {
    this.context.screen.write(text);
    this.context.listener.output(text);
  }
}
