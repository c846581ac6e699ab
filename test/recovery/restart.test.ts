import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { reconnect } from "../../src/client/index.js";
import { resolvePaths } from "../../src/platform/paths.js";
import { findService, noteText } from "../../src/platform/service-process.js";
import {
  Instance,
  isRunning,
  processesWith,
  scratchFolder,
  statusAgent,
} from "../support/instance.js";
import { atGate } from "../support/outage.js";
import { openTerminal } from "../support/terminal.js";

const agents = [statusAgent("a"), statusAgent("b")];
const ownProcesses = (instance) => processesWith(`FLICKMUX_HOME=${instance.home}`);

/** A service in the background, and a command that waits for a turn that is under way. */
async function startMidTurn(options = {}) {
  const instance = new Instance({ agents, ...options });
  const { pid } = await instance.json(["start"]);
  const { client } = await instance.observe();
  const asked = instance.json(["ask", "a", "gate"]);
  return { instance, pid, client, asked, gate: await atGate(instance, client, "a") };
}

/** An installed copy. What the host loads is copied, so that removing it takes that away too. */
function install(folder, version) {
  for (const part of ["dist", "scripts"]) cpSync(part, join(folder, part), { recursive: true });
  symlinkSync(resolve("build"), join(folder, "build"));
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync("node_modules")) {
    const [from, to] = [resolve("node_modules", name), join(folder, "node_modules", name)];
    if (name === "node-pty" || name === "@xterm") cpSync(from, to, { recursive: true });
    else symlinkSync(from, to);
  }
  const manifest = { ...JSON.parse(readFileSync("package.json", "utf8")), version };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  return [process.execPath, join(folder, "dist/src/cli/main.js")];
}

test("restart replaces the service and the input process, and keeps a pause", async () => {
  const { instance, pid, client, asked, gate } = await startMidTurn();
  const { hostPid } = instance;
  const input = await client.request("input.pause", { paused: true });
  const restarted = await instance.json(["restart"]);
  const status = await instance.json(["status"]);
  expect(status).toMatchObject({ pid: restarted.pid, input: { paused: true } });
  expect([pid, input.pid].filter(isRunning)).toEqual([]);
  expect([instance.hostPid, status.agents[0].pid]).toEqual([hostPid, gate.pid]);
  await gate.pass();
  expect((await asked).status).toBe("done");

  await instance.cli(["stop"]);
  await expect.poll(() => ownProcesses(instance)).toEqual([]);
});

test("under a supervisor the service keeps its pid, and SIGTERM still ends everything", async () => {
  const instance = new Instance({ agents });
  const { service, client } = await instance.serve();
  const agent = await client.request("agent.switch", { agent: "b" });
  for (const _ of [1, 2]) expect((await instance.json(["restart"])).pid).toBe(service.child.pid);
  expect(await instance.json(["status"])).toMatchObject({
    activeAgent: "b",
    agents: [{ state: "stopped" }, { pid: agent.pid }],
  });
  service.child.kill("SIGTERM");
  expect(await service.exited).toBe(0);
  await expect.poll(() => ownProcesses(instance)).toEqual([]);
});

test("restarts that are asked for at once leave one service, with the agents", async () => {
  const { instance, asked, gate } = await startMidTurn();
  const results = await Promise.all([1, 2, 3].map(() => instance.cli(["restart"])));
  expect(results).toMatchObject(Array(3).fill({ code: 0, stderr: "" }));
  await gate.pass();
  expect((await asked).status).toBe("done");
  await instance.cli(["stop"]);
  await expect.poll(() => ownProcesses(instance)).toEqual([]);
});

test("a service that hands over while its note is being read is still found", async () => {
  const paths = resolvePaths(new Instance({ agents }).home);
  for (const file of [paths.lockFile, paths.processFile]) writeFileSync(file, "");
  const found = findService(paths);
  const ended = { ...JSON.parse(noteText(null, process.pid)), birthMark: "of one that has ended" };
  writeFileSync(paths.processFile, JSON.stringify(ended));
  const service = await found;
  rmSync(paths.processFile);
  expect(service).toEqual({ pid: process.pid, problem: null });
});

