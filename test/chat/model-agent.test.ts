import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { never } from "../agents/rig/index.js";
import { keys, modelAgent, openProject, resultsIn, script, scriptedServer } from "./model-rig.js";

const textsOf = (server) => server.requests.items.at(-1).messages.map(({ text }) => text);

test("a conversation keeps six rounds and its pins, through an interrupt, a restart and a stop", async () => {
  const server = await scriptedServer();
  const p = await openProject([modelAgent("local", server, { tools: false })]);
  const say = async (word: string) => {
    const prompt = `${script(server, ["<think>Hm.</think>", "re: ", word])} ${word}`;
    const result = await p.ask("local", prompt);
    expect(result).toMatchObject({ status: "done", evidence: "hook", reply: `re: ${word}` });
    expect(result.message).toBeNull();
    return [prompt, result.reply];
  };

  const rounds = [];
  for (const word of ["one", "two", "three", "four", "five", "six"]) rounds.push(await say(word));
  rounds.push(await say("seven"));
  expect(textsOf(server)[0]).not.toContain("[cut: earlier");
  writeFileSync(join(p.folder, "notes.txt"), "pinned words\n");
  await p.request("pins.add", { path: "notes.txt" });
  await say("eight");
  const [system, ...rest] = textsOf(server);
  expect(system).toContain("[cut: earlier rounds]");
  expect(rest.slice(0, -1)).toEqual(rounds.slice(1).flat());
  expect(rest.at(-1)).toMatch(/pinned words.*eight$/s);
  expect(server.requests.items.at(-1).body.tools).toBeUndefined();
  await p.shows("local", "re: eight");
  await p.request("pins.remove", { ids: null });

  const stalled = p.ask("local", script(server, ["I was saying", never]));
  await p.shows("local", "I was saying");
  await p.request("agent.interrupt", { agent: "local" });
  expect(await stalled).toMatchObject({ status: "interrupted" });

  let goOn = () => {};
  const held = new Promise<void>((resolve) => (goOn = resolve));
  const prompt = script(server, ["before, ", () => held, "after"]);
  const { turnId } = await p.json("ask", "local", prompt, "--no-wait");
  await p.shows("local", "before,");
  expect((await p.cli("restart")).code).toBe(0);
  await p.reconnect();
  goOn();
  const whole = await p.request("turn.wait", { agent: "local", turnId });
  expect(whole).toMatchObject({ status: "done", reply: "before, after" });
  const beforeStop = textsOf(server);
  expect(beforeStop.at(-2)).toBe("[no reply: this turn ended as interrupted]");
  expect(beforeStop.join()).not.toContain("pinned words");

  await p.cli("stop");
  await p.instance.serve();
  await p.reconnect();
  await say("nine");
  expect(textsOf(server).slice(1, -1)).toEqual([...beforeStop.slice(3), "before, after"]);
  expect(textsOf(server)[0]).toContain("[cut: earlier rounds]");

  await p.request("action.run", { action: "session.clear" });
  await say("ten");
  expect(textsOf(server)).toHaveLength(2);
  const { sessions } = await p.request("history.list");
  expect(sessions.map(({ turns }) => turns)).toEqual([1, 11]);
  const { hits } = await p.request("history.search", { text: "re: three" });
  expect(hits[0]).toMatchObject({ agentId: "local", sessionId: sessions[1].id });
});

test("an attachment outlasts six rounds and a new start, and a prompt that was not sent stays so", async () => {
  const server = await scriptedServer();
  const p = await openProject([modelAgent("local", server, { tools: false })]);
  const mentions = async (text: string) => {
    await p.ask("local", "And now?");
    return textsOf(server).join().split(text).length - 1;
  };
  writeFileSync(join(p.folder, "notes.txt"), "attached words\n");
  await p.ask("local", "Read this.", { with: ["file:notes.txt"] });
  for (let round = 0; round < 8; round++) expect(await mentions("attached words")).toBe(1);

  // Stopped, it cannot show the paste, so no Enter follows.
  const { pid } = await p.status("local");
  const { sessions } = await p.request("history.list");
  process.kill(pid, "SIGSTOP");
  const withheld = p.ask("local", "Never mind this.");
  await expect
    .poll(
      async () => (await p.request("history.get", { session: sessions[0].id })).turns.at(-1).status,
    )
    .toBe("running");
  await p.request("agent.interrupt", { agent: "local" });
  expect((await withheld).message).toMatch(/^not sent:/);
  process.kill(pid, "SIGCONT");

  await p.request("agent.restart", { agent: "local" });
  expect(await mentions("attached words")).toBe(1);
  expect(await mentions("Never mind")).toBe(0);
  await p.request("agent.restart", { agent: "local", fresh: true });
  expect(await mentions("attached words")).toBe(0);
});

test("model agents keep drafts, relay, delegate to each other, and have changes, usage and traces", async () => {
  const server = await scriptedServer();
  const p = await openProject([
    modelAgent("one", server, { allow: ["edit", "ask_*"], apiKeyEnv: "MY_KEY", trace: true }),
    modelAgent("two", server),
  ]);

  const edit = { tool: "edit", input: { path: "src/new.txt", new_text: "made\n" } };
  const marker = script(server, [edit], ["Made it."]);
  const { turnId, reply } = await p.ask("one", marker);
  expect(reply).toBe("Made it.");
  expect(readFileSync(join(p.folder, "src/new.txt"), "utf8")).toBe("made\n");
  const { files } = await p.request("changes.get", { agent: "one" });
  expect(files).toMatchObject([{ path: "src/new.txt", status: "added" }]);
  await expect
    .poll(() => p.request("usage.get", { turn: turnId }))
    .toMatchObject(server.tokensFor(marker));
  const traced = async () => (await p.request("trace.get", { agent: "one" })).requests;
  await expect.poll(traced).toMatchObject([{ model: "one-model" }, { outcome: "done" }]);
  expect(server.requests.items[0].headers.authorization).toBe(`Bearer ${keys.MY_KEY}`);

  const typed = script(server, ["Typed and answered."]);
  await p.request("terminal.write", { agent: "one", data: typed });
  await p.shows("one", typed);
  await p.request("draft.set", { agent: "two", text: "for later" });
  await p.request("agent.switch", { agent: "two" });
  await p.request("agent.switch", { agent: "one" });
  await p.request("terminal.write", { agent: "one", data: "\r" });
  await p.shows("one", "Typed and answered.");
  expect((await p.request("state.get")).drafts).toEqual({ two: "for later" });

  const first = script(server, ["Now the second hop"]);
  server.when("the second hop", ["Passed on."]);
  const task = await p.json("relay", "--via", "one,two", first);
  expect(task).toMatchObject({ status: "done", reply: "Passed on." });

  const delegate = (from: string, to: string) => {
    const call = { tool: `ask_${to}`, input: { prompt: script(server, [`${to} did it`]) } };
    return p.ask(from, script(server, [call], ["Delegated."]));
  };
  expect(await delegate("one", "two")).toMatchObject({ status: "done", reply: "Delegated." });
  expect(resultsIn(server)).toEqual(["two did it"]);
  const back = delegate("two", "one");
  await (await p.question("two", "ask_one")).answer(true);
  expect(await back).toMatchObject({ status: "done", reply: "Delegated." });
  expect(resultsIn(server)).toEqual(["one did it"]);
  await p.ask("two", script(server, [{ tool: "list_agents", input: {} }], ["Listed."]));
  expect(resultsIn(server)).toEqual([expect.stringContaining("one")]);
});
