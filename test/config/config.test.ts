import { symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { seeded } from "../../bench/recognition/random.js";
import { loadAgentsFile, parseAgentsFile } from "../../src/config/agents.js";
import { loadGestures } from "../../src/config/gestures.js";
import { goesUpAndDown, parseSample } from "../../src/config/shapes.js";
import { createRecognizer } from "../../src/gestures/recognizer.js";
import { strokeAlong } from "../../src/protocol/outlines.js";
import { pack } from "../../src/protocol/strokes.js";
import { scratchFolder } from "../support/instance.js";

function fileWith(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}
const loadAgents = (file, env) => loadAgentsFile(file, env).agents;
const agentsIn = (content) => loadAgents(fileWith("agents.json", content), {});
const gesturesIn = (content) => loadGestures(fileWith("gestures.json", content));

describe("agents.json", () => {
  test("a stored file with models, sandboxes, servers and routes keeps its meaning", () => {
    const fixture = (name) => resolve("test/fixtures/models-1", name);
    const { agents, delegation, localOnly, mcpServers } = loadAgentsFile(
      fixture("agents.json"),
      {},
    );
    const endpoints = [
      { id: "cloud", model: "large", apiKeyEnv: "MY_KEY", contextTokens: 32768, timeoutMs: 30_000 },
      { id: "local", baseUrl: "http://127.0.0.1:9/v1", timeoutMs: 120_000, tools: false },
    ];
    const reach = ["models.example:443"];
    expect(agents).toMatchObject([
      { kind: "model", sandbox: null },
      {
        model: { endpoints, instructions: "Be brief.", allow: ["edit", "ask_*"] },
        sandbox: { network: false },
      },
      { command: "other", local: true, sandbox: { reach, writable: [fixture("state")] } },
      { sleep: "never", sandbox: { image: "agents", engine: "podman", memory: "4g", cpus: 2 } },
    ]);
    expect(localOnly).toEqual([join(homedir(), "secret")]);
    expect(delegation.routes).toMatchObject([{ minChars: 2000 }, { maxChars: 300 }]);
    expect(mcpServers).toMatchObject({ notes: { args: ["--stdio"] }, wiki: { disabled: true } });
  });

  test("kind, command and name default from the id, and ~ is the home folder", () => {
    const agents = agentsIn(`{ "agents": [
      { "id": "claude", "configDir": "~/agents/claude", "env": { "X": "~/y" } },
      { "id": "repl", "command": "python3", "args": ["-q"] } ] }`);
    expect(agents).toMatchObject([
      {
        name: "Claude Code",
        kind: "claude",
        command: "claude",
        env: { X: `${homedir()}/y`, CLAUDE_CONFIG_DIR: `${homedir()}/agents/claude` },
      },
      { name: "repl", kind: "terminal", command: "python3", args: ["-q"] },
    ]);
  });

  test("with no file: the agents on PATH then the shell, or the shell and a REPL", () => {
    const bin = scratchFolder();
    const found = () =>
      loadAgents(join(bin, "agents.json"), { PATH: bin, SHELL: "/bin/sh" }).map(({ id }) => id);
    expect(found()).toEqual(["shell", "node"]);
    symlinkSync("/bin/true", join(bin, "codex"));
    expect(found()).toEqual(["codex", "shell"]);
  });

  const clean = '{\n"agents": [\n{ "id": "a", "name": "助手" }\n]\n}\n';
  test.each([
    ["a UTF-8 byte order mark", `\uFEFF${clean}`],
    ["UTF-16LE", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["comments and trailing commas", `// mine\n${clean.replace("}\n]", "}, /* more */\n],")}`],
  ])("%s reads the same as a clean file", (_, content) => {
    expect(agentsIn(content)).toMatchObject([{ id: "a", name: "助手" }]);
  });
});

test.each([
  [
    agentsIn,
    '{ "agents": [\n{ "id": "a" }\n{ "id": "b" } ] }',
    /agents.json:3:1: expected a comma/,
  ],
  [agentsIn, '{ "agents": [\n{ "id": "a" },\n{ "id": "a" } ] }', /:3:9: .*"a" is used twice/],
  [agentsIn, '{ "agents": [\n{ "name": "a" } ] }', /:2:1: agents.0.id: .*expected string/],
  [agentsIn, '{ "agents": [\n{ "id": "a", "command": "C:\\x" } ] }', /:2:25: a backslash/],
  [agentsIn, Buffer.from('{ "agents": [\n{ "id": "é" } ] }', "latin1"), /:2:10: this is not UTF-8/],
  [agentsIn, '{ "agents": [\n{ "id": "a", "name": "a\\nb" } ] }', /:2:22: .*one line/],
  [gesturesIn, "{\n“holdMs”: 300 }", /gestures.json:2:1: .*straight "double quotes"/],
  [gesturesIn, '{ "holdMs": 300,\n"holdMs": 500 }', /:2:1: "holdMs" is given twice/],
  [gesturesIn, '{\n"holdMs": -1 }', /:2:11: holdMs: Too small/],
  [gesturesIn, '{\n"hold": 1 }', /:2:9: hold: unknown key/],
  [gesturesIn, '{ "bindings": {\n"circle": "explode" } }', /:2:11: bindings.circle: .*agent.next/],
  [gesturesIn, '{ "holdms": 300 }', /holdms: unknown key; did you mean "holdMs"/],
  [
    gesturesIn,
    '{ "bindings": { "crtl+circle": "undo" } }',
    /unknown modifier; did you mean "ctrl"/,
  ],
  [gesturesIn, '{ "bindings": { "circle": [{ "action": "key" }] } }', /did you mean "keys"/],
  [
    gesturesIn,
    '{ "bindings": { "circle": { "action": "run", "command": "ls -l" } } }',
    /as a list/,
  ],
  [
    gesturesIn,
    '{ "bindings": { "circle": { "action": "keys", "keys": "ctrl+nope" } } }',
    /circle.keys: .*nope/,
  ],
  [agentsIn, '{ "agents": [{ "id": "a", "comand": "x" }] }', /did you mean "command"/],
])("a broken file is reported with line and cause (%#)", (load, content, message) => {
  expect(() => load(content)).toThrow(message);
});

test("an empty gestures.json means the defaults, and the trigger can differ by OS", () => {
  expect(gesturesIn("// nothing yet\n")).toMatchObject({ trigger: "right", holdMs: 400 });
  expect(gesturesIn(`{ "trigger": { "${process.platform}": "back" } }`).trigger).toBe("back");
});

const prefixOf = (prefix) =>
  parseAgentsFile("agents.json", JSON.stringify({ prefix }), {}).terminal.prefix;

test.each(["ctrl+a", "Ctrl+A", "Ctrl-a", "C-a", "^A", " ctrl+a "])(
  "the prefix %j is Ctrl-a",
  (prefix) => {
    expect(prefixOf(prefix)).toBe("ctrl+a");
  },
);

test.each([
  ["a", /Ctrl with a letter/],
  ["ctrl+a ctrl+b", /Ctrl with a letter/],
  ["ctrl+m", /as Esc, Backspace, Tab or Enter/],
  ["ctl+a", /Did you mean "ctrl"/],
  ["", /No keys/],
])("the prefix %j is refused", (prefix, why) => {
  expect(() => prefixOf(prefix)).toThrow(why);
});

describe("the default gesture for attention", () => {
  const isBound = (file) => gesturesIn(JSON.stringify(file)).bindings.has("up-down");

  test.each([
    [{}, true],
    [{ gestures: { zed: ["0,0 200,0 0,200 200,200"], vee: ["0,0 50,200 100,0"] } }, true],
    [{ gestures: { gate: ["0,0 0,-200 200,-200 200,0"] } }, true],
    [{ gestures: { reload: "up-down" } }, false],
    [{ gestures: { "up-down": ["0,0 200,0 0,200"] } }, false],
    [{ gestures: { reload: "up-down" }, bindings: { "up-down": "agent.attention" } }, true],
  ])("with %j is bound: %s", (file, expected) => expect(isBound(file)).toBe(expected));

  test("gives way to any recorded gesture that it could be taken for", () => {
    const recognizer = createRecognizer(gesturesIn(""));
    const random = seeded(1);
    const near = (at, by) => Math.round(at + (random() - 0.5) * by);
    const samples = Array.from({ length: 2000 }, () => {
      const [peak, end] = [near(0, 400), near(0, 800)];
      const bends = [`${near(peak / 2, 60)},-100`, `${near((peak + end) / 2, 60)},-100`];
      return `0,0 ${bends[0]} ${peak},-200 ${bends[1]} ${end},${near(0, 180)}`;
    });
    const taken = samples.filter(
      (sample) => recognizer.recognize(pack(strokeAlong(parseSample(sample)))).name === "up-down",
    );
    expect(taken.length).toBeGreaterThan(100);
    expect(taken.filter((sample) => !goesUpAndDown([sample]))).toEqual([]);
  });
});
