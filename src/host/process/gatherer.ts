import { optimiseEarly } from "../../platform/eager-compiler.js";
import { splitUnfinished } from "../../screen/sequences.js";

/** So much output with no pause in it is a flood. */
const floodChars = 16 * 1024;
const pauseMs = 2;
const portionChars = 32 * 1024;

/**
 * Passes a terminal's output on in portions that end with a whole escape sequence. A flood comes in
 * reads of 4 KiB at most, each of which would wake every process behind this, so it is gathered.
 */
export class Gatherer {
  #held = "";
  #burst = 0;
  #readAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly pass: (output: string) => void) {}

  add(data: string): void {
    const now = performance.now();
    this.#burst = data.length + (now - this.#readAt < pauseMs ? this.#burst : 0);
    this.#held += data;
    if (this.#burst >= floodChars) optimiseEarly(false);
    if (this.#burst < floodChars || this.#held.length >= portionChars) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), pauseMs);
    // The time that passing it on took is no pause.
    this.#readAt = performance.now();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [whole, rest] = splitUnfinished(this.#held);
    this.#held = rest;
    if (whole !== "") this.pass(whole);
  }
}
