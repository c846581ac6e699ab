import { expect, onTestFinished, test } from "vitest";
import { never } from "../agents/rig/index.js";
import { ModelServer } from "../agents/rig/model-server.js";
import { opencodeEntry } from "../agents/rig/opencode.js";
import { Instance, scratchFolder, statusAgent } from "../support/instance.js";
import { repository } from "../support/repository.js";

// One test, since opencode takes seconds to start.
test("the real opencode works, asks, is interrupted, outlives a restart and resumes", async () => {
  const model = await new ModelServer().start();
  onTestFinished(() => model.stop());
  const entry = opencodeEntry({ home: scratchFolder(), modelUrl: model.url });
  const instance = new Instance({ agents: [entry, { ...statusAgent("other"), delegable: true }] });
  const project = repository(instance, "project", { "a.txt": "one\ntwo\n" });
  const here = { cwd: project.folder };
  const agent = "opencode";
  const json = (...args) => instance.json(args, here);
  await instance.cli(["start"], here);
  let { client } = await instance.observe(project.folder);
  const ask = (prompt) => client.request("agent.ask", { agent, prompt, waitOnDialog: true });
  const status = async () => (await client.request("state.get", {})).agents[0];
  const asking = (marker) =>
    model.requests.until(() => model.requests.items.findLast((one) => one.marker === marker));
  async function request(word) {
    await expect.poll(async () => (await status()).request?.text).toContain(word);
    const { id, text } = (await status()).request;
    return {
      text,
      answer: (allow) => client.request("permission.answer", { agent, request: id, allow }),
    };
  }
  const bash = (command) => ({ tool: "bash", input: { command, description: "A command" } });

  model.when("first", ["It's ", '"好" & <b>\n\n- exact']);
  expect(await ask("first")).toMatchObject({
    status: "done",
    evidence: "hook",
    reply: 'It\'s "好" & <b>\n\n- exact',
  });
  model.when("second", ["Again"]);
  expect((await ask("second")).reply).toBe("Again");
  const [one, two] = ["first", "second"].map((marker) => model.tokensFor(marker));
  expect(await json("usage")).toMatchObject({
    inputTokens: one.inputTokens + two.inputTokens,
    outputTokens: one.outputTokens + two.outputTokens,
  });

  const edit = { filePath: `${project.folder}/a.txt`, oldString: "two", newString: "2" };
  model.when("editing", ["I will edit it.", { tool: "edit", input: edit }], ["Edited."]);
  const editing = ask("editing");
  const change = await request("a.txt");
  expect(change.text).toMatch(/-two\n +\+2/);
  expect(project.read("a.txt")).toBe("one\ntwo\n");
  await change.answer(true);
  expect(await editing).toMatchObject({ status: "done", reply: "Edited.", message: null });
  expect((await json("changes", agent)).files).toMatchObject([
    { path: "a.txt", status: "modified" },
  ]);

  model.when("denying", ["Trying.", bash("touch denied")]);
  const denying = ask("denying");
  await (await request("command: touch denied")).answer(false);
  expect(await denying).toMatchObject({
    status: "done",
    message: "it stopped when a request was denied",
  });

  model.when("leaving", [bash("touch left")]);
  const leaving = ask("leaving");
  await request("touch left");
  await client.request("agent.interrupt", { agent });
  expect((await leaving).status).toBe("interrupted");
  expect([project.read("denied"), project.read("left")]).toEqual([null, null]);

  const { pid } = await status();
  model.when("stalling", ["Half", never]);
  const stalling = ask("stalling");
  await asking("stalling");
  await client.request("agent.interrupt", { agent });
  expect((await stalling).status).toBe("interrupted");

  const delegation = { tool: "flickmux_ask_other", input: { prompt: "hello" } };
  model.when("delegating", [delegation], [({ messages }) => messages.at(-1).text]);
  expect((await ask("delegating")).reply).toContain("other: hello");
  const { turns } = await client.request("history.get", { session: (await status()).sessionId });
  const stepsOf = (prompt) => turns.find((turn) => turn.prompt === prompt).steps;
  expect(stepsOf("editing")).toContainEqual(
    expect.objectContaining({ title: expect.stringMatching(/^edit: .*a.txt/), status: "done" }),
  );
  expect(stepsOf("denying")).toContainEqual(
    expect.objectContaining({ title: "execute: touch denied", status: "failed" }),
  );

  model.when("restarting", ["Before", () => instance.cli(["restart"]).then(() => " and after")]);
  expect(await json("ask", agent, "restarting")).toMatchObject({
    status: "done",
    reply: "Before and after",
  });
  ({ client } = await instance.observe(project.folder));
  const { sessionId, ...restarted } = await status();
  expect(restarted.pid).toBe(pid);
  expect((await json("read", agent)).text).not.toContain("did not stop");

  await instance.cli(["stop"]);
  model.when("resuming", ["Back"]);
  expect(await json("ask", agent, "resuming")).toMatchObject({
    status: "done",
    reply: "Back",
    message: null,
  });
  expect((await asking("resuming")).messages.map(({ text }) => text)).toContain("Edited.");
  expect((await json("status")).agents[0].sessionId).toBe(sessionId);
  expect((await json("read", agent)).text.match(/Before and after/g)).toHaveLength(1);
}, 120_000);
