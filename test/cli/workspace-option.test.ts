import { expect, test } from "vitest";
import { commands } from "../../src/cli/commands.js";
import { Program } from "../../src/cli/program.js";
import { takeLater, takeLeading } from "../../src/cli/workspace-option.js";
import { projectName } from "../../src/frontends/panel/page/overview/project-name.js";
import { typedFolder } from "../../src/platform/paths.js";

test.each([
  ["-w box:app", "box:app", ""],
  ["--workspace=a --workspace b status", "b", "status"],
  ["-w a ask one hi -w b --json", "b", "ask one hi --json"],
  ["agents -w a new one --worktree", "a", "agents new one --worktree"],
  ["history --workspace=a search word", "a", "history search word"],
  ["send one --keys up down -w a", "a", "send one --keys up down"],
  ["status -w", "", "status"],
  ["agents new one --prompt -w --name x", undefined, "agents new one --prompt -w --name x"],
  ["ask one -- -w", undefined, "ask one -- -w"],
  ["ask one -why", undefined, "ask one -why"],
  ["bind circle run grep -w word", undefined, "bind circle run grep -w word"],
  ["-w a bind circle run npm --workspace b", "a", "bind circle run npm --workspace b"],
])("`%s` is for %s, and leaves `%s`", async (line, expected, left) => {
  const leading = takeLeading(line.split(" "));
  const program = await new Program(commands).load(leading.rest[0]);
  const { folder = leading.folder, rest } = takeLater(program, leading.rest);
  expect([folder, rest.join(" ")]).toEqual([expected, left]);
});

test.each([
  ["box:~/app", "/here", "box:~/app"],
  ["./box:app", "/here", "/here/box:app"],
  ["../api", "box:/srv/app", "box:/srv/app/../api"],
  ["/srv/api", "box:/srv/app", "/srv/api"],
  ["~/api", "box:/srv/app", "~/api"],
])("the folder %s, typed in %s, is %s", (given, from, expected) => {
  expect(typedFolder(given, from)).toBe(expected);
});

test("a project is told only from the others of its machine", () => {
  const all = ["/srv/app", "box:/srv/app", "big:/one/app", "big:/two/app"];
  expect(all.map((one) => projectName(one, all))).toEqual([
    "app",
    "box:app",
    "big:one/app",
    "big:two/app",
  ]);
});
