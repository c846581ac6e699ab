import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { drive } from "../support/driver.js";
import { Instance, isRunning } from "../support/instance.js";

const socketsOf = (client) => dirname(client.connection.control.replace("ipc://", ""));
const remove = (...paths) => {
  for (const path of paths) rmSync(path, { recursive: true });
};

test("deleted files are put back, time after time, and running agents keep their hooks", async () => {
  const args = [resolve("test/support/hermes-stand-in.mjs")];
  const hermes = { id: "hermes", command: process.execPath, args, configDir: "." };
  const instance = new Instance({ agents: [hermes] });
  await instance.cli(["agents", "setup", "hermes", "--yes"]);
  const { client, service, ask, status, gestures, stateWhere } = await drive(instance, "hermes");
  await ask("first");
  const { pid } = await status();
  const { input } = await client.request("state.get", {});
  const sockets = socketsOf(client);
  const stateFiles = ["connection.json", "service.lock"].map((name) => instance.file(name));

  remove(instance.file("service-bin"));
  await expect.poll(() => existsSync(instance.file("service-bin/flickmux_hook"))).toBe(true);
  remove(sockets, ...stateFiles);
  expect(await ask("second")).toMatchObject({ evidence: "hook", reply: "second" });
  expect((await instance.json(["start"])).pid).toBe(service.child.pid);
  expect((await status()).pid).toBe(pid);
  expect(statSync(sockets).mode & 0o777).toBe(0o700);
  expect(statSync(stateFiles[0]).mode & 0o777).toBe(0o600);
  expect((await instance.cli(["serve"])).stderr).toContain("already running");

  await stateWhere((state) => state.input.pid && state.input.pid !== input.pid);
  await client.onGesture(gestures.push);
  const newcomer = await instance.observe();
  await client.request("stroke.submit", { points: [0, 100, 200].map((x) => [x, 0, x]) });
  for (const feed of [gestures, newcomer.gestures]) await feed.next();
  await newcomer.nextEvent("gesture.handled");

  remove(`${sockets}/control`);
  instance.write("connection.json", "");
  expect(await instance.json(["stop"])).toEqual({ stopped: true });
  expect(await service.exited).toBe(0);
  expect([sockets, stateFiles[0]].filter(existsSync)).toEqual([]);
});

test("a socket folder that is no longer private is not used, and commands say so", async () => {
  const instance = new Instance();
  const { client, service } = await instance.serve();
  const sockets = socketsOf(client);
  service.child.kill("SIGSTOP");
  remove(sockets);
  mkdirSync(sockets);
  chmodSync(sockets, 0o777);
  service.child.kill("SIGCONT");

  await service.stderr.next((line) => line.includes("not a private folder"));
  expect(await instance.cli(["status"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${sockets} is not a private folder`),
  });
  expect(readdirSync(sockets)).toEqual([]);
  expect(existsSync(instance.file("connection.json"))).toBe(false);

  remove(sockets);
  await expect.poll(() => existsSync(instance.file("connection.json"))).toBe(true);
  expect((await instance.json(["status"])).pid).toBe(service.child.pid);
});

test("a frozen service with no connection.json is called frozen, and can be ended", async () => {
  const instance = new Instance();
  const { client, service } = await instance.serve();
  const agent = await client.request("agent.switch", { agent: "one" });
  service.child.kill("SIGSTOP");
  onTestFinished(() => void service.child.kill("SIGCONT"));
  remove(instance.file("connection.json"));

  const stderr = expect.stringMatching(`not answer .pid ${service.child.pid}.*stop --force`);
  for (const command of ["status", "start", "stop"]) {
    expect(await instance.cli([command])).toEqual({ code: 1, stdout: "", stderr });
  }
  expect(await instance.json(["stop", "--force"])).toEqual({ stopped: true });
  expect([service.child.pid, agent.pid].filter(isRunning)).toEqual([]);
  expect(await instance.json(["stop", "--force"])).toEqual({ stopped: false });
});

test("stop fails while the process lives on, and --force kills it", async () => {
  const instance = new Instance();
  const hang = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000)";
  instance.write("hang.cjs", `process.once("beforeExit", () => ${hang});`);
  const service = instance.spawn(process.execPath, [
    "-r",
    "./hang.cjs",
    instance.command[1],
    "serve",
  ]);
  await service.stderr.next((line) => line.includes("is ready"));

  expect(await instance.cli(["stop", "--timeout", "0.5"])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("is still running after 0.5 s"),
  });
  expect(await instance.json(["stop", "--force", "--timeout", "0.1"])).toEqual({
    stopped: true,
    killed: true,
  });
  expect(isRunning(service.child.pid)).toBe(false);
});

test("--force leaves alone a process that has come by a dead service's id", async () => {
  const instance = new Instance();
  const { service } = await instance.serve();
  service.child.kill("SIGKILL");
  await service.exited;
  const { pid } = instance.spawn("sleep", ["600"]).child;
  for (const name of ["connection.json", "service.process"]) {
    instance.write(name, { ...JSON.parse(readFileSync(instance.file(name), "utf8")), pid });
  }
  expect(await instance.json(["stop", "--force"])).toEqual({ stopped: false });
  expect(isRunning(pid)).toBe(true);
});
