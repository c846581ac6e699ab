// The unit under a real systemd.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { Instance, isRunning } from "../support/instance.js";
import { openInTmux, parentAgent, pidsIn } from "../support/offspring.js";
import { standIn } from "../support/stand-in.js";
import { canRunManager, startUserManager } from "./user-manager.js";

/** A service under its unit, whose agent has a child and has let go of a tmux server. */
async function underUnit(prepare = async (_) => {}) {
  const instance = new Instance({ agents: [parentAgent] });
  const { systemctl, exited } = await startUserManager(instance);
  const unit = basename((await instance.json(["autostart", "enable"])).places[1]);
  await prepare({ instance, systemctl });
  const show = (name, of = unit) => systemctl("show", "--value", "-p", name, of);
  const ready = (count) =>
    expect
      .poll(() => readFileSync(instance.file("service.log"), "utf8").split("is ready").length - 1)
      .toBe(count);
  const ask = async (prompt) => pidsIn((await instance.json(["ask", "parent", prompt])).reply);
  const agentPid = async () => (await instance.json(["status"])).agents[0].pid;

  await systemctl("start", unit);
  await ready(1);
  const { tmux, bare } = await ask("tmux bare");
  const own = [await agentPid(), bare];
  const daemons = [tmux, openInTmux(instance.home)];
  return { instance, systemctl, exited, unit, show, ready, ask, agentPid, own, daemons };
}

describe.runIf(canRunManager)("under systemd", () => {
  test("agents outlive a restart of the service in place, and its crash", async () => {
    const { instance, show, ready, ask, agentPid, own, daemons } = await underUnit();
    const main = await show("MainPID");
    expect((await instance.cli(["restart"])).code).toBe(0);
    expect([await show("MainPID"), await show("NRestarts")]).toEqual([main, "0"]);

    process.kill(Number(main), "SIGKILL");
    await ready(3);
    expect(await show("NRestarts")).toBe("1");
    expect(await agentPid()).toBe(own[0]);
    const all = [...own, ...daemons, (await ask("piped")).piped];
    expect(all.filter(isRunning)).toEqual(all);

    const environment = readFileSync(`/proc/${own[0]}/environ`, "utf8");
    expect(environment).not.toMatch(/INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|MANAGERPID/);
    const scope = basename(readFileSync(`/proc/${own[0]}/cgroup`, "utf8").match(/^0::.*/m)[0]);
    expect(await show("OOMPolicy", scope)).toBe("continue");
  });

  test.each(["restart", "stop"])(
    "systemctl %s ends agents, but not their daemons",
    async (verb) => {
      const { systemctl, unit, show, own, daemons } = await underUnit();
      await systemctl(verb, unit);
      expect(own.filter(isRunning)).toEqual([]);
      expect(daemons.filter(isRunning)).toEqual(daemons);
      expect(await show("Result")).toBe("success");
    },
  );

  test("flickmux stop leaves the unit stopped", async () => {
    const { instance, show, own, daemons } = await underUnit();
    await instance.cli(["stop"]);
    await expect.poll(() => show("ActiveState")).toBe("inactive");
    expect([...own, ...daemons].filter(isRunning)).toEqual(daemons);
  });

  test("a logout ends everything, and the service starts nothing anew on its way out", async () => {
    const { instance, systemctl, exited, own, daemons } = await underUnit();
    const log = () => readFileSync(instance.file("service.log"), "utf8");
    const before = log();
    await systemctl("exit");
    await exited;
    expect([...own, ...daemons].filter(isRunning)).toEqual([]);
    expect(log().slice(before.length)).not.toMatch(/host/i);
  });

  test("where systemd-run fails, agents run inside the unit, and the log says so", async () => {
    const { instance, ready, show, ask, own } = await underUnit(({ instance, systemctl }) => {
      standIn(instance.file("bin"), "systemd-run", "exit 1");
      return systemctl("set-environment", `PATH=${instance.file("bin")}:/usr/bin:/bin`);
    });
    expect((await instance.cli(["logs"])).stdout).toContain("no scope");
    process.kill(Number(await show("MainPID")), "SIGKILL");
    await ready(2);
    expect(own.filter(isRunning)).toEqual([]);
    expect(isRunning((await ask("piped")).piped)).toBe(true);
  });
});
