import { execFileSync } from "node:child_process";
import { spawn } from "node-pty";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { candidates } from "../../src/cli/candidates.js";
import { setCommandApart } from "../../src/cli/command-words.js";
import { commands } from "../../src/cli/commands.js";
import { examples, firstSteps } from "../../src/cli/examples.js";
import { Program } from "../../src/cli/program.js";
import { bindingKeyProblem } from "../../src/config/gestures.js";
import { Feed } from "../support/feed.js";
import { cliPath, Instance } from "../support/instance.js";
import { standIn } from "../support/stand-in.js";

const lines = [...firstSteps, ...Object.values(examples).flat()].filter(
  (line) => !/^flickmux( +#| help)/.test(line),
);

test.each(lines)("the example `%s` is accepted", async (line) => {
  const words = line.replace(/^.*?flickmux /, "").replace(/ [<>#] .*/, "");
  const args = `${execFileSync("xargs", ["-n1", "printf", "%s\\n"], { input: words })}`.split("\n");
  const program = await new Program(commands).load(args[0]);
  let ran = 0;
  const disarm = (command) => {
    command.exitOverride().action(() => ran++);
    command.commands.forEach(disarm);
  };
  program.commands.forEach(disarm);
  await program.parseAsync(setCommandApart(program, args.slice(0, -1)), { from: "user" });
  expect(ran).toBe(1);
});

test("each example binds a gesture that can be bound", () => {
  const keys = examples.bind.map((line) => line.split(" ")[2]);
  expect(keys.filter((key) => bindingKeyProblem(key, []))).toEqual([]);
});

test("help lists each command once, in a group of a readable size", async () => {
  const { stdout } = await new Instance().cli(["--help"]);
  const sections = stdout.split("\n\n").map((text) => ({
    heading: text.split("\n")[0],
    names: text.match(/(?<=^ {2})[a-z]+/gm) ?? [],
  }));
  const groups = sections.filter(({ heading, names }) => heading !== "Examples:" && names[0]);
  const shown = Object.keys(commands).filter((name) => commands[name].heading);
  expect(groups.flatMap(({ names }) => names)).toEqual([...shown, "help"]);
  expect(groups.map(({ heading }) => heading)).not.toContain("Commands:");
  expect(groups.filter(({ names }) => names.length > 10)).toEqual([]);
});

test("a command with no heading runs, but is neither listed nor completed", async () => {
  const action = vi.fn();
  const define = (command) => command.action(action);
  const inner = { summary: "", heading: null, load: async () => ({ define }) };
  const program = await new Program({ ...commands, inner }).load("inner");
  expect(program.helpInformation()).not.toContain("inner");
  expect(await candidates(program, ["inn"])).toEqual([]);
  await program.parseAsync(["inner"], { from: "user" });
  expect(action).toHaveBeenCalledOnce();
});

test.each([
  [["status", "--bogus"], "unknown option '--bogus'"],
  [["agents", "close"], "missing required argument"],
])("with --json, the mistake in %j is JSON too", async (words, cause) => {
  expect(await new Instance().json(words)).toEqual({
    error: { code: "invalid_payload", message: expect.stringContaining(cause) },
  });
});

test("help ends with examples", async () => {
  const instance = new Instance();
  expect((await instance.cli(["--help"])).stdout).toContain(firstSteps[1]);
  expect((await instance.cli(["help", "bind"])).stdout).toContain(examples.bind[0]);
});

test.each([
  [["sw"], ["switch"]],
  [
    ["autostart", ""],
    ["enable", "disable", "status", "help"],
  ],
  [["history", "search", "x", "--a"], ["--all"]],
  [["bind", "--class", "x", "circle", "agent.nex"], ["agent.next"]],
  [
    ["bind", "--focus", ""],
    ["window", "input"],
  ],
  [["record", "x", "--action", "und"], ["undo"]],
  [
    ["bind", "circle", "window", "m"],
    ["minimise", "maximise"],
  ],
  [["record", "x", "--action", "window", "c"], ["close"]],
  [["bind", "circle", "la"], ["launch"]],
  [["bind", "--target", "d"], ["drawn"]],
  [["restore", ""], []],
  [["nonsense", ""], []],
])("%j completes to %j", async (words, expected) => {
  expect((await candidates(new Program(commands), words)).map(({ word }) => word)).toEqual(
    expected,
  );
});

describe.each([
  ["bash", ["--norc"], "source <(flickmux completions bash)"],
  ["zsh", ["-f"], "autoload compinit; compinit -u; source <(flickmux completions zsh)"],
  ["fish", ["--no-config"], "flickmux completions fish | source"],
])("in %s", (shell, args, setUp) => {
  test("Tab completes a command, an agent, a gesture and a file", async () => {
    const instance = new Instance();
    // It completes through the real command, and prints any other line that it is given.
    const real = `[ "$1" = completions ] && exec "${process.execPath}" "${cliPath}" "$@"`;
    standIn(instance.file("bin"), "flickmux", `${real}\necho "got<$*>"`);
    instance.write("strokes.jsonl", "");
    const env = { ...instance.env, PATH: `${instance.file("bin")}:/usr/bin:/bin` };
    const pty = spawn(shell, args, { env, cwd: instance.home, name: "xterm" });
    const exited = new Promise((resolve) => pty.onExit(resolve));
    onTestFinished(async () => {
      pty.kill("SIGKILL");
      await exited;
    });
    const output = new Feed<string>();
    pty.onData(output.push);

    const results = () => [...output.items.join("").matchAll(/got<(.*)>/g)].map(([, it]) => it);
    const typed = ["ready", "swi\tth\t", "draw l-\t", "recognize str\t"];
    pty.write(`${setUp}\r`);
    for (const [index, keys] of typed.entries()) {
      pty.write(`flickmux ${keys}\r`);
      await output.until(() => results().length > index);
    }
    expect(results()).toEqual(["ready", "switch three", "draw l-shape", "recognize strokes.jsonl"]);
  });
});

test("instances complete in their own project, and a Tab opens no other", async () => {
  const instance = new Instance();
  const { client } = await instance.serve();
  await client.request("agent.new", { definition: "two" });
  const words = ["completions", "bash", "--suggest", "--", "agents", "close", "tw"];
  expect((await instance.cli(words)).stdout).toBe("two\ttwo\ntwo-2\ttwo 2");
  expect((await instance.cli(words, { cwd: "/usr" })).stdout).toBe("two\ttwo");
  expect((await client.request("workspace.list", {})).workspaces).toHaveLength(1);
});
