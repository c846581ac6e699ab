// However an agent goes, its children go with it, and what it has let go of stays.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { resolvePaths } from "../../src/platform/paths.js";
import { markName } from "../../src/platform/strays.js";
import { drive } from "../support/driver.js";
import { Instance, isRunning, processesWith } from "../support/instance.js";
import { openInTmux, parentAgent, pidsIn } from "../support/offspring.js";

/** Agents are told where Node is too, and they alone get a mark. */
const isAgents = (pid) => readFileSync(`/proc/${pid}/environ`, "latin1").includes(markName);

test.each([
  ["exits", ({ type }) => type("exit\r")],
  ["is killed", ({ pid }) => process.kill(pid, "SIGKILL")],
  ["is restarted", ({ instance }) => instance.cli(["agents", "restart", "parent"])],
  ["ends with flickmux stop", ({ instance }) => instance.cli(["stop"])],
  ["loses its host", ({ instance }) => process.kill(instance.hostPid, "SIGKILL")],
])("an agent that %s leaves only its daemons", async (_, end) => {
  const instance = new Instance({ agents: [parentAgent] });
  const driver = await drive(instance, "parent");
  const daemons = pidsIn((await driver.ask("tmux loose")).reply);
  const children = pidsIn((await driver.ask("piped shown bare nested")).reply);
  const staying = [daemons.tmux, daemons.loose, openInTmux(instance.home)];
  const { pid } = await driver.status();
  const going = [pid, ...Object.values(children)];
  expect(going.filter(isRunning)).toHaveLength(5);

  await end({ ...driver, instance, pid });
  await expect.poll(() => going.filter(isRunning)).toEqual([]);
  await instance.cli(["stop"]);
  // With the host and its reapers gone, nothing is left that could end them.
  const reapers = () => processesWith(`FLICKMUX_NODE=${resolvePaths(instance.home).nodeLink}`);
  await expect.poll(() => reapers().filter((one) => !isAgents(one))).toEqual([]);
  expect(staying.filter(isRunning)).toEqual(staying);
});
