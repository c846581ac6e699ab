import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { handOff } from "../../src/workspaces/hand-off.js";
import { openDesktop } from "../support/desktop.js";
import { Instance, statusAgent } from "../support/instance.js";

async function withTurns(options) {
  const instance = new Instance({ agents: [statusAgent("talker")], ...options });
  const service = await instance.serve();
  for (const prompt of ["请重构登录模块", 'say "100%" OR NOT']) {
    await service.client.request("agent.ask", { agent: "talker", prompt });
  }
  return { instance, ...service };
}

test("history shows, searches, exports and deletes", async () => {
  const { instance } = await withTurns();
  expect((await instance.cli(["history", "talker"])).stdout).toContain(
    "> 请重构登录模块\ntalker: 请重构登录模块",
  );
  const found = async (text) => (await instance.json(["history", "search", text])).hits.length;
  const counts = await Promise.all(
    ["登录", "重构登录", '"100%" or', "TALKER", "%", "_", "注销"].map(found),
  );
  expect(counts).toEqual([1, 1, 1, 2, 1, 0, 0]);
  expect((await instance.cli(["history", "export", "talker"])).stdout).toContain(
    "### Reply\n\ntalker: 请重构",
  );

  const [session] = (await instance.json(["history"])).sessions;
  expect(session).toMatchObject({ agentId: "talker", turns: 2, title: "请重构登录模块" });
  await instance.cli(["history", "delete", session.id.slice(0, 8)]);
  expect([await found("重构登录"), (await instance.json(["history", "list"])).sessions]).toEqual([
    0,
    [],
  ]);
});

test("after a power cut the history is whole, and what was waiting is never sent", async () => {
  const { instance, client, service, events } = await withTurns();
  await client.request("agent.ask", { agent: "talker", prompt: "dialog" });
  client.request("agent.ask", { agent: "talker", prompt: "waiting" }).catch(() => {});
  await events.next(({ payload }) => payload.prompt === "waiting");
  await instance.cutPower(service);

  await instance.cli(["ask", "talker", "after"]);
  const { turns } = await instance.json(["history", "talker"]);
  expect(turns.map(({ status }) => status)).toEqual([
    "done",
    "done",
    "interrupted",
    "interrupted",
    "done",
  ]);
  expect(turns[3].startedAt).toBeNull();
});

test.each([
  [
    "damaged",
    (file, instance) => instance.write(file, "not a database ".repeat(500)),
    /left as it is/,
  ],
  [
    "newer",
    (file, instance) => new Sqlite(instance.file(file)).exec("PRAGMA user_version = 99"),
    /newer flickmux/,
  ],
])("a %s database is named and left untouched", async (_, prepare, message) => {
  const instance = new Instance();
  prepare("history.db", instance);
  const before = readFileSync(instance.file("history.db"));
  expect(await instance.cli(["start"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
  expect(readFileSync(instance.file("history.db"))).toEqual(before);
});

test("a backup carries configuration and history to another machine, without logins", async () => {
  const agents = [
    { ...statusAgent("talker"), env: { MY_API_KEY: "made-up-login", COLOUR: "blue" } },
  ];
  const { instance } = await withTurns({ agents, gestures: "// mine\n{}" });
  const file = instance.file("saved.flickmux");
  expect((await instance.json(["backup", file])).leftOut).toEqual(["MY_API_KEY of talker"]);
  expect(readFileSync(file).includes("made-up-login")).toBe(false);
  expect((await instance.cli(["restore", file])).stderr).toContain("Stop the service first");

  const other = new Instance();
  const before = readFileSync(other.file("agents.json"), "utf8");
  expect((await other.cli(["restore", other.file("agents.json")])).stderr).toContain(
    "not a flickmux backup",
  );
  const { kept } = await other.json(["restore", file]);
  expect(readFileSync(`${kept}/agents.json`, "utf8")).toBe(before);
  expect(readFileSync(other.file("gestures.json"), "utf8")).toBe("// mine\n{}");
  expect(JSON.parse(readFileSync(other.file("agents.json"), "utf8")).agents[0].env).toEqual({
    COLOUR: "blue",
  });
  expect((await other.json(["history", "search", "登录模块", "--all"])).hits).toHaveLength(1);
});

test("reset moves an isolated folder to a backup, and never the user's own", async () => {
  const coding = (id, configDir) => ({ id, kind: "claude", command: "/bin/cat", configDir });
  const instance = new Instance({
    agents: [coding("apart", "~/apart"), coding("own", "~/.claude"), coding("plain")],
  });
  for (const folder of ["apart", ".claude"])
    mkdirSync(instance.file(`${folder}/inside`), { recursive: true });
  const { backup } = await instance.json(["agents", "reset", "apart"]);
  expect([readdirSync(backup), existsSync(instance.file("apart"))]).toEqual([["inside"], false]);
  for (const id of ["own", "plain"])
    expect((await instance.cli(["agents", "reset", id])).stderr).toContain("your own");
  expect(readdirSync(instance.file(".claude"))).toEqual(["inside"]);
});

test("reply.copy puts the last reply on the X clipboard", async () => {
  const { display } = await openDesktop();
  const { instance, client } = await withTurns({ env: { DISPLAY: display } });
  await client.request("action.run", { action: "reply.copy" });
  const paste = instance.spawn("xclip", ["-o", "-selection", "clipboard"]);
  expect(await paste.stdout.next()).toBe('talker: say "100%" OR NOT');
});

test("a hand-off has the gist of the prompts, no code, and at most 200 characters", () => {
  const prompts = [
    "请修复登录页面的问题。".repeat(30),
    "Why does this fail?\n```js\nconst secret = 1\n```\n    indented()\nrun();",
    `Now add tests for \`parse()\`. ${"And more words. ".repeat(30)}`,
  ];
  const text = handOff("Codex", prompts);
  expect(text).toMatch(
    /^The user was asking Codex: (请修复登录页面的问题。)+ \| Why does this fail\? \| Now add tests/,
  );
  expect(text.length).toBeLessThanOrEqual(200);
  expect(handOff("Codex", [`${"🙂".repeat(300)}a`]).isWellFormed()).toBe(true);
  expect(handOff("Codex", ["```\nonly code\n```"])).toBeNull();
});
