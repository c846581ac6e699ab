import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { connect, limits } from "../../src/client/index.js";
import { encode } from "../../src/protocol/codec.js";
import { builtinOutlines, strokeAlong } from "../../src/protocol/outlines.js";
import { Instance, isRunning, shellAgent } from "../support/instance.js";
import { rawSocket } from "../support/raw-socket.js";

const draw = (client, name) =>
  client.request("stroke.submit", { points: strokeAlong(builtinOutlines.get(name)) });

describe("discovery", () => {
  test("connection.json and the sockets are private, and go when the service does", async () => {
    const instance = new Instance();
    const { service, client } = await instance.serve();
    const file = instance.file("connection.json");
    const connection = JSON.parse(readFileSync(file, "utf8"));
    const sockets = dirname(connection.control.replace("ipc://", ""));
    expect(connection).toMatchObject({ protocol: 1, pid: service.child.pid });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(statSync(sockets).mode & 0o777).toBe(0o700);

    const agent = await client.request("agent.switch", { agent: "two" });
    const { input } = await client.request("state.get", {});
    service.child.kill("SIGTERM");
    expect(await service.exited).toBe(0);
    expect([file, sockets].filter(existsSync)).toEqual([]);
    expect([agent.pid, input.pid].filter(isRunning)).toEqual([]);
  });

  test("a second service refuses to start and leaves the first untouched", async () => {
    const instance = new Instance();
    const { client } = await instance.serve();
    const before = readFileSync(instance.file("connection.json"), "utf8");

    const second = await instance.cli(["serve"]);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
    expect(readFileSync(instance.file("connection.json"), "utf8")).toBe(before);
    expect((await instance.json(["status"])).pid).toBe(client.connection.pid);
  });

  test("after kill -9 clients fail at once, and a new service starts", async () => {
    const instance = new Instance();
    const { service, client } = await instance.serve();
    service.child.kill("SIGKILL");
    await client.closed;
    // The input process shares the service's stderr, so this also waits for it to exit.
    await service.exited;
    await expect(client.request("state.get", {})).rejects.toMatchObject({ code: "not_running" });
    await expect(connect({ home: instance.home })).rejects.toMatchObject({ code: "not_running" });
    await instance.serve();
  });
});

describe("gestures", () => {
  test("swipes step through the agents, which stay alive", async () => {
    const { client, gestures, nextEvent } = await new Instance().serve();
    const { pid } = await client.request("agent.switch", { agent: "one" });
    const visited = [];
    for (const name of ["swipe-right", "swipe-right", "swipe-right", "swipe-left"]) {
      await draw(client, name);
      expect((await gestures.next()).payload.name).toBe(name);
      visited.push((await nextEvent("agent.switched")).agentId);
    }
    expect(visited).toEqual(["two", "three", "one", "three"]);
    expect(gestures.items.map(({ seq }) => seq)).toEqual([1, 2, 3, 4]);
    expect((await client.request("state.get", {})).agents[0].pid).toBe(pid);
  });

  test("panel actions are published, some only while a front end has focus", async () => {
    const instance = new Instance();
    const { client, nextEvent } = await instance.serve();
    await draw(client, "circle");
    expect(await nextEvent("panel.menu")).toMatchObject({ workspace: instance.home });
    await nextEvent("gesture.handled");
    await draw(client, "swipe-up");
    expect((await nextEvent("gesture.handled")).payload.outcome).toBe("unfocused");
    await client.request("focus.set", { focus: "input" });
    await client.request("draft.set", { agent: "one", text: "hello" });
    await draw(client, "swipe-up");
    expect(await nextEvent("panel.submit")).toMatchObject({ agentId: "one" });
  });

  test("gestures.json rebinds and unbinds", async () => {
    const bindings = { circle: "agent.previous", "swipe-right": null };
    const { client, nextEvent } = await new Instance({ gestures: { bindings } }).serve();
    await draw(client, "swipe-right");
    expect((await nextEvent("gesture.handled")).payload.outcome).toBe("unbound");
    await draw(client, "circle");
    expect((await nextEvent("agent.switched")).agentId).toBe("three");
  });

  test("a killed input process is replaced, with a new epoch and the same agents", async () => {
    const instance = new Instance();
    const { client, gestures, stateWhere } = await instance.serve();
    const agent = await client.request("agent.switch", { agent: "one" });
    await draw(client, "circle");
    const { epoch } = await gestures.next();
    const { input } = await client.request("state.get", {});

    process.kill(input.pid, "SIGKILL");
    await stateWhere((state) => state.input.pid && state.input.pid !== input.pid);
    const after = await instance.observe();
    await draw(client, "swipe-right");
    expect((await after.gestures.next()).epoch).not.toBe(epoch);
    const state = await stateWhere(({ activeAgent }) => activeAgent === "two");
    expect(state.agents[0].pid).toBe(agent.pid);
  });
});

