import type { Modal } from "./modal.js";

/** A line on which any action can be typed, with the words that it takes. */
export class CommandLine implements Modal {
  #text: string;

  constructor(
    start: string,
    private readonly run: (line: string) => void,
  ) {
    this.#text = start;
  }

  get notice(): string {
    return `action: ${this.#text}▏`;
  }

  press(key: string): boolean {
    if (key === "\r" && this.#text.trim() !== "") this.run(this.#text.trim());
    if (key === "\r" || key === "\x1b" || key === "\x03") return false;
    if (key === "\x7f" || key === "\b") this.#text = this.#text.replace(/.$/u, "");
    else if (key >= " ") this.#text += Buffer.from(key, "latin1").toString();
    return true;
  }
}
