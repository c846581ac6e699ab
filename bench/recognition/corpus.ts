import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Recognizer, type Stroke } from "../../bindings/recognizer.js";

export interface Drawing {
  set: string;
  subject: string;
  label: string;
  variant: string;
  /** Already sampled at 16 ms. */
  stroke: Stroke;
}

export interface Corpus {
  /** Deliberate gestures. */
  gestures: Drawing[];
  /** Curved moves from ordinary mouse use, which are no gesture. */
  scribbles: Drawing[];
  /** Straight moves near an axis from ordinary mouse use, which cannot be told from swipes. */
  straightMoves: Drawing[];
}

/** The hook replays anything shorter as a click. */
const minLengthPx = 80;

export function toPoints(stroke: Stroke): [x: number, y: number][] {
  return Array.from({ length: stroke.length / 3 }, (_, i) => [
    stroke[3 * i] as number,
    stroke[3 * i + 1] as number,
  ]);
}

export function toSteps(stroke: Stroke): [dx: number, dy: number][] {
  const points = toPoints(stroke);
  return points.slice(1).map(([x, y], i) => {
    const [fromX, fromY] = points[i] as [number, number];
    return [x - fromX, y - fromY];
  });
}

export function pathLength(stroke: Stroke): number {
  return toSteps(stroke).reduce((sum, [dx, dy]) => sum + Math.hypot(dx, dy), 0);
}

/** Reads every `*.jsonl.gz` in the folder. docs/performance.md gives the format. */
export function loadCorpus(folder: string): Corpus {
  const files = readdirSync(folder).filter((file) => file.endsWith(".jsonl.gz"));
  if (files.length === 0) throw new Error(`${folder} has no .jsonl.gz files of strokes`);
  const sampler = new Recognizer();
  const drawings = files
    .sort()
    .flatMap((file) =>
      gunzipSync(readFileSync(join(folder, file)))
        .toString()
        .trim()
        .split("\n"),
    )
    .map((line): Drawing => {
      const { points, ...tags } = JSON.parse(line) as Omit<Drawing, "stroke"> & {
        points: number[][];
      };
      return { ...tags, stroke: sampler.sample(Float64Array.from(points.flat())) };
    })
    .filter(({ stroke }) => pathLength(stroke) >= minLengthPx);
  return {
    gestures: drawings.filter(({ set }) => !set.startsWith("neg-")),
    scribbles: drawings.filter(({ variant }) => variant === "curved"),
    straightMoves: drawings.filter(({ variant }) => variant === "straight-axis"),
  };
}

/** The built-in gesture that a label stands for, if any. */
export function builtinFor(label: string): string | null {
  if (["left", "right", "up", "down"].includes(label)) return `swipe-${label}`;
  if (label.startsWith("circle")) return "circle";
  return label === "L" ? "l-shape" : null;
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
