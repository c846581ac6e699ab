import type { Stroke } from "../../bindings/recognizer.js";
import { type Corpus, type Drawing, groupBy } from "./corpus.js";
import { seeded, shuffled } from "./random.js";

export interface TrialShape {
  /** A valid gesture name that is no built-in's. */
  name: string;
  label: string;
  samples: Stroke[];
  tests: Stroke[];
}

/** One person's shapes, split at random into a half that is recorded and a half that is not. */
export interface Trial {
  set: string;
  subject: string;
  enrolled: TrialShape[];
  others: TrialShape[];
  scribbles: Stroke[];
}

const poolSize = 5;
const testsPerShape = 10;
const leastShapes = 6;
const scribblesPerTrial = 100;

/** Where a set has sessions, samples come from the first and tests from the others. */
const enrolmentVariants: Readonly<Record<string, string>> = {
  sign: "sessionA",
  "machete-mouse": "training",
};

function personOf({ set, subject, variant }: Drawing): string {
  return `${set} ${subject} ${set === "dollar1" ? variant : ""}`;
}

/** Each shape's `samples` is its whole pool. */
function shapesOf(drawings: Drawing[], enrolmentVariant: string | undefined): TrialShape[] {
  return [...groupBy(drawings, ({ label }) => label)]
    .map(([label, all], index): TrialShape => {
      const first = all.filter(({ variant }) => variant === (enrolmentVariant ?? variant));
      const rest = enrolmentVariant
        ? all.filter(({ variant }) => variant !== enrolmentVariant)
        : all.slice(poolSize);
      return {
        name: `shape-${index}`,
        label,
        samples: first.slice(0, poolSize).map(({ stroke }) => stroke),
        tests: rest.slice(0, testsPerShape).map(({ stroke }) => stroke),
      };
    })
    .filter(({ samples, tests }) => samples.length === poolSize && tests.length > 0);
}

export function makeTrials(corpus: Corpus, samples: number, rounds: number, seed = 0): Trial[] {
  const random = seeded(seed * 100 + samples);
  return [...groupBy(corpus.gestures, personOf).values()].flatMap((drawings) => {
    const { set, subject } = drawings[0] as Drawing;
    const pools = shapesOf(drawings, enrolmentVariants[set]);
    if (pools.length < leastShapes) return [];
    return Array.from({ length: rounds }, (): Trial => {
      const shapes = shuffled(random, pools).map((shape) => ({
        ...shape,
        samples: shuffled(random, shape.samples).slice(0, samples),
      }));
      const half = Math.floor(shapes.length / 2);
      const scribbles = shuffled(random, corpus.scribbles).slice(0, scribblesPerTrial);
      return {
        set,
        subject,
        enrolled: shapes.slice(0, half),
        others: shapes.slice(half),
        scribbles: scribbles.map(({ stroke }) => stroke),
      };
    });
  });
}
