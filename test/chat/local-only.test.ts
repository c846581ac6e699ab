import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Admission } from "../../src/agents/admission.js";
import { parseAgentsFile } from "../../src/config/agents.js";
import { isLocalOnly } from "../../src/config/local-only.js";
import { unknownNamesInAgents } from "../../src/config/references.js";
import { never } from "../agents/rig/index.js";
import { ModelServer } from "../agents/rig/model-server.js";
import { Instance, isRunning, statusAgent } from "../support/instance.js";
import { connectMcp } from "../support/mcp-client.mjs";
import { repository } from "../support/repository.js";

test("a mark covers what is below it, its repository and their worktrees, through links", () => {
  const instance = new Instance();
  const at = (name) => instance.file(name);
  const project = repository(instance, "project", { "secret/a": "" });
  project.git("worktree", "add", "--quiet", at("branch"));
  for (const name of ["clients/one", "clients-2"]) mkdirSync(at(name), { recursive: true });
  symlinkSync(at("clients"), at("link"));
  const marked = ["link/", "project/secret", "gone"].map(at);
  const names = ["clients", "clients/one", "project", "branch", "clients-2", ""];
  expect(names.filter((name) => isLocalOnly(at(name), marked))).toEqual(names.slice(0, 4));

  instance.write("agents.json", { localOnly: marked });
  expect(unknownNamesInAgents(at("agents.json"))).toEqual([
    expect.stringContaining("protects nothing"),
  ]);
  expect(() => parseAgentsFile("agents.json", '{"localOnly":["work"]}', {})).toThrow("a full path");
});

test("what counts as local, and what a local agent is started without", () => {
  const model = (id, host, more?) => ({
    id,
    kind: "model",
    baseUrl: `http://${host}/v1`,
    model: "m",
    ...more,
  });
  const urls = ["http://localhost:1/", "https://far.invalid/"];
  const file = {
    mailbox: "mail",
    upstreams: urls.map((baseUrl) => ({ model: "*", baseUrl })),
    mcpServers: { near: { url: urls[0] }, far: { url: urls[1] }, own: { command: "own" } },
    agents: [
      model("v4", "127.0.0.2:1", { trace: true, fallback: ["lookalike", "forwarded", "lan"] }),
      model("v6", "[0::1]:1"),
      model("lan", "box.invalid", { local: true }),
      { id: "shell" },
      { id: "pi", local: true },
      model("lookalike", "127.0.0.1.invalid"),
      model("forwarded", "localhost:1", { local: false }),
      { id: "claude" },
      { id: "gemini", kind: "acp" },
      { id: "script", kind: "mailbox" },
    ],
  };
  const admitted = parseAgentsFile("agents.json", JSON.stringify(file), {}).agents.flatMap(
    (definition) => {
      try {
        return new Admission({ definition }, { isLocalOnly: () => true }).admit();
      } catch {
        return [];
      }
    },
  );
  expect(admitted.map(({ id }) => id)).toEqual(["v4", "v6", "lan", "shell", "pi"]);
  const [{ model: settings, trace, mcpServers }] = admitted;
  expect(settings.endpoints.map(({ id }) => id)).toEqual(["v4", "lan"]);
  expect(trace.upstreams).toMatchObject([{ baseUrl: urls[0] }]);
  expect(Object.keys(mcpServers)).toEqual(["near", "own"]);
});

