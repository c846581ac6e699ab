import type { GesturesConfig } from "../config/gestures.js";
import { parseSample } from "../config/shapes.js";
import type { Points } from "../protocol/gestures.js";
import { strokeAlong } from "../protocol/outlines.js";
import { pack } from "../protocol/strokes.js";
import { createRecognizer, toSample } from "./recognizer.js";

/** Looser than in use: a shape that nearly matches now will match on a sloppy day. */
const warningMargin = 0.15;

const strokeOf = (sample: string): Float64Array => pack(strokeAlong(parseSample(sample)));

function loosened(config: GesturesConfig): GesturesConfig {
  return { ...config, strictness: Math.max(0, config.strictness - warningMargin) };
}

export interface Review {
  /** The strokes as gestures.json stores them. */
  samples: string[];
  lookAlike: string | null;
  odd: number | null;
}

/** What might be wrong with these strokes as samples of `name`, beside the `kept` ones. */
export function review(
  config: GesturesConfig,
  name: string,
  strokes: Points[],
  kept: string[],
): Review {
  const samples = strokes.map((points) => toSample(config, points));
  const odd = (oddSample(config, [...kept, ...samples]) ?? -1) - kept.length;
  return { samples, lookAlike: lookAlike(config, name, samples), odd: odd < 0 ? null : odd };
}

/** The other gesture that these samples would be confused with, if any. */
function lookAlike(config: GesturesConfig, name: string, samples: string[]): string | null {
  const others = createRecognizer(loosened(config));
  others.remove(name);
  const matches = samples.map((sample) => others.recognize(strokeOf(sample)));
  return matches.filter((match) => match.name).sort((a, b) => b.score - a.score)[0]?.name ?? null;
}

/** The index of the sample that is least like the rest, if the rest would not accept it. */
function oddSample(config: GesturesConfig, samples: string[]): number | null {
  // Of two that differ, nothing says which is the odd one.
  if (samples.length < 3) return null;
  const misfits = samples.flatMap((sample, index) => {
    const gestures = new Map([["rest", samples.toSpliced(index, 1)]]);
    const match = createRecognizer({ ...loosened(config), gestures }, false).recognize(
      strokeOf(sample),
    );
    return match.name ? [] : [{ index, score: match.score }];
  });
  return misfits.sort((a, b) => a.score - b.score)[0]?.index ?? null;
}
