import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { APIError } from "openai";
import { describe, expect, test } from "vitest";
import { Completion } from "../../src/chat/model/completion.js";
import { fitRequest, type Transcript } from "../../src/chat/model/context.js";
import { failureOf } from "../../src/chat/model/failure.js";
import { editTool } from "../../src/chat/model/tools/edit.js";
import { listTool } from "../../src/chat/model/tools/list.js";
import { readTool } from "../../src/chat/model/tools/read.js";
import { searchTool } from "../../src/chat/model/tools/search.js";
import { parseAgentsFile } from "../../src/config/agents.js";
import { tokensOf } from "../../src/files/budget.js";
import { attached, latestAttachments } from "../../src/protocol/attachments.js";
import { scratchFolder } from "../support/instance.js";

describe("context", () => {
  const round = (prompt, reply = "ok") => ({ prompt, reply, status: "done" as const });
  const exchange = (result: string, index = 0, text = "") => ({
    text: "",
    reasoning: "",
    calls: [{ id: `call${index}`, name: "edit", arguments: JSON.stringify({ text }), result }],
  });
  const transcript = (more: Partial<Transcript>): Transcript => ({
    system: "Help.",
    tools: [],
    rounds: [],
    attachments: [],
    prompt: { text: "Now this.", context: null },
    exchanges: [],
    ...more,
  });
  const attaching = (spec, text) => `See this.\n\n${attached(spec, text)}`;
  const past = (rounds) => ({
    rounds,
    attachments: rounds.map(({ prompt }) => prompt).reduce(latestAttachments, []),
  });
  const told = (fitted) => fitted.messages.map(({ content }) => content);

  test("a request fits its budget, whatever it is made of", () => {
    const text = fc
      .tuple(fc.constantFrom("word ", "好", "🚀", '"\n'), fc.nat(1500))
      .map(([piece, times]) => piece.repeat(times));
    const some = fc.array(fc.tuple(text, text), { maxLength: 8 });
    const check = (budget, prompt, context, rounds, results) => {
      const fitted = fitRequest(
        transcript({
          prompt: { text: `start${prompt}end`, context },
          ...past(
            rounds.map(([asked, reply], at) =>
              round(at % 2 ? asked : attaching(`file:${at}`, asked), reply),
            ),
          ),
          exchanges: results.map(([result, text], index) => exchange(result, index, text)),
        }),
        budget,
      );
      const calls = fitted.messages.flatMap((one: any) => one.tool_calls ?? []);
      const all = [...told(fitted), ...calls.map((call) => call.function.arguments)].join("");
      expect(tokensOf(all)).toBeLessThanOrEqual(budget);
      expect(all.isWellFormed()).toBe(true);
      expect(all).toMatch(/start.*end/s);
      expect(fitted.cuts.length > 0 || rounds.length > 6).toBe(all.includes("[cut: "));
      for (const call of calls) JSON.parse(call.function.arguments);
      const answered = fitted.messages.flatMap((one: any) => one.tool_call_id ?? []);
      expect(answered).toEqual(calls.map(({ id }) => id));
    };
    fc.assert(fc.property(fc.integer({ min: 400, max: 9000 }), text, text, some, some, check));
  });

  test("a long tool loop keeps its prompt and its latest result", () => {
    const exchanges = Array.from({ length: 60 }, (_, at) => exchange(`${at} `.repeat(400), at));
    const fitted = fitRequest(
      transcript({ exchanges, rounds: [round("Before. ".repeat(50))] }),
      2000,
    );
    expect(fitted?.cuts).toEqual(["1 earlier round", "some tool results"]);
    expect(told(fitted)[1]).toMatch(/^Now this.\n\n\[cut: your first \d+ tool calls\]$/);
    expect(told(fitted).at(-3)).toMatch(/^58 .*\[cut: \d+ characters\].*58 $/s);
    expect(told(fitted).at(-1)).toBe("59 ".repeat(400));
  });

  test("one huge round does not push out those before it", () => {
    const rounds = [round("Remember 42."), round("log ".repeat(9000))];
    expect(told(fitRequest(transcript({ rounds }), 1000))).toContain("Remember 42.");
  });

  test("a huge round gets the room that those before it leave", () => {
    const fitted = fitRequest(transcript({ rounds: [round("log ".repeat(9000))] }), 1000);
    expect(tokensOf(told(fitted)[1])).toBeGreaterThan(850);
  });

  test("an attachment outlasts its round, once, and as it was last attached", () => {
    const inner = `new\n\n${attached("diff", "quoted")}`;
    const talk = Array.from({ length: 4 }, (_, at) => round(`Question ${at}`, "so ".repeat(400)));
    const rounds = [round(attaching("file:a", "old")), round(attaching("file:a", inner)), ...talk];
    const tight = fitRequest(transcript(past(rounds)), 1000);
    expect(told(tight)[1]).toBe(
      `The user attached this earlier. It may have changed since.\n\n${attached("file:a", inner)}\n\nQuestion 1`,
    );
    expect(tight?.cuts).toEqual(["3 earlier rounds"]);
    const roomy = fitRequest(transcript(past(rounds)), 9000);
    expect(told(roomy).slice(1, -1)).toEqual(rounds.flatMap((one) => [one.prompt, one.reply]));

    const long = [round(attaching("file:a", `top${" x".repeat(1400)} end`)), ...talk];
    const cut = fitRequest(transcript(past(long)), 1000);
    expect(told(cut)[1]).toMatch(/top.*\[cut: \d+ characters\].*end\n```\n\nQuestion 3$/s);
    expect(cut?.cuts).toContain("some of what was attached earlier");
  });

  test("tools take half of a small window at most, and instructions are never cut", () => {
    const tool = (name) => ({ name, description: "x".repeat(400), inputSchema: {} });
    const fitted = fitRequest(transcript({ tools: ["a", "b", "c"].map(tool) }), 400);
    expect(fitted).toMatchObject({ tools: [{ function: { name: "a" } }], cuts: ["2 tools"] });
    expect(fitRequest(transcript({ system: "x".repeat(1600) }), 400)).toBeNull();
  });
});

test.each([
  ["maximum context length is 8192 tokens. However, your messages resulted in 8545", 8192, 8545],
  ["maximum context length is 4096 tokens and your request has 5104 input tokens", 4096, 5104],
  ["prompt is too long: 213462 tokens > 200000 maximum", 200000, 213462],
  ["Your input exceeds the context window of this model", null, null],
])("an overflow is read from: %s", (message, window, sent) => {
  const error = APIError.generate(400, { error: { message } }, undefined, new Headers());
  const { trouble } = failureOf(error, { id: "cloud" } as any, (text) => text);
  expect(trouble).toEqual({ type: "overflow", window, sent });
});

test.each([
  [
    "interleaved",
    [
      [0, "a", "read", "["],
      [1, "b", "list", "["],
      [0, "", "", "1]"],
      [1, "", "", "2]"],
    ],
  ],
  [
    "with no index",
    [
      [null, "a", "read", "[1"],
      [null, "", "", "]"],
      [null, "", "list", "[2]"],
    ],
  ],
  [
    "all at index 0",
    [
      [0, "a", "read", "[1]"],
      [0, "b", "list", [2]],
    ],
  ],
  [
    "with one id",
    [
      [0, "a", "read", "[1"],
      [0, "a", "read", "]"],
      [1, "a", "list", "[2]"],
    ],
  ],
])("two calls are put together when they come %s", (_, pieces) => {
  const completion = new Completion("model", { say() {}, think() {} });
  for (const [index, id, name, given] of pieces) {
    const tool_calls = [{ index, id, function: { name, arguments: given } }];
    completion.add({ choices: [{ delta: { content: null, tool_calls } }] });
  }
  const [first, second] = completion.calls;
  expect(completion.calls.map((call) => call.name + call.arguments)).toEqual([
    "read[1]",
    "list[2]",
  ]);
  expect(first.id).not.toBe(second.id);
});

test.each([
  ["\n<think>\nIs a < b?\n</think>\n\n    Yes, </think>", "Is a < b?", "    Yes, </think>"],
  ["<think>\n\n</think>\n\nHello", "", "Hello"],
  ["<think>Cut short </thi", "Cut short </thi", ""],
  ["<thi", "", "<thi"],
  ["Use <think>a\n</think>\nthere", "", "Use <think>a\n</think>\nthere"],
  ["```\n</think>\n```", "", "```\n</think>\n```"],
  ["The template opened it.\n</think>\n\nHello", "", "Hello", "all is drawn"],
])(
  "reasoning in tags is no part of the reply, however %j is split",
  (text, thought, reply, all) => {
    for (let size = 1; size <= text.length; size++) {
      const shown = { say: "", think: "" };
      const completion = new Completion("model", {
        say: (more) => (shown.say += more),
        think: (more) => (shown.think += more),
      });
      for (let at = 0; at < text.length; at += size)
        completion.add({ choices: [{ delta: { content: text.slice(at, at + size) } }] });
      completion.end();
      expect([completion.reply, shown.think.trim(), shown.say, completion.text]).toEqual([
        reply,
        thought,
        all ? text : reply,
        text,
      ]);
    }
  },
);

describe("built-in tools", () => {
  function project() {
    const outside = scratchFolder();
    const root = join(outside, "project");
    mkdirSync(join(root, ".git"), { recursive: true });
    writeFileSync(join(outside, "secret"), "needle");
    symlinkSync(outside, join(root, "out"));
    symlinkSync(join(outside, "absent"), join(root, "dangling"));
    const files = {
      ".gitignore": ".env",
      ".env": "needle",
      ".git/config": "needle",
      "a.txt": "Needle\nx\nx\n",
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
    const use = async (tool, args) =>
      (await (await tool(root).plan(args)).carryOut(new AbortController().signal)).text;
    return { root, outside, use };
  }

  test("none leaves the folder or enters .git", async () => {
    const { use, outside } = project();
    for (const path of [
      "../secret",
      "out/secret",
      join(outside, "secret"),
      "dangling",
      ".git/config",
    ])
      for (const tool of [readTool, listTool, searchTool, editTool])
        await expect(use(tool, { path, pattern: "needle", new_text: "" })).rejects.toThrow(
          /outside the workspace|leads nowhere|git's own/,
        );
    expect(await use(searchTool, { pattern: "needle", path: null })).toBe("a.txt:1: Needle");
  });

  test("what git ignores is read only after a question", async () => {
    const { root } = project();
    symlinkSync(".env", join(root, "alias"));
    for (const tool of [readTool, searchTool]) {
      const question = async (path) => (await tool(root).plan({ path, pattern: "." })).question;
      expect([await question("a.txt"), await question("alias")]).toMatchObject([
        null,
        { path: ".env" },
      ]);
    }
  });

  test("long results are cut, and say how to go on", async () => {
    const { root, use } = project();
    writeFileSync(
      join(root, "long.txt"),
      Array.from({ length: 20_000 }, (_, at) => `line ${at + 1}\n`).join(""),
    );
    const [, offset] =
      /Read on with offset (\d+)/.exec(await use(readTool, { path: "long.txt" })) ?? [];
    expect(await use(readTool, { path: "long.txt", offset, limit: 1 })).toContain(
      `line ${offset}\n[cut`,
    );
    expect(await use(searchTool, { pattern: "line" })).toMatch(
      /line 100\n\[cut: stopped after 100/,
    );
    writeFileSync(join(root, "a.txt"), `${"a".repeat(80)}!`);
    await expect(use(searchTool, { pattern: "^(a+)+$" })).rejects.toThrow("takes too long");
  });

  test("an edit that is not exact changes nothing", async () => {
    const { root, use } = project();
    const edit = (old_text) => use(editTool, { path: "a.txt", old_text, new_text: "y" });
    await expect(edit("x")).rejects.toThrow("more than once");
    await expect(edit("z")).rejects.toThrow("not in the file");
    await expect(edit(undefined)).rejects.toThrow("The file exists");
    expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("Needle\nx\nx\n");
  });
});

test.each([
  [{ model: undefined }, 'needs "baseUrl" and "model"'],
  [{ baseUrl: "localhost:11434" }, "starts with http://"],
  [{ baseUrl: "http://localhost/v1/chat/completions" }, "take /chat/completions off"],
  [{ apiKeyEnv: "sk-made-up" }, "not the key itself"],
  [{ apiKeyEnv: "MY_KEY", env: { MY_KEY: "sk-made-up" } }, "keep the key out of this file"],
  [{ fallback: ["cloud"] }, '"cloud" is not another model agent'],
  [{ kind: undefined }, '"baseUrl" goes with "kind": "model"'],
])("agents.json refuses %j", (more, message) => {
  const entry = { id: "cloud", kind: "model", baseUrl: "http://localhost/v1", model: "m", ...more };
  const parse = () => parseAgentsFile("agents.json", JSON.stringify({ agents: [entry] }), {});
  expect(parse).toThrow(message);
});
