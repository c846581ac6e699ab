import { isDeepStrictEqual } from "node:util";
import type { Binding, GesturesConfig } from "../../config/gestures.js";
import type { Definition } from "../../config/shapes.js";
import { keyOf } from "../../protocol/binding-key.js";
import { limits } from "../../protocol/limits.js";
import { type Outline, strokeAlong } from "../../protocol/outlines.js";
import { pack } from "../../protocol/strokes.js";
import { sameConditions } from "../bindings.js";
import { createRecognizer } from "../recognizer.js";
import type { Entry, Left } from "./findings.js";
import { gestureName } from "./names.js";
import { Repertoire } from "./repertoire.js";
import { normalise } from "./shapes.js";

/** An entry with the key that it is bound to, such as `ctrl+circle`. */
export type Placed = Entry & { key: string };

export interface Placement {
  placed: Placed[];
  recorded: ReadonlyMap<string, Definition>;
  left: Left[];
}

/** Whether two bindings do the same, whatever they are called and whether or not they are on. */
export function sameAction(one: Binding, other: Binding): boolean {
  const essence = ({ label, enabled, target, confirmMs, class: _, ...rest }: Binding): object =>
    rest;
  return isDeepStrictEqual(essence(one), essence(other));
}

/** Finds each entry its gesture: one that its shape is already recognised as, or else a new one. */
export function place(entries: Entry[], config: GesturesConfig): Placement {
  const repertoire = new Repertoire(config);
  const left: Left[] = [];
  const keys = new Map<Entry, string>();

  /** The entry that does something else on that gesture, with the same modifiers and windows. */
  const rivalOf = ({ held, bindings }: Entry, gesture: string): Entry | undefined => {
    const key = keyOf(gesture, held);
    const clashes = (other: Binding): boolean =>
      bindings.some((binding) => sameConditions(binding, other) && !sameAction(binding, other));
    for (const [other, its] of keys) if (its === key && other.bindings.some(clashes)) return other;
    return undefined;
  };

  const gestureFor = (entry: Entry, samples: Outline[]): string | null =>
    repertoire.recognise(samples) ??
    repertoire.learn(samples, gestureName(entry, repertoire.names));

  /** The gesture on which an earlier import put the entry. It keeps that, whatever came since. */
  const formerPlace = ({ input, held, bindings }: Entry): string | undefined => {
    const candidates = typeof input === "string" ? [input] : repertoire.namesOf(input);
    const isTwin = (other: Binding): boolean =>
      bindings.some((binding) => sameConditions(binding, other) && sameAction(binding, other));
    return candidates
      .filter((gesture) => gesture !== null)
      .find((gesture) => config.bindings.get(keyOf(gesture, held))?.some(isTwin));
  };

  /** Returns why the entry has no place, if it has none. */
  const settle = (entry: Entry, former?: string): string | null => {
    const { name, input, held } = entry;
    const gesture = former ?? (typeof input === "string" ? input : gestureFor(entry, input));
    if (!gesture) return "its shape cannot be told from the other gestures";
    // A recording of its own would be no way out: drawn afresh, it is often taken for the rival.
    const rival = rivalOf(entry, gesture);
    if (rival) return `it is ${keyOf(gesture, held)} here, and so is "${rival.name}"`;
    const missed =
      typeof input === "string" ? 0 : input.length - repertoire.protect(gesture, input);
    if (missed > 0)
      left.push({ name, reason: `${missed} of its samples would not be taken for ${gesture}` });
    keys.set(entry, keyOf(gesture, held));
    return null;
  };

  const usable = entries.flatMap((entry) => withSamples(entry, left));
  for (const entry of usable) {
    const former = formerPlace(entry);
    if (former) settle(entry, former);
  }
  // An entry with no place may fit a gesture made after it. A second import would find that.
  let waiting = builtinsFirst(usable, config).filter((entry) => !keys.has(entry));
  for (;;) {
    const reasons = waiting.map((entry) => settle(entry));
    if (reasons.every(Boolean)) {
      left.push(...waiting.map(({ name }, index) => ({ name, reason: reasons[index] ?? "" })));
      break;
    }
    waiting = waiting.filter((_, index) => reasons[index]);
  }

  const placed = usable.flatMap((entry) => {
    const key = keys.get(entry);
    return key ? { ...entry, key } : [];
  });
  return { placed, recorded: repertoire.recorded, left };
}

/** The entry with its samples in our size and number, unless it has none that moves. */
function withSamples(entry: Entry, left: Left[]): Entry[] {
  const { name, input } = entry;
  if (typeof input === "string") return [entry];
  const samples = input.map(normalise).filter((sample) => sample !== null);
  if (samples.length === 0) left.push({ name, reason: "its shape is empty" });
  if (samples.length > limits.samples)
    left.push({ name, reason: `only the first ${limits.samples} of its samples are kept` });
  return samples.length > 0 ? [{ ...entry, input: samples.slice(0, limits.samples) }] : [];
}

/** Of an O and a G that both pass for a circle, the O should get it. */
function builtinsFirst(entries: Entry[], config: GesturesConfig): Entry[] {
  const builtins = createRecognizer({ ...config, gestures: new Map() });
  const likeness = (sample: Outline): number => {
    const { name, score } = builtins.recognize(pack(strokeAlong(sample)));
    return name ? score : 0;
  };
  return entries
    .map((entry) => {
      const samples = typeof entry.input === "string" ? [] : entry.input;
      return { entry, score: Math.max(0, ...samples.map(likeness)) };
    })
    .sort((one, other) => other.score - one.score)
    .map(({ entry }) => entry);
}
