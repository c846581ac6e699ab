import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cliPath, Instance } from "../support/instance.js";
import { RIGHT } from "./behaviour.js";
import { fromHex, useWine } from "./wine/desk.js";
import { onWindows } from "./wine/session.js";

const rig = useWine();
const standIn = onWindows(join(import.meta.dirname, "wine/agent.mjs"));

/** A flickmux whose PATH has `stand-in.cmd`, in a folder with a space in its name. */
async function install(agents, gestures?) {
  const desk = await rig();
  const instance = new Instance({ agents, gestures });
  const shim = instance.file("npm bin/stand-in.cmd");
  mkdirSync(dirname(shim));
  writeFileSync(shim, `@ECHO off\r\n"node.exe" "${standIn}" %*\r\n`);
  const options = { cwd: instance.home, path: dirname(shim) };
  const env = { FLICKMUX_HOME: onWindows(instance.home) };
  const cli = (...args) => desk.session.node([onWindows(cliPath), ...args], { ...options, env });
  return {
    ...desk,
    instance,
    json: async (...args) => JSON.parse((await cli(...args, "--json")).stdout),
    started: () => JSON.parse(readFileSync(instance.file("started.json"), "utf8")),
    async isRunning(pid) {
      return (await desk.session.node(["-e", `process.kill(${pid}, 0)`])).code === 0;
    },
  };
}

const agent = (id, more = {}) => ({ id, kind: "claude", command: "stand-in", ...more });

test("a swipe reaches a subscriber and starts an agent, which answers through its hooks", async () => {
  // No percent signs: Wine's cmd.exe expands a batch file's arguments a second time.
  const args = ["two words", 'say "hi" & go', "a|b<c>d^e", "C:\\dir\\", "", "中文"];
  const { instance, mouse, json, started, isRunning } = await install([
    agent("one"),
    agent("two", { args }),
  ]);
  const { pid } = await json("start");
  const { client, gestures, nextEvent, stateWhere } = await instance.observe();
  const { input } = await stateWhere((state) => state.input.backend === "windows");
  expect(client.connection.control).toMatch(/^tcp:\/\/127\.0\.0\.1:\d+$/);
  await mouse.draw(RIGHT);
  await gestures.next(({ payload }) => payload.name === "swipe-right");
  expect((await nextEvent("agent.switched")).agentId).toBe("two");

  expect(await json("ask", "two", "hello")).toMatchObject({ status: "done", reply: "heard hello" });
  expect(started().args.slice(-args.length)).toEqual(args);
  expect(JSON.parse(started().args[1]).mcpServers.flickmux.args[0]).toBe(onWindows(cliPath));
  expect(JSON.stringify(await json("history", "two"))).toContain("heard hello");
  await client.request("agent.switch", { agent: "one" });
  expect((await json("ask", "one", "more")).reply).toMatch(/^heard more \/ .*asking two: hello/);

  expect(await json("stop")).toEqual({ stopped: true });
  for (const ended of [pid, input.pid, started().pid]) {
    await expect.poll(() => isRunning(ended)).toBe(false);
  }
}, 180_000);

test("an agent's exit is reported, and leaves nothing that keeps the service alive", async () => {
  const { instance, json, isRunning } = await install([agent("one")]);
  const { pid } = await json("start");
  const { client, stateWhere } = await instance.observe();
  await client.request("agent.ask", { agent: "one", prompt: "quit" });
  await stateWhere(({ agents }) => agents[0].state === "exited");
  await client.request("service.stop", {});
  await expect.poll(() => isRunning(pid)).toBe(false);
}, 180_000);

test("an agent outlives a restart and a crash of the service, and ends with a stop", async () => {
  const { session, json, started, isRunning } = await install([agent("one")]);
  const first = await json("start");
  await json("ask", "one", "before");
  const agentPid = started().pid;

  const second = await json("restart");
  expect(second.pid).not.toBe(first.pid);
  expect((await json("ask", "one", "restarted")).reply).toBe("heard restarted");
  await session.node(["-e", `process.kill(${second.pid}, "SIGKILL")`]);
  expect((await json("ask", "one", "crashed")).reply).toBe("heard crashed");
  expect(started().pid).toBe(agentPid);

  await json("stop");
  await expect.poll(() => isRunning(agentPid)).toBe(false);
}, 180_000);

test("a backup is restored, but not under a running service", async () => {
  const { instance, json } = await install([agent("one")]);
  await json("start");
  await json("ask", "one", "remember");
  expect(await json("backup", "saved.db")).not.toHaveProperty("error");
  expect((await json("restore", "saved.db")).error.code).toBe("already_running");
  await json("stop");
  rmSync(instance.file("history.db"));
  expect(await json("restore", "saved.db")).not.toHaveProperty("error");
  expect(JSON.stringify(await json("history", "one"))).toContain("heard remember");
}, 180_000);

test("mail for a desktop agent wakes its window", async () => {
  const { instance, json, send, typed } = await install([]);
  const agents = [agent("one"), { id: "chat", kind: "desktop", window: { class: "chat" } }];
  instance.write("agents.json", { mailbox: "mail", agents });
  await send("app chat 0 0 100 100");
  await json("start");
  const { client, stateWhere } = await instance.observe();
  await stateWhere(({ input }) => input.backend === "windows");
  client.request("agent.ask", { agent: "chat", prompt: "hello" }).catch(() => {});
  await expect.poll(() => typed("key")).toContainEqual(["chat", "13", "1"]);
  expect(fromHex((await typed("pasted"))[0][1])).toContain(onWindows(instance.file("mail")));
}, 180_000);

// Wine 8's taskkill refuses /t, so here the child goes with the job that Node keeps it in.
test("run has a console to hand down, and its time-out ends it", async () => {
  const { instance, json, isRunning } = await install([agent("one")]);
  instance.write(
    "parent.cjs",
    String.raw`require("fs").openSync("\\\\.\\CONOUT$", "w");
    const options = { stdio: "ignore" };
    const child = require("child_process").spawn("node", ["-e", "setInterval(() => {}, 1e3)"], options);
    console.log(String(child.pid));`,
  );
  await json("start");
  const { client, nextEvent } = await instance.observe();
  const command = ["node", "parent.cjs"];
  await client.request("action.run", { action: "run", command, timeoutSeconds: 15 });
  const { payload } = await nextEvent("run.finished");
  expect(payload).toMatchObject({ timedOut: true, output: expect.stringMatching(/^\d+\s*$/) });
  await expect.poll(() => isRunning(Number(payload.output))).toBe(false);
}, 180_000);

test("run starts a .cmd file, and a setting that Windows cannot honour is refused", async () => {
  const { instance, json } = await install([agent("one")]);
  writeFileSync(instance.file("npm bin/greet.cmd"), "@ECHO off\r\nECHO hello %1\r\n");
  await json("start");
  const { client, nextEvent } = await instance.observe();
  await client.request("action.run", { action: "run", command: ["greet", "you"] });
  expect((await nextEvent("run.finished")).payload).toMatchObject({
    code: 0,
    output: 'hello "you"\r\n',
  });

  instance.write("agents.json", { agents: [agent("one", { sleep: "suspend" })] });
  expect((await nextEvent("config.problems")).payload.problems[0]).toContain("cannot suspend");
}, 180_000);
