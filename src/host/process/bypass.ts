import type { Socket } from "node:net";
import { optimiseEarly } from "../../platform/eager-compiler.js";
import { Wire } from "../../platform/wire.js";
import { type BypassKeys, type BypassReport, bypassChars } from "../../protocol/bypass.js";

/** The service hears of a key this much later, since waking it would get in the way of the echo. */
const tellAfterMs = 2;
/** What a program prints soon after a key is its echo, up to a screenful. */
const echoMs = 100;
const echoChars = 16 * 1024;

type Line = Wire<BypassKeys, BypassReport>;

export interface BypassedRun {
  /** Types them, and puts them in the journal. */
  type(keys: string): void;
  /** Sends the service what the journal has. */
  tell(): void;
}

/** One run's bypass, from the service's opening it to its shutting. */
export class Bypass {
  isOpen = true;
  #line: Line | null = null;
  #typedAt = 0;
  #room = 0;
  #unanswered = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly ticket: string,
    private readonly run: BypassedRun,
  ) {}

  /** It is about to tell the service, and output can wait for that. */
  get isTelling(): boolean {
    return this.#unanswered > 0;
  }

  type(line: Line, keys: string): void {
    this.run.type(keys);
    optimiseEarly(true);
    if (line !== this.#line) this.answer();
    [this.#line, this.#typedAt, this.#room] = [line, performance.now(), echoChars];
    if (this.#unanswered++ > 0) return;
    this.#timer = this.#timer?.refresh() ?? setTimeout(() => this.answer(), tellAfterMs);
  }

  echo(after: number, seq: number, data: string): void {
    this.#room -= data.length;
    if (this.#room < 0 || performance.now() - this.#typedAt > echoMs) return;
    this.#line?.sendNow({ type: "output", ticket: this.ticket, after, seq, data });
  }

  shut(): void {
    this.isOpen = false;
    this.answer();
  }

  /** The service hears first, so that what the front end does next cannot overtake the keys. */
  answer(): void {
    if (this.#unanswered > 0) this.run.tell();
    for (; this.#unanswered > 0; this.#unanswered--) this.#line?.send({ type: "typed" });
  }
}

/** Takes a front end's keys to the bypass that their ticket opens. */
export function serveBypass(socket: Socket, find: (ticket: string) => Bypass | undefined): void {
  let last: Bypass | undefined;
  const line: Line = new Wire(socket, ({ ticket, keys }) => {
    const fits = typeof keys === "string" && keys.length <= bypassChars;
    const bypass = !fits ? undefined : last?.isOpen && last.ticket === ticket ? last : find(ticket);
    // Answers go in the order of the keys.
    if (bypass !== last) last?.answer();
    last = bypass;
    if (bypass) bypass.type(line, keys);
    else line.send({ type: "refused" });
  });
}