test("no way leads from a marked workspace to an agent that is not local, while another goes on", async () => {
  const [near, far] = await Promise.all([0, 1].map(() => new ModelServer().start()));
  onTestFinished(() => [near, far].forEach((server) => void server.stop()));
  const instance = new Instance();
  const log = instance.file("prompts.log");
  const entry = (id, { url }) => ({ id, kind: "model", baseUrl: `${url}/v1`, model: "scripted" });
  const agents = [
    { ...statusAgent("coder"), delegable: true, local: false, env: { PROMPT_LOG: log } },
    { ...entry("near", near), fallback: ["far"] },
    { ...entry("far", far), local: false },
    { id: "script", kind: "mailbox" },
  ];
  const file = {
    agents,
    mailbox: "mail",
    notifications: false,
    routes: [{ agents: ["far"], minChars: 1 }],
  };
  const mark = (...localOnly) => instance.write("agents.json", { ...file, localOnly });
  const [secret, open] = ["secret", "open"].map(
    (name) => repository(instance, name, { a: "" }).folder,
  );
  mark();
  const { client } = await instance.serve();
  const request = (method, payload, workspace = secret) =>
    client.request(method, { workspace, ...payload });
  const ask = (agent, prompt, workspace?) => request("agent.ask", { agent, prompt }, workspace);
  const statusOf = async (id) =>
    (await request("state.get", {})).agents.find((one) => one.id === id);
  const why = `${secret} is local only, and`;

  // It is marked while they run.
  near.stop();
  far.when("before", ["From afar"]);
  far.when("stalling", [never]);
  expect((await ask("coder", "before")).status).toBe("done");
  expect((await ask("near", "before")).reply).toBe("From afar");
  const { pid } = await statusOf("coder");
  const cut = ask("far", "stalling");
  await far.requests.next(({ marker }) => marker === "stalling");
  const queued = await request("turn.start", { agent: "far", prompt: "SECRET" });
  mark(secret);
  for (const outcome of [
    await cut,
    await request("turn.wait", { agent: "far", turnId: queued.turnId }),
  ])
    expect(outcome).toMatchObject({ status: "exited", message: expect.stringContaining(why) });
  await expect.poll(async () => (await statusOf("coder")).exit?.reason).toContain(why);
  expect(isRunning(pid)).toBe(false);

  expect((await ask("near", "SECRET")).status).toBe("failed");
  const hops = [{ agent: "near" }, { agent: "coder" }];
  const action = { action: "prompt", agent: "coder", prompt: "SECRET" };
  for (const way of [
    () => ask("far", "SECRET"),
    () => ask("script", "SECRET"),
    () => request("task.start", { hops, prompt: "SECRET" }),
    () => request("terminal.write", { agent: "coder", data: "SECRET\r" }),
    () => request("agent.send", { agent: "coder", text: "SECRET", enter: true }),
    () => request("action.run", action),
    () => request("agent.new", { definition: "coder", worktree: true }),
  ])
    await expect(way(), `${way}`).rejects.toThrow(why);
  expect((await request("agent.route", { prompt: "SECRET" })).agent).toBe("near");
  expect(await request("agent.restart", { agent: "coder" })).toMatchObject({ state: "exited" });

  // A reply is its text too.
  const mcp = await connectMcp({ cwd: secret, env: instance.env });
  onTestFinished(() => mcp.close());
  const names = (await mcp.listTools()).tools.map(({ name }) => name);
  expect(names.filter((name) => name.startsWith("ask_"))).toEqual(["ask_near"]);
  const { content } = await mcp.callTool({ name: "ask_near", arguments: { prompt: "Tell me" } });
  expect(content[0].text).toContain(`${why} tester is not`);
  const byCard = request("task.start", { hops: [hops[0]], prompt: "Tell me", from: "script" });
  await expect(byCard).rejects.toThrow(`${why} script is not`);

  expect((await ask("coder", "after", open)).reply).toBe("coder: after");
  expect((await request("agent.route", { prompt: "after" }, open)).agent).toBe("far");
  expect(JSON.stringify(far.requests.items)).not.toContain("SECRET");
  expect(readFileSync(log, "utf8")).toBe("coder before\ncoder after\n");
  expect(existsSync(instance.file("mail/inboxes/script.json"))).toBe(false);
});

test("a mark that was made while no service ran holds for the agents that it takes over", async () => {
  const agents = [{ ...statusAgent("coder"), local: false }, statusAgent("own")];
  const instance = new Instance({ agents });
  const first = await instance.serve();
  const ask = ({ client }, agent) => client.request("agent.ask", { agent, prompt: "hello" });
  const all = async ({ client }) => (await client.request("state.get", {})).agents;
  await Promise.all(["coder", "own"].map((agent) => ask(first, agent)));
  const [coder, own] = await all(first);
  first.service.child.kill("SIGKILL");
  await first.service.exited;
  expect(isRunning(coder.pid)).toBe(true);

  instance.write("agents.json", { agents, localOnly: ["~"] });
  const second = await instance.serve();
  await expect(ask(second, "coder")).rejects.toThrow("is local only");
  await expect.poll(() => isRunning(coder.pid)).toBe(false);
  expect((await ask(second, "own")).reply).toBe("own: hello");
  expect((await all(second))[1].pid).toBe(own.pid);

  instance.write("agents.json", { agents });
  await expect.poll(() => ask(second, "coder")).toMatchObject({ reply: "coder: hello" });
});

test("the result of a card is kept from its sender if the workspace was marked meanwhile", async () => {
  const agents = [
    { id: "outer", kind: "mailbox" },
    { id: "inner", kind: "mailbox", local: true },
  ];
  const instance = new Instance();
  const read = (name) => JSON.parse(readFileSync(instance.file(`mail/${name}.json`), "utf8"));
  instance.write("agents.json", { agents, mailbox: "mail" });
  const { stateWhere } = await instance.serve();
  instance.write("mail/outboxes/outer.json", { to: "inner", prompt: "Tell me" });
  await expect.poll(() => read("inboxes/inner").prompt).toBe("Tell me");

  instance.write("agents.json", { agents, mailbox: "mail", localOnly: [instance.home] });
  await stateWhere((state) => !state.agents[0].delegable);
  instance.write("mail/outboxes/inner.json", { reply: "SECRET", isFinal: true });
  const withheld = { reply: null, message: expect.stringContaining("is local only") };
  await expect.poll(() => read("inboxes/outer")).toMatchObject(withheld);
  expect(read("outboxes/human_out")).toMatchObject(withheld);
});
