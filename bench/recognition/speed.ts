import { Recognizer, type Stroke } from "../../bindings/recognizer.js";
import { emptyDollar, toDollarPoints } from "./baselines.js";
import { type Corpus, groupBy } from "./corpus.js";
import { seeded, shuffled } from "./random.js";
import { draw, randomCurve } from "./synthetic.js";

/** Microseconds for one call from JavaScript. */
export interface SpeedFigures {
  templates: number;
  flickmux: number;
  portable: number;
  oneDollar: number;
  timesFaster: number;
}

const templateCounts = [16, 100, 1000];
const strokesPerRound = 500;
const rounds = 15;

/** For each shape, several strokes of it. */
function shapesToDraw(corpus: Corpus | undefined): Stroke[][] {
  const random = seeded(3);
  if (!corpus) {
    return Array.from({ length: 1000 }, () => randomCurve(random)).map((curve) =>
      Array.from({ length: 5 }, () => draw(curve, random)),
    );
  }
  const shapes = groupBy(
    corpus.gestures,
    ({ set, subject, label }) => `${set} ${subject} ${label}`,
  );
  return shuffled(random, [...shapes.values()])
    .filter((drawings) => drawings.length > 1)
    .map((drawings) => drawings.map(({ stroke }) => stroke));
}

function microsecondsEach<T>(inputs: T[], recognize: (input: T) => unknown): number {
  const start = performance.now();
  for (const input of inputs) recognize(input);
  return ((performance.now() - start) * 1000) / inputs.length;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number;
}

/** Every template is a gesture of its own. The methods take turns, so that noise hits all alike. */
function race(shapes: Stroke[][], templates: number): SpeedFigures {
  const fastest = new Recognizer({ builtins: false });
  const portable = new Recognizer({ builtins: false, portable: true });
  const dollar = emptyDollar();
  const nth = (i: number, among: number): Stroke => {
    const strokes = shapes[i % among] as Stroke[];
    return strokes[Math.floor(i / among) % strokes.length] as Stroke;
  };
  for (let i = 0; i < templates; i++) {
    const sample = nth(i, shapes.length);
    fastest.add(`shape-${i}`, [sample]);
    portable.add(`shape-${i}`, [sample]);
    dollar.AddGesture(`shape-${i}`, toDollarPoints(sample));
  }
  const enrolled = Math.min(templates, shapes.length);
  const strokes = Array.from({ length: strokesPerRound }, (_, i) => nth(enrolled + i, enrolled));

  const times = Array.from({ length: rounds }, () => ({
    flickmux: microsecondsEach(strokes, (stroke) => fastest.recognize(stroke)),
    portable: microsecondsEach(strokes, (stroke) => portable.recognize(stroke)),
    oneDollar: microsecondsEach(strokes.map(toDollarPoints), (it) => dollar.Recognize(it, true)),
  }));
  const flickmux = median(times.map((round) => round.flickmux));
  const oneDollar = median(times.map((round) => round.oneDollar));
  return {
    templates,
    flickmux,
    portable: median(times.map((round) => round.portable)),
    oneDollar,
    timesFaster: oneDollar / flickmux,
  };
}

export function measureSpeed(corpus: Corpus | undefined): SpeedFigures[] {
  const shapes = shapesToDraw(corpus);
  return templateCounts.map((templates) => race(shapes, templates));
}
