// What the README and the benchmark's check claim.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { corpusFloors, shortfalls, syntheticFloors } from "../../bench/recognition/floors.js";
import { jackknife, pennyPincher } from "../../bench/recognition/rivals.js";
import { scoreSynthetic } from "../../bench/recognition/synthetic-corpus.js";
import { Instance } from "../support/instance.js";

const readme = readFileSync("README.md", "utf8");
const performance = readFileSync("docs/performance.md", "utf8");

/** The cells of the first table under a heading, without its head. */
function table(page, heading) {
  const [rows] = /^(\|.*\n)+/m.exec(page.slice(page.indexOf(`# ${heading}\n`)));
  const cells = (row) => row.split("|").slice(1, -1);
  return rows
    .trim()
    .split("\n")
    .slice(2)
    .map((row) => cells(row).map((cell) => cell.trim()));
}

/** Each method's figures with 1 sample (0) or 3 samples (1). */
function recorded(column) {
  return table(performance, "Accuracy of recorded gestures").map(([name, ...cells]) => {
    const [accuracy, accepted, falseAccepts, scribbles] = cells.map((cell) =>
      Number(cell.split("/")[column]),
    );
    return { name, accuracy, accepted, falseAccepts, scribbles };
  });
}

test("the README's figures are those of the performance page, beside the best rival", () => {
  function recognition(column) {
    const [own, ...rivals] = recorded(column);
    const [best] = rivals.toSorted((a, b) => b.accepted - a.accepted);
    return [
      `${own.accepted.toFixed(1)}%, with ${own.falseAccepts.toFixed(1)}% false accepts`,
      `${best.accepted.toFixed(1)}% for ${best.name}, with ${best.falseAccepts.toFixed(1)}%`,
    ];
  }
  const [bare, release, key, repaint, echo, tmux] = table(performance, "Latency").map(
    ([, p50, p99]) => `median ${p50} ms, p99 ${p99} ms`.replaceAll("*", ""),
  );
  expect(table(readme, "Figures").map(([, ...figures]) => figures)).toEqual([
    recognition(1),
    recognition(0),
    [key, ""],
    [release, `${bare} for a bare uiohook listener`],
    [repaint, ""],
    [echo, `${tmux} for tmux`],
  ]);
  expect(readme).toMatch(/real Hermes never ran/);
  expect(readme).toMatch(/No built-in gesture was measured with a real mouse/);
});

test.each(["oneSample", "threeSamples"])("the page claims what the floors hold: %s", (group) => {
  const [own] = recorded(group === "oneSample" ? 0 : 1);
  for (const [name, { least, most }] of Object.entries(corpusFloors[group])) {
    const slack = least === undefined ? most - own[name] : own[name] - least;
    expect(slack, name).toBeGreaterThanOrEqual(0);
    expect(slack, name).toBeLessThan(0.2);
  }
});

test("the rivals score strokes as worked out by hand", () => {
  const right = Float64Array.of(0, 0, 0, 7, 0, 1, 100, 0, 2);
  const score = (method, ...stroke) => {
    const classifier = method.create();
    classifier.add("right", [right]);
    return classifier.recognize(Float64Array.from(stroke)).score;
  };
  // Of 11 steps, 8 agree and 3 are at a right angle.
  expect(score(pennyPincher, 5, 5, 0, 85, 5, 1, 85, 35, 2)).toBeCloseTo(8);
  // Each of 31 steps costs 1 - 0.8, and both proportions have a cosine of 0.8.
  expect(score(jackknife, 0, 0, 0, 80, 60, 1)).toBeCloseTo((-31 * 0.2) / 0.64);
});

test("without the corpus, the check passes this recognizer and fails a worse one", async () => {
  expect(shortfalls(scoreSynthetic(), syntheticFloors)).toEqual([]);

  const instance = new Instance();
  instance.write(
    "stricter.mjs",
    `import { Recognizer } from "${pathToFileURL("dist/bindings/recognizer.js")}";
     const { recognize } = Recognizer.prototype;
     Recognizer.prototype.recognize = function (stroke) {
       const match = recognize.call(this, stroke);
       return { ...match, score: match.score - 0.02 };
     };`,
  );
  const args = ["--import=./stricter.mjs", resolve("dist/bench/recognition/main.js"), "--check"];
  const { exited, stderr } = instance.spawn(process.execPath, args);
  expect(await exited).toBe(1);
  expect(stderr.items.join("\n")).toMatch(/synthetic strokes: threeSamples\.accepted is .* least/);
}, 120_000);
