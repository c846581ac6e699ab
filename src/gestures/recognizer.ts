import { Recognizer } from "../../bindings/recognizer.js";
import type { GesturesConfig } from "../config/gestures.js";
import { formatSample, isBuiltin, outlinesOf } from "../config/shapes.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { Match, Points, Verdict } from "../protocol/gestures.js";
import type { StrokeTrial } from "../protocol/library.js";
import { strokeAlong } from "../protocol/outlines.js";
import { pack, pathLength, unpack } from "../protocol/strokes.js";

/** The recognizer that a configuration describes. */
export function createRecognizer(config: GesturesConfig, builtins = true): Recognizer {
  const recognizer = new Recognizer({ ...config, builtins });
  for (const [name, definition] of config.gestures) {
    if (typeof definition === "string") {
      recognizer.addDirections(name, definition);
      continue;
    }
    const strokes = outlinesOf(definition).map((outline) => pack(strokeAlong(outline)));
    if (builtins && isBuiltin(name, definition)) recognizer.teach(name, strokes);
    else recognizer.add(name, strokes);
  }
  return recognizer;
}

/** The points that the hook would keep. It refuses a malformed stroke with `invalid_stroke`. */
export function sample(recognizer: Recognizer, points: Points): Points {
  try {
    return unpack(recognizer.sample(pack(points)));
  } catch (error) {
    throw new FlickmuxError("invalid_stroke", toFailure(error).message);
  }
}

/** What the hook would make of a stroke. */
export function judge(
  recognizer: Recognizer,
  minLengthPx: number,
  points: Points,
): Match & { verdict: Verdict } {
  if (pathLength(sample(recognizer, points)) < minLengthPx) {
    return { name: null, nearest: null, score: 0, verdict: "too-short" };
  }
  const match = recognizer.recognize(pack(points));
  return { ...match, verdict: match.name ? "recognized" : "no-match" };
}

/** What the hook would make of a stroke, and why. */
export function tryStroke(
  recognizer: Recognizer,
  minLengthPx: number,
  points: Points,
): StrokeTrial {
  const { verdict } = judge(recognizer, minLengthPx, points);
  const { candidates, threshold } = recognizer.explain(pack(points));
  return { points: sample(recognizer, points), verdict, candidates, threshold, minLengthPx };
}

/** A stroke in the form that gestures.json stores. */
export function toSample(config: GesturesConfig, points: Points): string {
  const sampled = sample(new Recognizer({ ...config, builtins: false }), points);
  const length = pathLength(sampled);
  if (length >= config.minLengthPx) return formatSample(sampled);
  throw new FlickmuxError(
    "invalid_stroke",
    `The stroke is ${Math.round(length)} px long, and a gesture needs ${config.minLengthPx}.`,
  );
}