describe("agents", () => {
  test("one that exits keeps its last output, and a missing command is named", async () => {
    const agents = [shellAgent("brief", "echo last words; exit 3"), { id: "no-such-program" }];
    const { client, stateWhere } = await new Instance({ agents }).serve();
    await client.request("agent.switch", { agent: "brief" });
    await client.request("action.run", { action: "agent.next" });
    const state = await stateWhere((now) => now.agents.every((agent) => agent.state === "exited"));
    expect(state.agents.map(({ exit }) => exit)).toEqual([
      { reason: "exited with code 3", code: 3, lastOutput: "I am brief\nlast words" },
      { reason: "command not found: no-such-program", code: null, lastOutput: "" },
    ]);
  });

  test("the last output of one that exits in a flood is never lost", async () => {
    const agents = ["a", "b", "c", "d", "e", "f"].map((id) => shellAgent(id, "exec seq 30000"));
    const { client, stateWhere } = await new Instance({ agents }).serve();
    await Promise.all(agents.map(({ id }) => client.request("agent.switch", { agent: id })));
    const state = await stateWhere((now) => now.agents.every(({ exit }) => exit));
    expect(state.agents.map(({ exit }) => exit.lastOutput.slice(-5))).toEqual(
      Array(6).fill("30000"),
    );
  });

  test("each repository has its own, started in its root", async () => {
    const instance = new Instance({ agents: [shellAgent("where", "pwd; exit")] });
    mkdirSync(instance.file("repo/.git"), { recursive: true });
    mkdirSync(instance.file("repo/deep"));
    await instance.serve();
    const { client, stateWhere } = await instance.observe(instance.file("repo/deep"));
    await client.request("agent.switch", { agent: "where" });

    const state = await stateWhere(({ agents }) => agents[0].exit);
    expect(state.workspace).toBe(instance.file("repo"));
    expect(state.agents[0].exit.lastOutput).toBe(`I am where\n${instance.file("repo")}`);
    const home = await client.request("state.get", { workspace: instance.home });
    expect(home.agents[0].state).toBe("stopped");
  });
});

describe("control", () => {
  const request = (method, payload) => encode({ type: "request", id: 7, method, payload });

  test("each kind of bad request gets its code, and the service goes on", async () => {
    const { client } = await new Instance().serve();
    const { send, frames } = rawSocket(client.connection.control);
    const backwards = [
      [0, 0, 9],
      [200, 0, 1],
    ];
    for (const [frame, id, code] of [
      [Buffer.from([0x82, 0xa1]), null, "bad_request"],
      [Buffer.alloc(0), null, "bad_request"],
      [encode(null), null, "bad_request"],
      [[encode({}), encode({})], null, "bad_request"],
      [encode({ id: 7, method: "state.get" }), 7, "bad_request"],
      [request("constructor", {}), 7, "unknown_method"],
      [request("agent.switch", { agent: 5 }), 7, "invalid_payload"],
      [request("agent.switch", { agent: "nobody" }), 7, "unknown_agent"],
      [request("state.get", { workspace: "relative" }), 7, "unknown_workspace"],
      [request("terminal.write", { agent: "two", data: "x" }), 7, "agent_not_running"],
      [request("terminal.close", { stream: 1 }), 7, "unknown_stream"],
      [request("stroke.submit", { points: backwards }), 7, "invalid_stroke"],
    ]) {
      await send(frame);
      expect(await frames.next()).toMatchObject({ type: "error", id, payload: { code } });
    }
    await send(request("state.get", { unknownField: 1 }));
    expect(await frames.next()).toMatchObject({
      type: "response",
      payload: { activeAgent: "one" },
    });
  });

  test("catch-up gives the missed events, or a snapshot when they are gone", async () => {
    const { client, events, stateWhere } = await new Instance().serve();
    const { epoch, seq } = await client.request("state.get", {});
    await client.request("agent.switch", { agent: "two" });
    const followed = await stateWhere(
      ({ activeAgent, agents }) => activeAgent === "two" && agents[1].state === "idle",
    );
    expect(followed).toEqual(await client.request("state.get", {}));
    expect(await client.request("events.since", { epoch, seq })).toEqual({ events: events.items });
    expect(await client.request("events.since", { epoch: "old", seq })).toEqual({
      snapshot: followed,
    });

    for (let sent = 0; sent < limits.retainedEvents; sent++) {
      await client.request("action.run", { action: "agent.next" });
    }
    expect(await client.request("events.since", { epoch, seq })).toHaveProperty("snapshot");
  });

  test("a viewer with no credit does not stall the agent, and resumes from a fresh screen", async () => {
    const agents = [shellAgent("flood", "seq 200000; echo finished")];
    const { client, stateWhere } = await new Instance({ agents }).serve();
    const { send, frames } = rawSocket(client.connection.control);
    await send(request("terminal.open", { cols: 80, rows: 24 }));
    await stateWhere((state) => state.agents[0].state === "exited");

    await send(request("terminal.credit", { stream: 7, bytes: limits.streamCreditBytes }));
    const fresh = await frames.next(({ payload }) => payload?.data?.includes("finished"));
    expect(fresh.payload.kind).toBe("screen");
    const earlier = frames.items.slice(0, frames.items.indexOf(fresh));
    const received = earlier.map(({ payload }) => payload?.data ?? "").join("");
    expect(fresh.payload.offset).toBe(received.length);
    expect(received.length).toBeLessThan(2 * limits.streamCreditBytes);
  });
});

test("the processes that run all day load no library that they have no use for", async () => {
  const { service, client } = await new Instance({ env: { NODE_DEBUG: "esm" } }).serve();
  const { input } = await client.request("state.get", {});
  const loadedBy = (pid) =>
    service.stderr.items.filter((line) => line.startsWith(`ESM ${pid}:`)).join();
  await expect.poll(() => loadedBy(input.pid)).toContain("/node_modules/zeromq/");
  expect(loadedBy(input.pid).includes("/node_modules/zod/")).toBe(false);
  expect(loadedBy(service.child.pid)).toContain("/node_modules/zod/");
  expect(
    /node_modules\/(yaml|@modelcontextprotocol|@clack)/.exec(loadedBy(service.child.pid))?.[0],
  ).toBeUndefined();
});
