import { copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { drive } from "../support/driver.js";
import { cliPath, Instance, isRunning, scratchFolder } from "../support/instance.js";
import { standIn } from "../support/stand-in.js";

const hermes = {
  id: "hermes",
  command: process.execPath,
  args: [resolve("test/support/hermes-stand-in.mjs")],
  configDir: ".",
};

const findingsOf = async (instance) =>
  Object.fromEntries((await instance.json(["doctor"])).findings.map((one) => [one.check, one]));

test("when Node moves, as under nvm, all that the service starts with it goes on", async () => {
  const nvm = scratchFolder();
  const [before, after] = ["it's old", "new"].map((version) => `${nvm}/${version}/bin`);
  mkdirSync(before, { recursive: true });
  copyFileSync(process.execPath, `${before}/node`);
  // No PATH has the system's Node on it.
  symlinkSync("/bin/sleep", `${before}/sleep`);
  standIn(`${nvm}/ancient`, "node", `echo "12.22.0 $0"`);
  const deaf = { id: "deaf", command: "/bin/sh", args: ["-c", "trap '' HUP; echo on; sleep 600"] };
  const instance = new Instance({
    agents: [hermes, deaf],
    command: [`${before}/node`, cliPath],
    env: { PATH: before },
  });
  instance.write(".profile", `PATH="${before}"`);
  await instance.cli(["agents", "setup", "hermes", "--yes"]);
  const { client, service, ask, stateWhere } = await drive(instance, "hermes");
  await ask("first");
  const { pid: deafPid } = await client.request("agent.switch", { agent: "deaf" });
  onTestFinished(() => void (isRunning(deafPid) && process.kill(-deafPid, "SIGKILL")));
  const read = async () => (await client.request("terminal.read", { agent: "deaf" })).data;
  await expect.poll(read).toContain("on");
  const { input, agents } = await client.request("state.get", {});

  instance.write(".profile", `PATH="${nvm}/ancient:${after}"`);
  renameSync(`${nvm}/it's old`, `${nvm}/new`);
  instance.command = [process.execPath, cliPath];
  process.kill(input.pid, "SIGKILL");
  await stateWhere((state) => state.input.pid && state.input.pid !== input.pid);
  expect(await ask("second")).toMatchObject({ evidence: "hook", reply: "second" });

  const offer = parse(readFileSync(instance.file("config.yaml"), "utf8")).mcp_servers.flickmux;
  const own = readFileSync(`/proc/${agents[0].pid}/environ`, "utf8").split("\0");
  const passed = own.map((pair) => pair.split(/=(.*)/s, 2)).filter(([name]) => name in offer.env);
  const mcp = new Client({ name: "test", version: "1" });
  const env = { PATH: before, ...Object.fromEntries(passed) };
  await mcp.connect(new StdioClientTransport({ command: offer.command, args: offer.args, env }));
  expect((await mcp.listTools().finally(() => mcp.close())).tools).not.toEqual([]);

  const findings = await findingsOf(instance);
  expect(findings.node).toMatchObject({
    level: "warning",
    message: `The Node that the service started with, ${before}/node, is gone. It now uses ${after}/node.`,
  });
  expect(findings).not.toHaveProperty(["hooks of hermes"]);

  await instance.cutPower(service);
  await expect.poll(() => isRunning(deafPid)).toBe(false);
});

test("doctor fails when no Node is found, and on a Hermes that names a lost one directly", async () => {
  const bin = scratchFolder();
  copyFileSync(process.execPath, `${bin}/node`);
  const instance = new Instance({
    agents: [hermes],
    command: [`${bin}/node`, cliPath],
    env: { PATH: bin },
  });
  instance.write(".profile", `PATH=${bin}`);
  const command = `'${bin}/node' '${resolve("dist/src/agents/hook-relay.cjs")}'`;
  instance.write("config.yaml", { hooks: { post_llm_call: [{ command }] } });
  await instance.serve();
  renameSync(`${bin}/node`, `${bin}/gone`);
  instance.command = [process.execPath, cliPath];

  expect(await findingsOf(instance)).toMatchObject({
    node: { level: "failure", message: expect.stringContaining("has found no other") },
    "hooks of hermes": {
      level: "failure",
      message: expect.stringContaining(`names ${bin}/node, which is gone`),
      fix: "flickmux agents setup hermes",
    },
  });
});
