import { Recognizer } from "../../bindings/recognizer.js";
import { seeded } from "./random.js";
import { builtinCurves, draw } from "./synthetic.js";

const strokesPerGesture = 100;
const rounds = 30;

/** Microseconds for one call of `recognize` from JavaScript, with the built-in gestures. */
export function measureRecognition(): { p50: number; p99: number } {
  const random = seeded(1);
  const recognizer = new Recognizer();
  const strokes = Array.from({ length: strokesPerGesture }).flatMap(() =>
    Object.values(builtinCurves).map((curve) => draw(curve, random)),
  );
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const stroke of strokes) {
      const start = performance.now();
      recognizer.recognize(stroke);
      times.push((performance.now() - start) * 1000);
    }
  }
  // The first half warms up the JIT.
  const sorted = Float64Array.from(times.slice(times.length / 2)).sort();
  const percentile = (share: number): number => sorted[Math.floor(sorted.length * share)] as number;
  return { p50: percentile(0.5), p99: percentile(0.99) };
}
