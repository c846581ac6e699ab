import { caret } from "./bar.js";
import { edited, isCancel, type Modal, type Outcome } from "./modal.js";

/** A line that the user types in the status line, such as an action with its words. */
export class CommandLine implements Modal {
  #text: string;

  constructor(
    private readonly label: string,
    start: string,
    private readonly run: (line: string) => void,
  ) {
    this.#text = start;
  }

  get notice(): string {
    return `${this.label}: ${this.#text}${caret}`;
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