test("a background service that crashes is started again, each time", async () => {
  const { instance, asked, gate, ...first } = await startMidTurn();
  let { client } = first;
  for (const _ of [1, 2]) {
    process.kill(client.connection.pid, "SIGKILL");
    await client.closed;
    client = await reconnect({ home: instance.home });
  }
  expect((await client.request("state.get", {})).agents[0].pid).toBe(gate.pid);
  client.close();
  await gate.pass();
  expect((await asked).status).toBe("done");
  expect((await instance.cli(["logs"])).stdout).toContain("has crashed, and is being started");
});

test("under serve a crash is left to the supervisor, and stop ends what is left", async () => {
  const instance = new Instance({ agents });
  const { service, client } = await instance.serve();
  const { pid } = await client.request("agent.switch", { agent: "a" });
  const terminal = openTerminal(instance);
  await terminal.shows("[1 a]");
  service.child.kill("SIGKILL");
  await terminal.shows("Waiting for the service");
  expect(await terminal.exited).toBe(1);
  expect(terminal.screen.terminal.buffer.active.type).toBe("normal");
  expect((await instance.cli(["status"])).code).toBe(1);
  expect(isRunning(pid)).toBe(true);
  expect((await instance.cli(["stop"])).stdout).toContain(
    "The agents that it left have been ended",
  );
  await expect.poll(() => ownProcesses(instance)).toEqual([]);
});

test("a service that cannot start leaves the agents to the one that can", async () => {
  const { instance, asked, gate } = await startMidTurn();
  instance.write("broken.js", "process.exit(1)");
  const { client } = await instance.observe();
  await expect(client.request("service.restart", { script: "/no/such" })).rejects.toThrow(
    "Nothing was restarted",
  );
  await client.request("service.restart", { script: instance.file("broken.js") });
  await client.closed;
  await gate.pass();
  await instance.cli(["start"]);
  expect((await asked).status).toBe("done");
});

test("on a terminal, stop names the running turns and asks", async () => {
  const { instance, asked, gate } = await startMidTurn();
  const declined = openTerminal(instance, ["stop"]);
  await declined.shows(`a in ${instance.home}: gate`);
  await declined.shows("[y/N]");
  declined.type("\r");
  expect(await declined.exited).toBe(1);
  expect(isRunning(gate.pid)).toBe(true);

  const agreed = openTerminal(instance, ["stop"]);
  await agreed.shows("[y/N]");
  agreed.type("y\r");
  expect(await agreed.exited).toBe(0);
  expect(await asked).toMatchObject({ status: "exited", message: "the agent was stopped" });
  await expect.poll(() => ownProcesses(instance)).toEqual([]);

  await instance.cli(["ask", "a", "over"]);
  expect(await openTerminal(instance, ["stop"]).exited).toBe(0);
});

test("a newer build takes over from a host whose files have been replaced", async () => {
  const folder = join(scratchFolder(), "flickmux");
  const { instance, asked, gate } = await startMidTurn({ command: install(folder, "0.1.0") });
  const { hostPid } = instance;
  rmSync(folder, { recursive: true });
  install(folder, "0.2.0");
  // Whatever the host were to load from now on would fail.
  rmSync(join(folder, "dist/src/host/process"), { recursive: true });
  rmSync(join(folder, "node_modules/node-pty"), { recursive: true });

  expect((await instance.cli(["status"])).stderr).toBe(
    "This is flickmux 0.2.0, which is newer than the running service (0.1.0). To replace that: flickmux restart",
  );
  expect(await instance.json(["restart"])).toMatchObject({ version: "0.2.0" });
  expect((await instance.cli(["status"])).stderr).toBe("");
  const { client } = await instance.observe();
  expect((await client.request("service.get", {})).host).toEqual({
    pid: hostPid,
    version: "0.1.0",
  });
  await gate.pass();
  expect(await asked).toMatchObject({ status: "done", reply: "at the gate\na: gate" });
  expect((await instance.json(["ask", "b", "new"])).reply).toBe("b: new");

  await instance.cli(["stop"]);
  await expect.poll(() => ownProcesses(instance)).toEqual([]);
  expect(existsSync(instance.file("service.host"))).toBe(false);
});
