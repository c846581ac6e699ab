// Usage: node dist/bench/recognition/main.js [CORPUS_DIR] [--check] [--no-rivals] [--json]

import { parseArgs } from "node:util";
import { Recognizer } from "../../bindings/recognizer.js";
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
import { measureSpeed } from "./speed.js";
import { scoreSynthetic } from "./synthetic-corpus.js";
import { makeTrials } from "./trials.js";

interface Accuracy extends OwnFigures {
  baselines: { name: string; oneSample: RecordedFigures; threeSamples: RecordedFigures }[];
}

const trialsPerPerson = 10;

function measureAccuracy(corpus: Corpus, withRivals: boolean): Accuracy {
  const rivals = withRivals ? [eightDirections, oneDollar, pennyPincher, jackknife] : [];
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

function printTable(title: string, rows: [name: string, figures: object][]): void {
  const round = (figures: object): object =>
    Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, +value.toFixed(2)]));
  console.log(title);
  console.table(Object.fromEntries(rows.map(([name, figures]) => [name, round(figures)])));
}

function printAccuracy(accuracy: Accuracy): void {
  const methods = [{ name: flickmux.name, ...accuracy }, ...accuracy.baselines];
  printTable(
    "Recorded gestures, % (baselines at 1% false accepts)",
    methods.flatMap(({ name, oneSample, threeSamples }): [string, object][] => [
      [`${name}, 1 sample`, oneSample],
      [`${name}, 3 samples`, threeSamples],
    ]),
  );
  printTable("Built-in gestures, % recognised", [[flickmux.name, accuracy.builtins]]);
  printTable("Both kinds together, % lost to the other", [[flickmux.name, accuracy.coexistence]]);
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
    printTable(
      `Speed, microseconds a stroke (${simd}, ${strokes} strokes)`,
      speed.map(({ templates, ...figures }) => [`${templates} templates`, figures]),
    );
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
