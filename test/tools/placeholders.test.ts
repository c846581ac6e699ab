import fc from "fast-check";
import { expect, test } from "vitest";
import { fillCommand, requireBatchSafe, templateProblems } from "../../src/tools/placeholders.js";

const schema = { type: "object", properties: { x: {}, maybe: {} }, required: ["x"] } as const;
/** `_` stands for a space inside a word. */
const wordsOf = (line) => line.split(" ").map((word) => word.replaceAll("_", " "));
const problemsOf = (line) => templateProblems(wordsOf(line), schema).map(([, cause]) => cause);

test.each([
  "sh -c echo_{x}",
  "/bin/bash -euo pipefail -c echo_{x}",
  "bash -c -- {x}",
  "sh {x}",
  "env A=1 timeout 5 sh -lc echo_{x}",
  "env -S {x}",
  "sudo -u bob {x}",
  "docker exec box sh -c {x}",
  "python3.12 -c print({x})",
  "node --eval={x}",
  "perl -e 1 -e {x}",
  "awk -F , /{x}/",
  "npx -y {x}",
  "uv run python -c {x}",
  "ssh host ls {x}",
  "C:\\Windows\\CMD.EXE /c type {x}",
  "pwsh -Command Get-Item {x}",
])("an argument is not handed to what would run it: %s", (line) => {
  expect(problemsOf(line)).toEqual([expect.stringContaining("would run {x}")]);
});

test.each([
  'sh -c wc_"$1" sh {x}',
  "python3 -u tool.py -c {x}",
  "node tool.js -p {x}",
  "node -e code {x}",
  "grep -r node {x}",
  "env NAME={x} make",
  "timeout 5 wc {x}",
  "npx prettier {x}",
  "pwsh -File a.ps1 {x}",
  "{manifestDir}/tool --limit={maybe} -n{x} {maybe}",
  "awk {{print}} {x}",
  "sh -c echo_$" + "{HOME}",
])("it is allowed as data: %s", (line) => expect(problemsOf(line)).toEqual([]));

test.each([
  ["{x} a", "cannot choose the program"],
  ["./bin/{x}", "cannot choose the program"],
  ["ls --{x}", "cannot choose an option"],
  ["ls --color{x}=a", "cannot choose an option"],
  ["ls {maybee}", 'did you mean "maybe"'],
  ["grep -e {maybe} {x}", "the next word would take its place"],
])("%s is refused", (line, why) => expect(problemsOf(line).join()).toContain(why));

test("whatever an argument holds, it is one word as it was given, or it is refused", () => {
  const piece = fc.constantFrom(..."- ~ / {x} {manifestDir} $& \0 \n \" ' ; a 好".split(" "), " ");
  fc.assert(
    fc.property(fc.string({ unit: piece }), (x) => {
      const fill = () => fillCommand(["ls", "--a={x}", "--b={maybe}", "{x}"], "/here", { x });
      if (/^-|\0/.test(x)) expect(fill).toThrow('The argument "x" cannot');
      else expect(fill()).toEqual(["ls", `--a=${x}`, x]);
    }),
  );
  expect(fillCommand(["a", "{x}"], "", { x: ["b", "c"] })).toEqual(["a", '["b","c"]']);
  expect(fillCommand(["a", "--n={x}"], "", { x: -5 })).toEqual(["a", "--n=-5"]);
  expect(() => fillCommand(["a", "-n{x}", "b"], "", { x: "" })).toThrow("cannot be empty");
  expect(() => fillCommand(["a", "{y}{x}"], "", { y: "", x: "-f" })).toThrow("an option");
});

test("a batch file gets nothing that cmd.exe would read", () => {
  for (const x of ["a & b", "%PATH%", 'a"b', "a\nb"])
    expect(() => requireBatchSafe(["tool.cmd", "{x}"], { x })).toThrow("batch file");
  requireBatchSafe(["tool.cmd", "{x}"], { x: "C:\\My files\\a.txt", onStdin: "a & b" });
});
