// Fits the weights in native/core/fitted.h, and scores each data set with weights fitted without it.
// Usage: node dist/bench/recognition/fit/main.js CORPUS_DIR [HEADER_TO_WRITE]

import { writeFileSync } from "node:fs";
import { columns } from "../../../src/cli/output.js";
import { type Corpus, groupBy, loadCorpus } from "../corpus.js";
import { cutoff, Rate } from "../rate.js";
import { type Case, circleCases, legsCases, recordedCases, swipeCases } from "./cases.js";
import { type Example, type Model, regress, weigh } from "./regression.js";

interface Recipe {
  name: string;
  constant: string;
  cases(corpus: Corpus): Case[];
  /** What each kind of case weighs in all. Within a kind, every set weighs the same. */
  stakes: Partial<Record<Case["kind"], number>>;
  faultsOnly: boolean;
  calibrate?(model: Model, cases: Case[]): Model;
}

const recipes: Recipe[] = [
  {
    name: "Recorded",
    constant: "kRecordedModel",
    cases: recordedCases,
    stakes: { own: 1, other: 2, scribble: 4 },
    faultsOnly: false,
    calibrate: holdFalseAccepts,
  },
  {
    name: "Swipes",
    constant: "kSwipeModel",
    cases: swipeCases,
    stakes: { own: 16, drawn: 2, other: 60, scribble: 6, turned: 4, "near miss": 1 },
    faultsOnly: true,
  },
  {
    name: "L",
    constant: "kLegsModel",
    cases: legsCases,
    stakes: { own: 3, drawn: 0.4, other: 40, scribble: 8, turned: 10 },
    faultsOnly: true,
  },
  {
    name: "Circle",
    constant: "kCircleModel",
    cases: circleCases,
    stakes: { own: 1, drawn: 0.5, other: 4, scribble: 2 },
    faultsOnly: true,
  },
];

const ridge = 1e-6;

function oddsOf(model: Model, { features }: Case): number {
  return features ? weigh(model, features) : -Number.MAX_VALUE;
}

function train({ stakes, faultsOnly, calibrate }: Recipe, cases: Case[]): Model {
  const examples = [...groupBy(cases, ({ kind }) => kind).values()].flatMap((ofKind) =>
    [...groupBy(ofKind, ({ set }) => set).values()].flatMap((ofSet, _, sets) =>
      ofSet.flatMap(({ kind, features }): Example[] => {
        const weight = (stakes[kind] ?? 0) / sets.length / ofSet.length;
        const positive = kind === "own" || kind === "drawn";
        return features && weight > 0 ? [{ features, positive, weight }] : [];
      }),
    ),
  );
  const model = regress(examples, ridge, faultsOnly);
  if (!Number.isFinite(model.bias)) throw new Error("the fit diverged; is a feature NaN?");
  return calibrate?.(model, cases) ?? model;
}

/** Moves the thresholds for one sample and for several, each to the same rate of false accepts. */
function holdFalseAccepts(model: Model, cases: Case[]): Model {
  const percent = 0.5;
  const hasSiblings = 5;
  const thresholdWith = (flag: number): number => {
    const others = cases
      .filter(({ kind, features }) => kind === "other" && features?.[hasSiblings] === flag)
      .map((each) => ({ set: each.set, value: oddsOf(model, each) }));
    return cutoff(others, percent);
  };
  const [single, several] = [thresholdWith(0), thresholdWith(1)];
  const weight = (model.weights[hasSiblings] as number) + single - several;
  return { bias: model.bias - single, weights: model.weights.with(hasSiblings, weight) };
}

/** The percentage accepted of each kind of case. */
function acceptance(cases: Case[], modelFor: (each: Case) => Model): Record<string, number> {
  const kinds = [...groupBy(cases, ({ kind }) => kind)].map(([kind, ofKind]) => {
    const rate = new Rate();
    for (const each of ofKind) rate.count(each.set, oddsOf(modelFor(each), each) >= 0);
    return [kind, Number(rate.percent.toFixed(2))];
  });
  return Object.fromEntries(kinds);
}

