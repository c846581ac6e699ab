import { Binding } from "../../config/gestures.js";
import { describeIssues } from "../../config/issues.js";
import type { chords } from "../../protocol/binding-key.js";
import { FlickmuxError } from "../../protocol/errors.js";
import type { Modifier } from "../../protocol/gestures.js";
import type { Outline } from "../../protocol/outlines.js";

/** Every new shape is tried against all the others, so the time grows with the square of this. */
export const maxItems = 1000;

export type Chord = (typeof chords)[number];

/** One thing that a tool does on one gesture. */
export interface Entry {
  /** What the user knows it by. */
  name: string;
  /** Samples of one shape, at any scale, or a gesture of the buttons. */
  input: Outline[] | Chord;
  held: Modifier[];
  /** Its action, once for each class of window. */
  bindings: Binding[];
}

/** Something that was not carried over, or only in part. */
export interface Left {
  name: string;
  reason: string;
}

/** What a tool's file holds, in flickmux's terms. */
export class Findings {
  readonly entries: Entry[] = [];
  readonly left: Left[] = [];
  /** Classes of windows that get the untouched button. */
  readonly excluded: string[] = [];
  readonly #file: string;
  #items = 0;

  constructor(file: string) {
    this.#file = file;
  }

  add(entry: Entry): void {
    const { error } = Binding.array().safeParse(entry.bindings);
    if (error) {
      this.leave(entry.name, `its action is not valid here: ${describeIssues(error)[0]?.text}`);
      return;
    }
    this.#count();
    this.entries.push(entry);
  }

  leave(name: string, reason: string): void {
    this.#count();
    this.left.push({ name, reason });
  }

  exclude(windowClass: string): void {
    this.#count();
    this.excluded.push(windowClass);
  }

  #count(): void {
    if (++this.#items <= maxItems) return;
    throw new FlickmuxError(
      "refused",
      `${this.#file} holds more than ${maxItems} actions, which is the limit of an import.`,
    );
  }
}

/** A command from a file may be anyone's, so it does nothing until the user has seen it. */
export function disabledCommand(command: string[]): Binding {
  return { action: "launch", command, enabled: false };
}

/** The user's name for an action as a binding's `label`, if there is one. */
export function labelled(name: string | undefined): { label?: string } {
  const line = (name ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim();
  const label = line.slice(0, 80).replace(/\p{Cs}$/u, "");
  return label ? { label } : {};
}
