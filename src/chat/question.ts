import { setTimeout as delay } from "node:timers/promises";
import type { Permission } from "../agents/kinds/adapter.js";
import { requestLines, requestText } from "../agents/permissions/request-text.js";
import type { Input } from "./keys.js";
import type { Reporter } from "./reporter.js";
import type { Look, Transcript } from "./transcript.js";

/** A key that comes sooner was meant for the input box. */
const readingMs = 400;
/** Each offer stays in the host's journal until a service has read it. */
const offerAgainMs = { first: 300, longest: 30_000 };

/** A permission request, until a key or the service answers it. */
export class Question {
  readonly answer: Promise<boolean>;
  readonly #openedAt = performance.now();
  readonly #over = new AbortController();
  #resolve: (allow: boolean) => void = () => {};

  constructor(
    private readonly permission: Permission,
    /** Whether `y` and `n` are for it, and not for the input box. */
    private hasKeys: boolean,
  ) {
    this.answer = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  get hint(): string {
    return this.hasKeys
      ? "Allow this?  y yes · n no · Esc interrupts"
      : "A question is open: Tab goes to it · Esc interrupts";
  }

  showIn(transcript: Transcript): void {
    const hasDiff = "diff" in this.permission.input;
    transcript.space();
    for (const line of requestLines(this.permission))
      transcript.add((hasDiff && lookOfChange(line)) || "question", line);
  }

  /** Returns whether the input was for it. */
  takes(input: Input): boolean {
    const key = "key" in input ? input.key.toLowerCase() : "";
    if (key === "\t") {
      this.hasKeys = !this.hasKeys;
      return true;
    }
    const isRead = performance.now() - this.#openedAt >= readingMs;
    if (this.hasKeys && isRead && (key === "y" || key === "n")) {
      this.settle(key === "y");
      return true;
    }
    // Whoever has begun to write must not answer with a letter of that.
    if (!/\p{Cc}/u.test(key)) this.hasKeys = false;
    return false;
  }

  settle(allow: boolean): void {
    this.#over.abort();
    this.#resolve(allow);
  }

  /** The service lets go of a request at any key, and misses one that is made in its absence. */
  async offer(reporter: Reporter): Promise<void> {
    const { permission } = this;
    const { signal } = this.#over;
    const signals = [{ type: "dialog", message: `approve ${permission.title}` } as const];
    for (let waitMs = offerAgainMs.first; !signal.aborted; ) {
      const { value, wasHeld } = await reporter.ask({ signals, permission }, signal);
      if (typeof value === "boolean") return this.settle(value);
      if (requestText(permission) === null) return;
      waitMs = wasHeld ? offerAgainMs.first : Math.min(2 * waitMs, offerAgainMs.longest);
      await delay(waitMs);
    }
  }
}

function lookOfChange(line: string): Look | null {
  if (line.startsWith("    +")) return "added";
  return line.startsWith("    -") ? "removed" : null;
}
