import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMail } from "../../src/tasks/mail.js";
import { Instance } from "../support/instance.js";
import { startTeam } from "../support/team.js";

async function start() {
  const more = ["x", "y"].map((id) => ({ id, kind: "mailbox" }));
  const team = await startTeam({ mailbox: "mail", more });
  const { instance } = team;
  const read = (path) =>
    existsSync(instance.file(`mail/${path}`)) &&
    readFileSync(instance.file(`mail/${path}`), "utf8");
  const rejected = instance.file("mail/archive/rejected");
  return {
    ...team,
    post: (path, card) => instance.write(`mail/${path}`, card),
    async cardAt(path, fields) {
      await expect.poll(() => JSON.parse(read(path) || "null")).toMatchObject(fields);
      return JSON.parse(read(path));
    },
    reasons: () =>
      readdirSync(rejected)
        .filter((name) => name.endsWith(".txt"))
        .map((name) => readFileSync(`${rejected}/${name}`, "utf8"))
        .join(""),
  };
}

test("a card as PowerShell writes it is acted on once, and its result goes back", async () => {
  const { post, cardAt, prompts, reasons } = await start();
  const card = {
    TaskId: 7,
    From: "X",
    Status: "PENDING",
    action: "AUTO_INVOKE",
    Prompt: '说 "你好"',
    extra: [1],
  };
  const bytes = Buffer.from(
    `\uFEFF${JSON.stringify(card, null, 4).replaceAll("\n", "\r\n")}`,
    "utf16le",
  );
  post("inboxes/a.json", bytes);
  const result = { taskId: "7", status: "done", reply: 'a: 说 "你好"', isFinal: true };
  await cardAt("outboxes/human_out.json", result);
  await cardAt("inboxes/x.json", result);

  post("inboxes/a.json", bytes);
  await expect.poll(reasons).toContain("acted on already");
  expect(prompts()).toHaveLength(1);
});

test("a box that is made anew is still read", async () => {
  const { instance, post, cardAt } = await start();
  for (const prompt of ["one", "two"]) {
    rmSync(instance.file("mail/outboxes"), { recursive: true });
    mkdirSync(instance.file("mail/outboxes"));
    post("outboxes/x.json", { to: "a", prompt });
    await cardAt("outboxes/human_out.json", { reply: `a: ${prompt}` });
  }
});

test("a sender gets its reply, though the session was deleted meanwhile", async () => {
  const { client, stateWhere, post, cardAt } = await start();
  post("outboxes/x.json", { to: "a", prompt: "hold on" });
  const { agents } = await stateWhere(({ agents }) => agents[0].state === "blocked");
  await client.request("history.delete", { session: agents[0].sessionId });
  process.kill(agents[0].pid, "SIGINT");
  await cardAt("inboxes/x.json", { status: "done", reply: expect.stringContaining("a: on") });
});

test("a half-written card is waited for, and bad ones are set aside with the reason", async () => {
  const { instance, post, cardAt, reasons } = await start();
  post("outboxes/slow.json", '{ "to": "a", "pro');
  post("outboxes/one.json", { to: "shell", prompt: "rm -rf x" });
  post("outboxes/two.json", { to: "nobody", prompt: "hi" });
  post("outboxes/three.json", { to: "a", prompt: 5 });
  post("outboxes/four.json", "{ never finished");
  await expect.poll(() => reasons().trim().split("\n").length).toBe(3);
  expect(reasons()).toMatch(
    /(?=.*delegable)(?=.*no agent "nobody")(?=.*prompt: .*expected string)/s,
  );

  appendFileSync(instance.file("mail/outboxes/slow.json"), 'mpt": "whole" }');
  await cardAt("inboxes/slow.json", { reply: "a: whole" });
  await expect.poll(reasons).toContain("not valid JSON");
});

test("ask reaches a mailbox agent, and a card that nobody answers is taken back", async () => {
  const { instance, client, post, cardAt } = await start();
  const ask = (prompt, timeoutSeconds) =>
    client.request("agent.ask", { agent: "x", prompt, timeoutSeconds });
  expect((await ask("unheard", 1)).status).toBe("timeout");
  expect(existsSync(instance.file("mail/inboxes/x.json"))).toBe(false);

  const asked = ask("ping");
  const { taskId } = await cardAt("inboxes/x.json", { prompt: "ping", status: "pending" });
  post("outboxes/x.json", { taskId, reply: "pong", isFinal: true });
  expect(await asked).toMatchObject({ status: "done", reply: "pong" });
  expect((await instance.cli(["mailbox", "x"])).stdout).toContain("inboxes/x.json");
});