/** Scores each fold with a model fitted on the other folds. */
function crossValidate(
  recipe: Recipe,
  cases: Case[],
  foldOf: (each: Case) => string,
): Record<string, number> {
  const without = new Map<string, Model>();
  for (const fold of new Set(cases.map(foldOf))) {
    const rest = cases.filter((each) => foldOf(each) !== fold);
    without.set(fold, train(recipe, rest));
  }
  return acceptance(cases, (each) => without.get(foldOf(each)) as Model);
}

/** Prints the acceptance of every kind of case, and returns the summary's row. */
function validate(recipe: Recipe, cases: Case[], model: Model): string[] {
  // The L strokes are cut from dollar1's rectangles, so the two are left out together.
  const sourceOf = ({ set }: Case): string => (set === "derived-L" ? "dollar1" : set);
  const personOf = (each: Case): string => `${sourceOf(each)} ${each.subject}`;
  const people = new Map([...new Set(cases.map(personOf))].map((person, i) => [person, i]));
  const byPerson = (each: Case): string => `${(people.get(personOf(each)) as number) % 3}`;
  // Ordinary mouse use and synthetic strokes have one source each, so they are split by person.
  const bySet = (each: Case): string =>
    /^(neg-|synthetic)/.test(each.set) ? byPerson(each) : sourceOf(each);
  // Nearly all of the ordinary mouse use is one person's, and without it little is left to fit.
  const moves = [
    ...groupBy(
      cases.filter(({ set }) => set.startsWith("neg-")),
      ({ kind }) => kind,
    ).values(),
  ];
  const thirds = new Map(
    moves.flatMap((all) => all.map((each, i) => [each, Math.floor((3 * i) / all.length)])),
  );
  const byStretch = (each: Case): string => `${thirds.get(each) ?? byPerson(each)}`;
  const schemes = {
    "fitted on everything": acceptance(cases, () => model),
    "mouse use in thirds": crossValidate(recipe, cases, byStretch),
    "people left out": crossValidate(recipe, cases, byPerson),
    "sets left out": crossValidate(recipe, cases, bySet),
  };
  console.log(`${recipe.constant}: % accepted`);
  console.table(schemes);
  const cells = Object.values(schemes).map(({ own, other, scribble }) =>
    [own, other, scribble].map((percent) => percent?.toFixed(2)).join(" / "),
  );
  return [recipe.name, ...cells];
}

function declare(constant: string, { bias, weights }: Model): string {
  const literal = (value: number): string => `${value.toFixed(3)}F`;
  const list = weights
    .map(literal)
    .join(", ")
    .replace(/((?:\S+ ){5}\S+) /, "$1\n     ");
  return `inline constexpr Model ${constant}{\n    ${literal(bias)},\n    {${list}}};\n`;
}

const [folder, headerPath] = process.argv.slice(2);
if (folder === undefined) {
  console.error("usage: node dist/bench/recognition/fit/main.js CORPUS_DIR [HEADER_TO_WRITE]");
  process.exit(2);
}
const corpus = loadCorpus(folder);
const summary = [
  ["Model", "Fitted on everything", "Mouse use in thirds", "People left out", "Sets left out"],
];
const declarations = recipes.map((recipe) => {
  const cases = recipe.cases(corpus);
  const model = train(recipe, cases);
  summary.push(validate(recipe, cases, model));
  return declare(recipe.constant, model);
});
console.log(`% accepted of its own gesture / other shapes / scribbles\n${columns(summary)}`);
const header = `#pragma once

// Written by bench/recognition/fit/main.ts. Run that again after changing a feature.

#include "core/evidence.h"

namespace flickmux {

// clang-format off
${declarations.join("\n")}// clang-format on

}  // namespace flickmux
`;
if (headerPath !== undefined) writeFileSync(headerPath, header);
