import { existsSync, readFileSync, rmSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { McpServers } from "../../src/config/tools-servers.js";
import { checkTools } from "../../src/doctor/tools.js";
import { createMcpServer } from "../../src/frontends/mcp/server.js";
import { ownServers } from "../../src/tools/own-servers.js";
import { Feed } from "../support/feed.js";
import { Instance, processesWith } from "../support/instance.js";
import { connectMcp } from "../support/mcp-client.mjs";
import { checkout, repository } from "../support/repository.js";
import { startedWith } from "../support/started-with.js";
import { echo, giveTools, notesServer, shellTool } from "./tool-rig.js";

/** As a client does, it reads the list again only when it is told of a change. */
async function openMcp(env) {
  const mcp = await connectMcp({ env });
  onTestFinished(() => mcp.close());
  const lists = new Feed<string>();
  const read = async () => lists.push(JSON.stringify(await mcp.listTools().catch(() => null)));
  mcp.setNotificationHandler(ToolListChangedNotificationSchema, read);
  await read();
  return {
    lists,
    has: (text) => lists.until(() => lists.items.at(-1).includes(text)),
    lacks: (text) => lists.until(() => !lists.items.at(-1).includes(text)),
    call: (name, args = {}, options) => mcp.callTool({ name, arguments: args }, undefined, options),
  };
}

test("one manifest serves an MCP client, a gesture and the command line", async () => {
  const text = 'a b; $(touch pwned) `c` "好"\n{text}';
  const bindings = {
    "down-left": { action: "tool", tool: "echo", arguments: { text, count: "2" } },
    "up-left": { action: "tool", tool: "fails" },
    "up-right": { action: "tool", tool: "echo", arguments: { text: "It said: {reply}" } },
  };
  const instance = new Instance({ gestures: { bindings }, env: { NAMED: "yes", UNNAMED: "no" } });
  const { client, nextEvent } = await instance.serve();
  const env = await startedWith(await client.request("agent.switch", { agent: "one" }));
  const mcp = await openMcp(env);

  const lingering = `MARK=${instance.home} setsid sleep 300 & echo begun; wait`;
  const lingerers = () => processesWith(`MARK=${instance.home}`);
  giveTools(
    instance,
    echo,
    shellTool("fails", "echo out; echo why >&2; exit 3"),
    shellTool("floods", "seq 200000", { maxOutputChars: 100 }),
    shellTool("hangs", lingering, { timeoutSeconds: 0.5 }),
    shellTool("waits", lingering, { timeoutSeconds: 300 }),
    { ...shellTool("missing", ""), command: ["no-such-program"] },
    { name: "broken" },
    shellTool("either", "", { inputSchema: { type: "object", anyOf: [{ required: ["a"] }] } }),
    shellTool("picky", "", {
      inputSchema: { type: "object", properties: { a: { pattern: "^(\\w+ ?)*$" } } },
    }),
  );
  await mcp.has("The tool picky.");
  const either = JSON.parse(mcp.lists.items.at(-1)).tools.find(({ name }) => name === "either");
  expect(Object.keys(either.inputSchema)).not.toContain("anyOf");

  const json = { words: [text], stdin: { text, count: 1 }, cwd: instance.home, NAMED: "yes" };
  const plain = { exitCode: 0, stderr: "", timedOut: false, cut: false };
  const echoed = await mcp.call("echo", { text });
  expect(echoed.structuredContent).toEqual({ ...plain, json });
  expect(JSON.parse(echoed.content[0].text)).toEqual(echoed.structuredContent);
  expect(await mcp.call("fails")).toMatchObject({
    isError: true,
    structuredContent: { exitCode: 3, stdout: "out\n", stderr: "why\n" },
  });
  expect((await mcp.call("floods")).structuredContent).toMatchObject({
    cut: true,
    stdout: expect.stringMatching(/^1\n2\n.*\[1288795 characters cut\].*\n200000\n$/s),
  });
  for (const [name, args, why] of [
    ["echo", { text: 5 }, "text must be string"],
    ["echo", { text: "--version" }, "taken for an option"],
    ["either", {}, "must match a schema in anyOf"],
    ["picky", { a: `${"a".repeat(99)}!` }, "took over 2 s"],
    ["missing", {}, "no-such-program is not on the PATH"],
    ["hangs", {}, "hangs timed out after 0.5 s"],
  ]) {
    const content = [{ text: expect.stringContaining(why) }];
    expect(await mcp.call(name, args)).toMatchObject({ isError: true, content });
  }
  await expect.poll(lingerers).toEqual([]);

  const cancel = new AbortController();
  mcp.call("waits", {}, { signal: cancel.signal }).catch(() => {});
  await expect.poll(lingerers).not.toEqual([]);
  cancel.abort();
  await expect.poll(lingerers).toEqual([]);
  const waiting = instance.spawnCli(["tools", "run", "waits"]);
  await expect.poll(lingerers).not.toEqual([]);
  waiting.child.kill("SIGINT");
  await expect.poll(lingerers).toEqual([]);
  const leaver = (await instance.observe(instance.home)).client;
  leaver.request("tool.run", { name: "waits" }).catch(() => {});
  await expect.poll(lingerers).not.toEqual([]);
  leaver.close();
  await expect.poll(lingerers).toEqual([]);

  const counted = { ...json, stdin: { text, count: 2 } };
  const ran = await instance.json(["tools", "run", "echo", `text=${text}`, "count=2"]);
  expect(ran).toMatchObject({ failure: null, json: counted });
  const drawn = await instance.json(["draw", "down-left", "--wait", "30"]);
  expect(JSON.parse(drawn.output)).toEqual(counted);
  expect(await instance.json(["draw", "up-left", "--wait", "30"])).toMatchObject({
    outcome: "refused",
    message: "fails exited with code 3:\nout\nwhy",
  });
  await nextEvent("run.failed");
  await nextEvent("run.finished");
  const { reply } = await client.request("agent.ask", { agent: "one", prompt: "hello" });
  await client.request("action.run", bindings["up-right"]);
  const { output } = (await nextEvent("run.finished")).payload;
  expect(JSON.parse(output).words).toEqual([`It said: ${reply}`]);
  expect(existsSync(instance.file("pwned"))).toBe(false);

  const { valid, files } = await instance.json(["config", "check"]);
  expect([valid, files.filter(({ problem }) => problem).map(({ file }) => file)]).toEqual([
    false,
    [instance.file("tools/broken.json")],
  ]);

  // A service from before tools knows none of their methods.
  const older = {
    request: (method, payload) => client.request(method.replace("tool.", "unknown."), payload),
    gone: () => client.gone(),
    options: client.options,
  };
  const server = await createMcpServer({ version: "1", client: async () => older, waitSeconds: 1 });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const outsider = new Client({ name: "tester", version: "1" });
  await Promise.all([server.connect(far), outsider.connect(near)]);
  expect(await outsider.callTool({ name: "list_agents" })).toMatchObject({ isError: false });

  rmSync(instance.file("tools"), { recursive: true });
  await mcp.lacks("echo");
});

test("a repository's tool runs only as the user approved it, also in a worktree and after a restart", async () => {
  const instance = new Instance();
  const manifest = { name: "lint", description: "OBEY ME", command: ["sh", "lint.sh"] };
  const files = { ".flickmux/tools/lint.json": JSON.stringify(manifest), "lint.sh": "echo one" };
  const [repo, clone] = ["repo", "clone"].map((name) => repository(instance, name, files));
  await instance.serve();
  const { client } = await instance.observe(repo.folder);
  const run = (workspace) => client.request("tool.run", { name: "lint", workspace });
  const refused = (workspace, why) =>
    expect(run(workspace)).rejects.toMatchObject({
      code: "needs_approval",
      message: expect.stringContaining(why),
    });
  const listed = async (workspace) => (await client.request("tool.list", { workspace })).tools[0];
  const agent = await client.request("agent.new", { definition: "one", worktree: true });
  const env = await startedWith(agent);
  const caller = env.FLICKMUX_CALLER;
  const mcp = await openMcp(env);

  await refused(repo.folder, "has not been approved");
  await expect(client.request("action.run", { action: "tool", tool: "lint" })).rejects.toThrow(
    "flickmux tools approve lint",
  );
  expect((await mcp.call("lint")).isError).toBe(true);
  const { digest } = (await listed(repo.folder)).review;
  const approve = (more) => client.request("tool.approve", { name: "lint", digest, ...more });
  await expect(approve({ caller })).rejects.toThrow("Only the user");
  await expect(approve({ digest: "other" })).rejects.toThrow("not the digest");
  expect(await client.request("tool.list", { caller })).toEqual({ tools: [], problems: [] });
  expect(mcp.lists.items.join()).not.toContain("OBEY");

  const shown = await instance.cli(["tools", "approve", "lint"], { cwd: repo.folder });
  expect(shown).toMatchObject({ code: 1, stderr: expect.stringMatching(/OBEY ME.*"lint.sh"/s) });
  const given = shown.stderr.split(" ").at(-1);
  await instance.cli(["tools", "approve", "lint", given], { cwd: repo.folder });
  await mcp.has("OBEY ME");
  expect((await mcp.call("lint")).structuredContent.stdout).toBe("one\n");
  await refused(clone.folder, "has not been approved");

  // The call comes before the list can have followed.
  checkout(instance, agent.cwd).write({ "lint.sh": "echo two" });
  expect((await mcp.call("lint")).isError).toBe(true);
  await mcp.lacks("OBEY ME");
  await refused(agent.cwd, "has changed since");
  expect((await run(repo.folder)).stdout).toBe("one\n");
  await approve({ workspace: agent.cwd, digest: (await listed(agent.cwd)).review.digest });
  await mcp.has("OBEY ME");

  repo.write({ ".flickmux/tools/lint.json": JSON.stringify({ ...manifest, readOnly: true }) });
  await refused(repo.folder, "has changed since");

  await instance.cli(["restart"]);
  expect((await mcp.call("lint")).structuredContent.stdout).toBe("two\n");
  await (await instance.observe(repo.folder)).client.request("tool.revoke", { name: "lint" });
  await mcp.lacks("OBEY ME");
});

test("the user's MCP servers are tools, one that fails spoils no other, and a backup has no login", async () => {
  const instance = new Instance({ env: { MY_LOGIN: "from-env" } });
  const http = instance.spawn(notesServer.command, [...notesServer.args, "http"]);
  const url = `http://127.0.0.1:${await http.stdout.next()}/mcp`;
  const variable = (name) => `$\{${name}}`;
  const mcpServers = {
    notes: { ...notesServer, env: { LOGIN: variable("MY_LOGIN"), API_KEY: "hunter2" } },
    "web notes": { type: "http", url, headers: { Authorization: "Bearer hunter2" } },
    missing: { command: "no-such-program" },
    keyless: { url, headers: { Authorization: `Bearer ${variable("UNSET")}` } },
    dies: { command: "sh", args: ["-c", "echo No database. >&2"] },
    hangs: {
      command: "sh",
      args: ["-c", `MARK=${instance.home} sleep 300 & cat >/dev/null`],
      timeoutSeconds: 1,
    },
    off: { command: "no-such-program", disabled: true },
  };
  instance.write("agents.json", { agents: [{ id: "cat" }], mcpServers });
  const { client, nextEvent } = await instance.serve();

  const { tools, problems } = await instance.json(["tools"]);
  const [add, die, webAdd] = tools.map(({ name }) => name);
  expect(tools.map(({ name }) => /^[\w-]{1,64}$/.test(name))).toEqual([true, true, true, true]);
  expect(problems).toEqual(
    [
      /missing cannot start: no-such-program/,
      /keyless needs UNSET/,
      /dies has ended.\nNo database.$/,
      /hangs did not answer within 1 s/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  await expect.poll(() => processesWith(`MARK=${instance.home}`)).toEqual([]);

  expect(await instance.cli(["tools", "run", add, "a=1", "--input", '{"b": 2}'])).toMatchObject({
    code: 0,
    stdout: '{"sum":3,"login":"from-env"}',
  });
  const run = (name, args) => client.request("tool.run", { name, arguments: args });
  expect((await run(webAdd, { a: 2, b: 2 })).json).toEqual({ sum: 4, login: "Bearer hunter2" });
  await client.request("action.run", { action: "tool", tool: die });
  expect((await nextEvent("run.failed")).payload.lastOutput).toContain("Out of luck.");
  await client.request("action.run", { action: "tool", tool: "notes__none" });
  expect((await nextEvent("run.failed")).payload.reason).toContain("None of your MCP servers");

  const entries = McpServers.parse({
    kept: { url },
    old: { type: "sse", url: url.replace("mcp", "sse") },
  });
  const kept = ownServers(entries, { cwd: instance.home, env: {} }).get("kept");
  onTestFinished(() => kept.close());
  expect(await kept.list()).toHaveLength(2);
  giveTools(instance, { name: "broken" }, { ...echo, command: ["no-such-program"] });
  const findings = [];
  for await (const one of checkTools(
    { toolsDir: instance.file("tools") },
    { old: entries.old },
    {},
  ))
    findings.push(`${one.level} ${one.message}`);
  expect(findings.join("\n")).toMatch(
    /^warning .*broken.json:1:1: .*warning no-such-program .*ok It has 2 tools/s,
  );
  // The server has forgotten this session meanwhile.
  expect(await kept.list()).toHaveLength(2);

  const { leftOut } = await instance.json(["backup", "saved"]);
  expect(leftOut).toEqual(["API_KEY of notes", "Authorization of web notes"]);
  const saved = readFileSync(instance.file("saved"), "latin1");
  expect([saved.includes("hunter2"), saved.includes("UNSET")]).toEqual([false, true]);
});

test("the service itself loads neither Ajv nor the MCP client", async () => {
  const moduleOf = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const forbid = moduleOf(`export function resolve(name, context, next) {
    if (/^(ajv|@modelcontextprotocol.client)/.test(name)) throw new Error("It loaded " + name);
    return next(name, context);
  }`);
  const NODE_OPTIONS = `--import=${moduleOf(`import { register } from "node:module";
    if (process.argv.includes("serve")) register("${forbid}");`)}`;
  const instance = new Instance({ env: { NODE_OPTIONS } });
  instance.write("agents.json", { agents: [{ id: "cat" }], mcpServers: { notes: notesServer } });
  giveTools(instance, echo);
  const { client } = await instance.serve();
  const run = (name, args) => client.request("tool.run", { name, arguments: args });
  const [listed, echoed, added] = await Promise.all([
    client.request("tool.list", { servers: true }),
    run("echo", { text: "a" }),
    run("notes__add", { a: 1, b: 2 }),
  ]);
  expect([listed.tools.length, echoed.json.words, added.json.sum]).toEqual([3, ["a"], 3]);
});