test("two mailbox agents that answer each other for ever stop after five turns, whatever they claim", async () => {
  const { post, cardAt, taskEnds } = await start();
  post("outboxes/x.json", { to: "y", prompt: "again" });
  for (let turn = 1; turn <= 5; turn++) {
    const [me, other] = turn % 2 ? ["y", "x"] : ["x", "y"];
    await cardAt(`inboxes/${me}.json`, { turn, from: other });
    post(`outboxes/${me}.json`, {
      taskId: `new-${turn}`,
      turn: 1,
      maxTurns: 99,
      to: other,
      prompt: "again",
    });
  }
  expect(await taskEnds()).toMatchObject({ status: "max_turns_exceeded", turns: 5 });
  await cardAt("outboxes/human_out.json", { status: "max_turns_exceeded" });
});

test("after a power cut, a card's sender hears of it, and of the result when the task is continued", async () => {
  const { instance, service, post, cardAt, stateWhere } = await start();
  post("outboxes/x.json", { taskId: "job", to: "a", prompt: "dialog" });
  await stateWhere(({ agents }) => agents[0].state === "blocked");
  await instance.cutPower(service);

  const again = await instance.serve();
  await cardAt("inboxes/x.json", { taskId: "job", status: "interrupted", isFinal: true });
  await again.client.request("task.continue", { task: "job" });
  await again.stateWhere(({ agents }) => agents[0].state === "blocked");
  await again.client.request("terminal.write", { agent: "a", data: "yes\r" });
  await cardAt("inboxes/x.json", { taskId: "job", status: "done" });
});

test("an answer that comes after a power cut goes to its own task, and to no newer card", async () => {
  const { instance, client, service, post, cardAt, reasons, prompts } = await start();
  const hops = [{ agent: "x" }, { agent: "a" }];
  const { taskId } = await client.request("task.start", { hops, prompt: "old" });
  client.request("agent.ask", { agent: "y", prompt: "old" }).catch(() => {});
  await cardAt("inboxes/x.json", { taskId });
  const direct = await cardAt("inboxes/y.json", { prompt: "old" });
  await instance.cutPower(service);

  const again = await instance.serve();
  post("outboxes/x.json", { taskId, reply: "late", isFinal: true });
  await cardAt("outboxes/human_out.json", { taskId, status: "interrupted", reply: "late" });
  expect(prompts()).toEqual([]);
  expect((await instance.json(["tasks", "continue", taskId])).reply).toBe("a: late");

  const asked = again.client.request("agent.ask", { agent: "y", prompt: "new" });
  const newer = await cardAt("inboxes/y.json", { prompt: "new" });
  post("outboxes/y.json", { taskId: direct.taskId, reply: "to the old", isFinal: true });
  await expect.poll(reasons).toContain("no card waits");
  post("outboxes/y.json", { taskId: newer.taskId, reply: "to the new", isFinal: true });
  expect((await asked).reply).toBe("to the new");
});

test("an agent that is removed mid-turn can still answer, until the mailbox goes too", async () => {
  const { instance, client, post, cardAt } = await start();
  const [ofX, ofY] = ["x", "y"].map((agent) =>
    client.request("agent.ask", { agent, prompt: "hi" }),
  );
  const { taskId } = await cardAt("inboxes/x.json", { prompt: "hi" });
  await cardAt("inboxes/y.json", { prompt: "hi" });

  instance.write("agents.json", { mailbox: "mail", agents: [{ id: "cat" }] });
  await client.request("config.reload", {});
  const { agents } = await client.request("state.get", {});
  expect(agents.map(({ id }) => id)).toEqual(["cat", "x", "y"]);
  post("outboxes/x.json", { taskId, reply: "still here", isFinal: true });
  expect((await ofX).reply).toBe("still here");

  instance.write("agents.json", { agents: [{ id: "cat" }] });
  expect(await ofY).toMatchObject({ status: "failed", message: expect.stringContaining("off") });
  expect(existsSync(instance.file("mail/inboxes/y.json"))).toBe(false);
});

test("the mailbox is off until it is configured", async () => {
  const { stderr } = await new Instance({ agents: [{ id: "x", kind: "mailbox" }] }).cli(["start"]);
  expect(stderr).toContain('a mailbox agent needs "mailbox"');
});

test("any JSON is a card or is refused with a reason, and no cut of a card is taken for one", () => {
  fc.assert(
    fc.property(
      fc.dictionary(fc.constantFrom("to", "Prompt", "is_final", "reply", "x"), fc.jsonValue()),
      (card) => {
        const text = JSON.stringify(card);
        for (let end = 0; end < text.length; end++)
          expect(parseMail(text.slice(0, end))).toBeNull();
        try {
          const { prompt, reply } = parseMail(text);
          expect(prompt ?? reply).toBeTypeOf("string");
        } catch (error) {
          expect(error.message).toMatch(/^(to|prompt|isfinal|reply): |neither/);
        }
      },
    ),
    { seed: 1 },
  );
});
