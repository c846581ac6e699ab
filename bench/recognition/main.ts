// Usage: node dist/bench/recognition/main.js [CORPUS_DIR] [--check] [--no-rivals] [--json]

import { parseArgs } from "node:util";
import { Recognizer } from "../../bindings/recognizer.js";
import { columns } from "../../src/cli/output.js";
import {
  flickmux,
  type OwnFigures,
  type RecordedFigures,
  scoreOwn,
  scoreRecorded,
} from "./accuracy.js";
import { eightDirections, oneDollar } from "./baselines.js";
import { type Corpus, loadCorpus } from "./corpus.js";
import { corpusFloors, shortfalls, syntheticFloors } from "./floors.js";
import { jackknife, pennyPincher } from "./rivals.js";
import { measureSpeed, type SpeedFigures } from "./speed.js";
import { scoreSynthetic } from "./synthetic-corpus.js";
import { makeTrials } from "./trials.js";

interface Accuracy extends OwnFigures {
  baselines: { name: string; oneSample: RecordedFigures; threeSamples: RecordedFigures }[];
}

const trialsPerPerson = 10;

function measureAccuracy(corpus: Corpus, withRivals: boolean): Accuracy {
  const rivals = withRivals ? [pennyPincher, jackknife, eightDirections, oneDollar] : [];
  const one = makeTrials(corpus, 1, trialsPerPerson);
  const three = makeTrials(corpus, 3, trialsPerPerson);
  return {
    ...scoreOwn(corpus, one, three),
    baselines: rivals.map((method) => ({
      name: method.name,
      oneSample: scoreRecorded(method, one),
      threeSamples: scoreRecorded(method, three),
    })),
  };
}

function printTable(title: string, rows: string[][]): void {
  console.log(`${title}\n${columns(rows)}\n`);
}

function printSpeed(title: string, speed: SpeedFigures[]): void {
  printTable(title, [
    ["Templates", "flickmux", "portable", "one-dollar", "times faster"],
    ...speed.map(({ templates, ...one }) => [
      `${templates}`,
      ...[one.flickmux, one.portable, one.oneDollar, one.timesFaster].map((it) => it.toFixed(1)),
    ]),
  ]);
}

function printAccuracy(accuracy: Accuracy): void {
  const methods = [{ name: flickmux.name, ...accuracy }, ...accuracy.baselines];
  printTable("Recorded gestures, % with 1 sample / 3 samples (rivals at 1% false accepts)", [
    ["Method", "Accuracy", "Accepted", "False accepts", "Scribbles accepted"],
    ...methods.map(({ name, oneSample, threeSamples }) => [
      name,
      ...(["accuracy", "accepted", "falseAccepts", "scribbles"] as const).map(
        (key) => `${oneSample[key].toFixed(2)} / ${threeSamples[key].toFixed(2)}`,
      ),
    ]),
  ]);
  const { builtins, coexistence } = accuracy;
  const percents = {
    "Swipes recognised": builtins.swipes,
    "Circles recognised": builtins.circle,
    "L recognised": builtins.lShape,
    "Other shapes that fire a built-in": builtins.otherShapes,
    "Scribbles that fire a built-in": builtins.scribbles,
    "Straight mouse moves near an axis that count as swipes": builtins.straightMoves,
    "Recorded gestures lost to the built-ins": coexistence.recordedLost,
    "Built-ins lost to recorded gestures": coexistence.builtinsLost,
  };
  printTable("Built-in gestures", [
    ["Strokes", "%"],
    ...Object.entries(percents).map(([label, percent]) => [label, percent.toFixed(2)]),
  ]);
}

function check(accuracy: Accuracy | "skipped"): void {
  const failures = [
    ...shortfalls(scoreSynthetic(), syntheticFloors).map((line) => `synthetic strokes: ${line}`),
    ...(accuracy === "skipped" ? [] : shortfalls(accuracy, corpusFloors)),
  ];
  if (failures.length > 0) throw new Error(`accuracy fell:\n  ${failures.join("\n  ")}`);
  console.error(
    accuracy === "skipped"
      ? "The floors hold on synthetic strokes. Those on real strokes were NOT checked: give the corpus folder."
      : "The floors hold on the corpus and on synthetic strokes.",
  );
}

function main(): void {
  const { values, positionals } = parseArgs({
    options: {
      check: { type: "boolean" },
      json: { type: "boolean" },
      "no-rivals": { type: "boolean" },
    },
    allowPositionals: true,
  });
  const [folder] = positionals;
  const corpus = folder === undefined ? undefined : loadCorpus(folder);
  const { simd } = new Recognizer();
  const strokes = corpus ? "corpus" : "synthetic";
  const speed = measureSpeed(corpus);
  const accuracy = corpus ? measureAccuracy(corpus, !values["no-rivals"]) : "skipped";

  if (values.json) {
    console.log(JSON.stringify({ simd, strokes, speed, accuracy }, null, 2));
  } else {
    printSpeed(`Speed, microseconds a stroke (${simd}, ${strokes} strokes)`, speed);
    if (accuracy === "skipped")
      console.log("Accuracy on real strokes was skipped: no corpus folder was given.");
    else printAccuracy(accuracy);
  }

  if (values.check) check(accuracy);
}

try {
  main();
} catch (error) {
  console.error(`recognition benchmark: ${(error as Error).message}`);
  process.exitCode = 1;
}
