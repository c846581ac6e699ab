import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { AgentsFile } from "../../src/config/agents.js";
import { Screen } from "../../src/screen/screen.js";
import { withContext } from "../../src/tasks/context.js";
import { route } from "../../src/tasks/routing.js";
import { cliPath, scratchFolder } from "../support/instance.js";
import { connectMcp } from "../support/mcp-client.mjs";
import { shareTeam } from "../support/shared-service.js";

describe("relay", () => {
  test("passes each reply on, and shows the chain", async () => {
    const { instance } = await shareTeam();
    const result = await instance.json(["relay", "--via", "a,b,c", "你好"]);
    expect(result).toMatchObject({ status: "done", reply: "c: b: a: 你好", turns: 3 });
    expect(result.cards[1]).toMatchObject({
      from: "a",
      to: "b",
      turn: 2,
      maxTurns: 5,
      evidence: "status",
    });
    const show = async (...flags) =>
      (await instance.cli(["tasks", "show", result.taskId.slice(0, 8), ...flags])).stdout;
    expect(await show()).toContain("└ 1. user → a  你好  [done]\n  └ 2. a → b");
    expect(await show("--markdown")).toContain("## 3. b → c (done)\n\n> b: a: 你好");
  });

  test("puts a hop's instruction first", async () => {
    const { instance } = await shareTeam();
    const { cards } = await instance.json([
      "relay",
      "--via",
      "a,b",
      "--instruct",
      "b=Review x=1:",
      "hi",
    ]);
    expect(cards.map(({ prompt }) => prompt)).toEqual(["hi", "Review x=1:\n\na: hi"]);
  });

  test("stops after five turns, until the user continues it", async () => {
    const { instance, prompts } = await shareTeam();
    const { code, stdout } = await instance.cli([
      "relay",
      "--via",
      "a,b",
      "--rounds",
      "4",
      "go",
      "--json",
    ]);
    const task = JSON.parse(stdout);
    expect([code, task.status, prompts().length]).toEqual([1, "max_turns_exceeded", 5]);
    expect(await instance.json(["tasks", "continue", task.taskId])).toMatchObject({
      status: "done",
      turns: 8,
    });
    expect(prompts()).toHaveLength(8);
  });

  test("sends nothing on after a failure or a cancel, or at all with an unknown agent", async () => {
    const { instance, client, prompts, stateWhere } = await shareTeam();
    expect((await instance.cli(["relay", "--via", "a,nobody", "x"])).stderr).toContain(
      'no agent "nobody"',
    );
    expect((await instance.json(["relay", "--via", "a,b", "error"])).status).toBe("failed");
    const { taskId } = await client.request("task.start", {
      hops: [{ agent: "a" }, { agent: "b" }],
      prompt: "dialog",
    });
    await stateWhere(({ agents }) => agents[0].state === "blocked");
    expect((await instance.json(["tasks", "cancel", taskId])).status).toBe("cancelled");
    await stateWhere(({ agents }) => agents[0].state === "exited");
    expect(prompts()).toEqual(["a error", "a dialog"]);
  });
});

describe("MCP", () => {
  test("an outside client lists agents, asks one, and collects work that outlasts the wait", async () => {
    const { instance, client, stateWhere } = await shareTeam();
    const mcp = await connectMcp({ env: instance.env, cwd: instance.home, args: ["--wait", "2"] });
    onTestFinished(() => mcp.close());
    const call = async (name, input) =>
      (await mcp.callTool({ name, arguments: input })).content[0].text;
    expect((await mcp.listTools()).tools.map(({ name }) => name)).toEqual([
      "ask_a",
      "ask_b",
      "ask_c",
      "task_result",
      "ask",
      "list_agents",
      "new_agent",
      "close_agent",
      "rename_agent",
    ]);
    expect(JSON.parse(await call("list_agents", {})).map(({ id }) => id)).toEqual(["a", "b", "c"]);
    expect((await mcp.callTool({ name: "ask_shell", arguments: {} })).isError).toBe(true);

    const [, id] = /the id "(.*)"/.exec(await call("ask_a", { prompt: "dialog" }));
    await stateWhere(({ agents }) => agents[0].state === "blocked");
    await client.request("terminal.write", { agent: "a", data: "yes\r" });
    expect(await call("task_result", { id })).toContain("answered yes");
    const toShell = client.request("task.start", {
      hops: [{ agent: "shell" }],
      prompt: "x",
      from: "tester",
    });
    await expect(toShell).rejects.toThrow("delegable");
  });

  test("two agents that answer each other for ever stop after five turns", async () => {
    const { client, prompts, taskEnds } = await shareTeam();
    await client.request("task.start", { hops: [{ agent: "a" }], prompt: "volley b" });
    expect(await taskEnds()).toMatchObject({ status: "max_turns_exceeded", turns: 5 });
    expect(prompts().map((line) => line[0])).toEqual(["a", "b", "a", "b", "a"]);
  });

  test("asking an agent that waits on the asker fails at once, also around a circle", async () => {
    const { client } = await shareTeam();
    const { reply } = await client.request("agent.ask", {
      agent: "a",
      prompt: "ask b ask c ask a hello",
    });
    expect(reply).toMatch(/^a: b: c: a is waiting for c/);
  });

  test("the parts of one turn are siblings, with a cap of their own", async () => {
    const { instance } = await shareTeam({ maxSiblings: 7 });
    const { cards, reply } = await instance.json(["relay", "--via", "a", "spread b 8"]);
    expect(cards.map(({ turn }) => turn)).toEqual([1, 2, 2, 2, 2, 2, 2, 2]);
    expect(reply).toContain("b: part 6|One turn may hand out 7 parts");
  });
});

