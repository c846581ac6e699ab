import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { handMs, never } from "../agents/rig/index.js";
import { ModelServer } from "../agents/rig/model-server.js";
import { drive } from "../support/driver.js";
import { Instance } from "../support/instance.js";
import { openTerminal } from "../support/terminal.js";

async function openChat(more = {}) {
  const model = await new ModelServer().start();
  onTestFinished(() => model.stop());
  const instance = new Instance();
  const entry = { id: "m", kind: "model", baseUrl: `${model.url}/v1`, model: "scripted", ...more };
  instance.write("agents.json", { notifications: false, agents: [entry] });
  const rig = await drive(instance, "m");
  const terminal = openTerminal(instance, ["attach"], { rows: 40 });
  await terminal.shows("Shift+Enter adds a line");
  return { ...rig, model, instance, terminal };
}

test("typed prompts are turns in order, and one that is asked for waits for the user's text", async () => {
  const { model, terminal, turnWhere, ask } = await openChat();
  let goOn;
  const gate = new Promise((resolve) => (goOn = resolve));
  model.when("alpha", ["First ", () => gate, "answer"]);
  model.when("beta", ["Second answer"]);
  model.when("gamma", ["Third answer"]);

  terminal.type("alpha\x1b[13;2umore\r");
  await terminal.shows("First");
  terminal.type("beta\rhalf");
  await terminal.shows("Next: beta");
  const asked = ask("gamma\twith a tab");
  goOn();
  expect(await turnWhere(({ reply }) => reply === "First answer")).toMatchObject({
    origin: "typed",
    prompt: "alpha\nmore",
    status: "done",
  });
  expect((await turnWhere(({ reply }) => reply === "Second answer")).prompt).toBe("beta");
  await turnWhere(({ message }) => /has typed/.test(message));

  terminal.type("\x15");
  expect(await asked).toMatchObject({ status: "done", evidence: "hook", reply: "Third answer" });
  expect(model.requests.items.at(-1).body.messages.at(-1).content).toBe("gamma\twith a tab");
});

test("Esc interrupts, and what was to come next goes back to the box", async () => {
  const { model, terminal, turnWhere, status } = await openChat();
  model.when("alpha", ["Begun", never]);
  terminal.type("alpha\r");
  await terminal.shows("Begun");
  terminal.type("beta\r");
  await terminal.shows("Next: beta");
  terminal.type("\x1b");
  expect((await turnWhere(({ endedAt }) => endedAt)).status).toBe("interrupted");
  await terminal.shows("❯ beta");
  await expect.poll(async () => (await status()).state).toBe("idle");
  expect(model.requests.items).toHaveLength(1);
});

test("interrupts in quick succession each end their turn, and none passes for a no", async () => {
  const { model, terminal, turnWhere, client } = await openChat();
  const run = [{ tool: "run", input: { command: "true" } }];
  model.when("alpha", run);
  model.when("beta", run);
  for (const word of ["alpha", "beta"]) {
    terminal.type(`${word}\r`);
    await turnWhere(({ prompt, message }) => prompt === word && /approve/.test(message));
    await client.request("agent.interrupt", { agent: "m" });
    await turnWhere(({ prompt, status }) => prompt === word && status === "interrupted");
  }
  await terminal.shows("Interrupted.");
  expect(terminal.screen.text()).not.toContain("did not allow");
});

test("a question takes no letter of what the user is writing, and is offered again after keys", async () => {
  const { model, terminal, instance, status, client } = await openChat();
  const run = (name) => [{ tool: "run", input: { command: `touch ${name}` } }];
  model.when("alpha", run("one"), run("two"), ["Both done"]);
  const offered = async () => (await status()).request;

  terminal.type("alpha\rare ");
  await expect.poll(offered).toBeDefined();
  const first = await offered();
  await delay(handMs);
  terminal.type("you");
  await terminal.shows("❯ are you");
  await expect.poll(async () => ((await offered()) ?? first).id).not.toBe(first.id);
  expect(existsSync(instance.file("one"))).toBe(false);

  await client.request("permission.answer", {
    agent: "m",
    request: (await offered()).id,
    allow: true,
  });
  await terminal.shows("command: touch two");
  await delay(handMs);
  terminal.type("\tn");
  await terminal.shows("Both done");
  expect([existsSync(instance.file("one")), existsSync(instance.file("two"))]).toEqual([
    true,
    false,
  ]);
  await terminal.shows("❯ are you");
});

test("a prompt of the largest size arrives whole", async () => {
  const { ask, model } = await openChat({ contextTokens: 2_000_000 });
  const prompt = "好 line\n".repeat(115_000).trim();
  expect((await ask(prompt)).status).toBe("done");
  expect(model.requests.items[0].body.messages.at(-1).content === prompt).toBe(true);
});
