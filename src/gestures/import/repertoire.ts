import type { GesturesConfig } from "../../config/gestures.js";
import {
  builtinDirections,
  type Definition,
  formatSample,
  outlinesOf,
} from "../../config/shapes.js";
import { chords } from "../../protocol/binding-key.js";
import { builtinOutlines, type Outline, strokeAlong } from "../../protocol/outlines.js";
import { pack } from "../../protocol/strokes.js";
import { createRecognizer } from "../recognizer.js";
import { directionsOf } from "./shapes.js";

const strokeOf = (outline: Outline): Float64Array => pack(strokeAlong(outline));

/** The gestures that can be drawn, as an import adds to them. No addition takes another's strokes. */
export class Repertoire {
  /** The new recordings. Directions need no definition: binding them is enough. */
  readonly recorded = new Map<string, Definition>();
  readonly names: Set<string>;
  readonly #recognizer: ReturnType<typeof createRecognizer>;
  /** Strokes that must go on being recognised as they are now. */
  readonly #witnesses: { stroke: Float64Array; name: string }[] = [];

  constructor(config: GesturesConfig) {
    this.#recognizer = createRecognizer(config);
    this.names = new Set([...builtinOutlines.keys(), ...chords, ...config.gestures.keys()]);
    for (const [name, outline] of builtinOutlines) this.protect(name, [outline]);
    for (const [name, definition] of config.gestures) this.protect(name, outlinesOf(definition));
  }

  /** The gesture that at least half of the samples are recognised as. */
  recognise(samples: Outline[]): string | null {
    return commonest(this.namesOf(samples));
  }

  namesOf(samples: Outline[]): (string | null)[] {
    return samples.map((sample) => this.#nameOf(strokeOf(sample)));
  }

  /** Keeps those of the outlines that are recognised as `name` that way, and counts them. */
  protect(name: string, outlines: Outline[]): number {
    const strokes = outlines.map(strokeOf).filter((stroke) => this.#nameOf(stroke) === name);
    this.#witnesses.push(...strokes.map((stroke) => ({ stroke, name })));
    return strokes.length;
  }

  /** Makes the samples a gesture: plain directions if they are, or else a recording called `name`. */
  learn(samples: Outline[], name: string): string | null {
    const directions = commonest(samples.map(directionsOf));
    if (directions && !builtinDirections.has(directions) && !this.names.has(directions)) {
      this.#recognizer.addDirections(directions, directions);
      if (this.#keep(directions, samples)) return directions;
    }
    const unclaimed = samples.filter((sample) => !this.#nameOf(strokeOf(sample)));
    if (unclaimed.length === 0) return null;
    this.#recognizer.add(name, unclaimed.map(strokeOf));
    if (!this.#keep(name, samples)) return null;
    this.recorded.set(name, unclaimed.map(strokeAlong).map(formatSample));
    return name;
  }

  /** Takes the gesture just added out again, unless it works and so do all the others. */
  #keep(added: string, samples: Outline[]): boolean {
    const works =
      this.recognise(samples) === added &&
      this.#witnesses.every(({ stroke, name }) => this.#nameOf(stroke) === name);
    if (works) this.names.add(added);
    else this.#recognizer.remove(added);
    return works;
  }

  #nameOf(stroke: Float64Array): string | null {
    return this.#recognizer.recognize(stroke).name;
  }
}

function commonest(names: (string | null)[]): string | null {
  const votes = (name: string): number => names.filter((other) => other === name).length;
  return names.find((name) => name && 2 * votes(name) >= names.length) ?? null;
}
