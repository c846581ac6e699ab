import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { allowedImports } from "../../scripts/allowed-imports.mjs";
import { importRules } from "../../scripts/import-rules.mjs";
import { scratchFolder } from "../support/instance.js";

/** Runs the linter, as it is set up, on files given as lists of lines. Returns the lines it refuses. */
function refused(rule, files: Record<string, string[]>) {
  const root = scratchFolder();
  for (const file of ["biome.json", "scripts/import-rules.json", ".gitignore"])
    cpSync(file, join(root, file));
  for (const [file, lines] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), lines.join("\n"));
  }
  const args = ["lint", "--reporter=github", "--max-diagnostics=none", "."];
  const { stdout } = spawnSync(resolve("node_modules/.bin/biome"), args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  const errors = stdout.matchAll(
    new RegExp(`^::error title=\\S+/${rule},file=(.*?),line=(\\d+)`, "gm"),
  );
  return [...errors]
    .map(([, path, line]) => [relative(root, path), line])
    .map(([file, line]) => `${file}: ${files[file][Number(line) - 1]}`)
    .sort();
}

const listed = (files) =>
  Object.entries<string[]>(files)
    .flatMap(([file, lines]) => lines.map((line) => `${file}: ${line}`))
    .sort();

test("imports that point the wrong way are refused, however they are written", () => {
  const files = {
    "src/agents/turns/a.ts": ['import type { T } from "../../tasks/tasks.js";'],
    "src/host/a.ts": [
      'import "../store/history.js";',
      'import "../agents/kinds/profiles.js";',
      'import "./process/pty.js";',
    ],
    "src/service/a.ts": [
      'await import("../host/process/pty.js");',
      'import "../../bindings/recognizer.js";',
    ],
    "src/frontends/terminal/a.ts": ['export * from "../../transport/publisher.js";'],
    "src/cli/commands/a.ts": ['import "../../gestures/library.js";', 'import "zeromq";'],
  };
  expect(refused("noRestrictedImports", files)).toEqual(listed(files));
});

test("a folder with no row may import nothing", () => {
  const files = {
    "src/new/a.ts": ['import "../protocol/limits.js";', 'import "zod";', 'import "node:fs";'],
    "src/frontends/new/a.ts": ['import "../../client/index.js";'],
  };
  expect(refused("noRestrictedImports", files)).toEqual(listed(files));
});

test("a cycle is refused, also one of types alone", () => {
  const files = {
    "src/tasks/a.ts": ['import type { B } from "./b.js"; export type A = B[];'],
    "src/tasks/b.ts": ['import type { A } from "./a.js"; export type B = { a: A };'],
  };
  expect(refused("noImportCycles", files)).toEqual(listed(files));
});

test("a row cannot name a folder below it", () => {
  expect(() => importRules({ low: "high", high: "low" })).toThrow("low may not import high");
});

test("at every depth, a folder may import just the folders in its row", () => {
  const folders = Object.keys(allowedImports);
  const [files, forbidden] = [{}, {}];
  for (const folder of folders) {
    const row = [folder, ...allowedImports[folder].split("|")[0].split(/\s+/)];
    for (const file of ["a.ts", "x/a.ts", "x/y/a.ts"].map((name) => join("src", folder, name))) {
      const importOf = (target) =>
        `import "${relative(dirname(file), join("src", target, "b.js")).replace(/^(?!\.)/, "./")}";`;
      files[file] = [...folders.map(importOf), 'import "node:fs/promises";'];
      forbidden[file] = folders.filter((target) => !row.includes(target)).map(importOf);
    }
  }
  expect(refused("noRestrictedImports", files)).toEqual(listed(forbidden));
});
