import type { TerminalSize } from "../../client/index.js";
import { wrap } from "../../screen/wrap.js";
import { agentPen, type Bar, barOf, boldPen, type Part, windowOn } from "./bar.js";
import type { Desk } from "./desk.js";
import { isCancel, isDown, isUp, type Modal, type Outcome } from "./modal.js";

export interface Choice {
  label: string;
  /** It chooses at once. */
  key?: string | undefined;
  /** It is offered only while all of the question's text is in view. */
  needsReading?: boolean;
  run?(): unknown;
}

export interface Question {
  title: string;
  /** Paragraphs, which are wrapped. */
  text?: string[];
  choices: Choice[];
  selected?: number;
}

export const numbered = (choices: Choice[]): Choice[] =>
  choices.map((choice, at) => ({ ...choice, key: at < 9 ? `${at + 1}` : undefined }));

/** A question with a list of answers. Other keys do nothing, as they may be meant for an agent. */
export class Picker implements Modal {
  readonly notice = "↑ ↓ Enter or a click chooses · Esc closes";
  #selected: number;
  #isWhole = false;

  constructor(
    private readonly desk: Desk,
    private readonly question: Question,
  ) {
    this.#selected = question.selected ?? 0;
  }

  bars({ cols, rows }: TerminalSize): Bar[] {
    const { title, text = [], choices } = this.question;
    const lines = text.flatMap((paragraph) => wrap(paragraph, cols - 2));
    const room = Math.max(0, rows - 1 - choices.length);
    this.#isWhole = lines.length <= room && cols > 3;
    const cut = "… Make the window larger to read the rest.";
    const shown = this.#isWhole ? lines : [...lines.slice(0, room - 1), cut].slice(0, room);
    const answers = choices.map(({ label, key = " " }, choice): Part[] => {
      const isSelected = choice === this.#selected;
      const look = { target: { choice }, ...(isSelected && { pen: agentPen(0) }) };
      return [{ text: ` ${isSelected ? "›" : " "} ${key} ${label}`, ...look }];
    });
    return [
      [{ text: ` ${title}`, pen: boldPen }],
      ...shown.map((line) => [{ text: ` ${line}` }]),
      ...windowOn(answers, this.#selected, Math.max(1, rows - 1)),
    ]
      .slice(-rows)
      .map((parts) => barOf(parts, cols));
  }

  press(key: string): Outcome {
    const { choices } = this.question;
    if (isCancel(key)) return "ends";
    if (isUp(key) || isDown(key))
      this.#selected = (this.#selected + (isUp(key) ? choices.length - 1 : 1)) % choices.length;
    return this.choose(key === "\r" ? this.#selected : choices.findIndex((one) => one.key === key));
  }

  choose(index: number): Outcome {
    const choice = this.question.choices[index];
    if (!choice || (choice.needsReading && !this.#isWhole)) return "stays";
    // Not at once: it may open the next question, and this one has yet to close.
    this.desk.begin(Promise.resolve().then(choice.run));
    return "ends";
  }
}
