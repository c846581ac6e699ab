import { edited, isCancel, type Modal, type Outcome } from "./modal.js";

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

  press(key: string): Outcome {
    if (key === "\r" && this.#text.trim() !== "") this.run(this.#text.trim());
    return key === "\r" || isCancel(key) ? "ends" : this.paste(key);
  }

  paste(text: string): Outcome {
    this.#text = edited(this.#text, text);
    return "stays";
  }
}