test("an agent cannot reset the count through the CLI", async () => {
  const script = `read line; "${process.execPath}" "${cliPath}" relay --via a,b --max-turns 99 hi; exec cat`;
  const sly = { id: "sly", command: "sh", args: ["-c", script], silenceMs: 500 };
  const { client, events, prompts } = await shareTeam({ more: [sly] });
  await client.request("task.start", { hops: [{ agent: "sly" }], prompt: "go", maxTurns: 2 });
  await events.next(({ payload }) => payload.status === "max_turns_exceeded");
  expect(prompts()).toEqual(["a hi"]);
});

test("reply.delegate sends the last reply, as text, through a template", async () => {
  const { client, taskEnds } = await shareTeam();
  await client.request("agent.ask", { agent: "a", prompt: "$& {agent}" });
  await client.request("action.run", {
    action: "reply.delegate",
    agent: "b",
    prompt: "{agent} said {reply}",
  });
  expect((await taskEnds()).reply).toBe("b: a said a: $& {agent}");
});

describe("auto", () => {
  const { routes } = AgentsFile.parse({});
  const agents = ["claude", "codex", "hermes"].map((id) => ({ id, kind: id, delegable: true }));
  test.each([
    ["Write a parser and review it", "codex"],
    ["Reviewing the fix", "claude"],
    ["请重构这个模块", "claude"],
    ["planning the address book", "hermes"],
  ])("%s goes to %s", (prompt, agent) => {
    expect(route(prompt, routes, agents).agent).toBe(agent);
  });

  test("says which rule chose, and passes over a shell", async () => {
    const rules = [
      { agents: ["shell"], keywords: ["run"] },
      { agents: ["c"], keywords: ["c++"] },
    ];
    const { instance } = await shareTeam({ routes: rules });
    const asked = await instance.cli(["ask", "auto", "run C++"]);
    expect(asked).toMatchObject({
      stdout: "c: run C++",
      stderr: expect.stringContaining('c, by rule 2, for "c++"'),
    });
  });
});

describe("context", () => {
  function project() {
    const folder = scratchFolder();
    const files = {
      ".gitignore": "secret*\n",
      "secret.env": "x",
      "notes.md": "one\r\n```\r\nthree\r\nfour\r\n",
      "big.txt": "字字字字\n".repeat(5000),
      "a/.gitignore": "built/\n",
      "a/built/out": "x",
      "a/b/c/deep": "x",
    };
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(`${folder}/${name}`.replace(/[^/]*$/, ""), { recursive: true });
      writeFileSync(`${folder}/${name}`, text);
    }
    symlinkSync("/etc", `${folder}/out`);
    symlinkSync("secret.env", `${folder}/alias`);
    const screen = new Screen(80, 24);
    screen.write(Array.from({ length: 3000 }, (_, n) => `line ${n}`).join("\r\n"));
    const workspace = { folder, agent: () => ({ screen }) };
    const attach = (spec, env = {}) =>
      withContext("p", [spec], workspace, { ...process.env, ...env });
    return { folder, attach };
  }

  test("is fenced, within budget, and marked where it was cut", async () => {
    const { folder, attach } = project();
    expect(await attach("file:notes.md:2-3")).toBe(
      "p\n\nContext (file:notes.md:2-3):\n````\n```\nthree\n````",
    );
    expect(await attach("file:big.txt")).toContain("[cut: 705 of 5000 lines shown");
    expect(await attach("screen:a")).toMatch(/```\n\[cut: .*line 2999\n```$/s);
    const tree = await attach("tree");
    expect(tree).toContain("a/\n  .gitignore\n  b/\n    c/…\n");
    expect(tree).not.toMatch(/secret|built|passwd/);

    await expect(attach("diff")).rejects.toThrow("repository");
    execFileSync("sh", ["-c", "git init -q && git add ."], { cwd: folder });
    expect(await attach("diff")).toMatch(/\+secret\*.*\[cut: /s);
    // As in a git hook of another repository.
    expect(await attach("diff", { GIT_DIR: "/nowhere" })).toBe(await attach("diff"));
    await expect(attach("diff", { PATH: folder })).rejects.toThrow("not on the PATH");
  });

  test("of a large file is read in parts, whose ends may fall inside a line or a character", async () => {
    const { folder, attach } = project();
    const lines = Array.from({ length: 30_000 }, (_, index) => `第${index + 1}行`);
    const text = `${lines.join("\r\n")}\r\n`;
    writeFileSync(`${folder}/wide.txt`, `\uFEFF${text}`, "utf16le");
    writeFileSync(`${folder}/bad.txt`, Buffer.concat([Buffer.from(text), Buffer.of(0xff)]));
    for (const name of ["wide.txt", "bad.txt"]) {
      expect(await attach(`file:${name}:5000-5800`)).toContain(
        `\n${lines.slice(4999, 5800).join("\n")}\n\``,
      );
      expect(await attach(`file:${name}:2-30000`)).toMatch(/\[cut: \d+ of 29999 lines/);
    }
    await expect(attach("file:wide.txt:30001")).rejects.toThrow("has 1 to 30000");
    await expect(attach("file:bad.txt")).rejects.toThrow("not UTF-8 at line 30001");
  });

  test.each([
    ["file:/etc/passwd", "outside the workspace"],
    ["file:../../etc/passwd", "outside the workspace"],
    ["file:out/passwd", "outside the workspace"],
    ["file:secret.env", "ignored"],
    ["file:alias", "ignored"],
    ["file:a/built/out", "ignored"],
    ["file:notes.md:9", "names no lines"],
    ["everything", "no context"],
  ])("%s is refused", async (spec, message) => {
    await expect(project().attach(spec)).rejects.toThrow(message);
  });
});
