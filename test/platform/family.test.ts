// Who counts as a program's own where no census has been taken, and who never does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readlinkSync } from "node:fs";
import { spawn as spawnInPty } from "node-pty";
import { expect, onTestFinished, test } from "vitest";
import { familyOf, hangUp, killFamily, lineageOf } from "../../src/platform/family.js";
import { rowOf, ticksNow } from "../../src/platform/process-table.js";
import { markName } from "../../src/platform/strays.js";
import { Feed } from "../support/feed.js";
import { isRunning, scratchFolder } from "../support/instance.js";
import { endWithTest, openInTmux, parentAgent, pidsIn } from "../support/offspring.js";

async function parentOf(words) {
  const cwd = scratchFolder();
  const since = ticksNow();
  const env = { PATH: "/usr/bin:/bin", [markName]: cwd };
  const pty = spawnInPty(parentAgent.command, parentAgent.args, { cwd, env });
  endWithTest(pty.pid);
  const reaped = new Promise((done) => pty.onExit(done));
  const output = new Feed();
  pty.onData(output.push);
  pty.write(`${words.join(" ")}\r`);
  await output.until(() => new RegExp(`${words.at(-1)}=\\d+\\s`).test(output.items.join("")));
  const gap = {
    since,
    runSince: since,
    mark: cwd,
    terminal: readlinkSync(`/proc/${pty.pid}/fd/0`),
  };
  return {
    cwd,
    pids: pidsIn(output.items.join("")),
    lineage: { ...lineageOf(pty.pid), gap },
    reaped,
    kill() {
      pty.kill("SIGKILL");
      return reaped;
    },
  };
}

const idsOf = (family) => new Set(family.map(({ pid }) => pid));

test("children that no census saw are known by their mark and their output", async () => {
  const [own, other] = [await parentOf(["piped", "shown"]), await parentOf(["piped", "shown"])];
  await Promise.all([own.kill(), other.kill()]);
  expect(idsOf(await familyOf(own.lineage))).toEqual(new Set(Object.values(own.pids)));
  await killFamily(own.lineage);
  await expect.poll(() => Object.values(own.pids).filter(isRunning)).toEqual([]);
});

test("a daemon that no census saw is spared, and so are the orphans that it makes", async () => {
  const { cwd, pids, lineage, kill } = await parentOf(["tmux", "shown"]);
  const orphan = `sh -c 'echo $$ >orphan; exec sleep 600'`;
  openInTmux(cwd, `setsid -f ${orphan} | cat`);
  await expect.poll(() => readFileSync(`${cwd}/orphan`, "utf8")).toContain("\n");
  endWithTest(Number(readFileSync(`${cwd}/orphan`, "utf8")));
  await kill();
  expect(idsOf(await familyOf(lineage))).toEqual(new Set([pids.shown]));
});

test("a stop spares what was let go of after the last census", async () => {
  const { pids, lineage, reaped } = await parentOf(["loose", "bare"]);
  const { startedAt } = rowOf(pids.loose);
  await expect.poll(ticksNow).toBeGreaterThan(startedAt);
  const noted = await hangUp({ ...lineage, known: { [pids.loose]: startedAt } });
  await reaped;
  expect(idsOf(await familyOf(noted))).toEqual(new Set([pids.bare]));
});

test("a later process with the id of a leader or a member gets no signal", async () => {
  const other = spawn("cat", { detached: true });
  endWithTest(other.pid);
  const earlier = rowOf(other.pid).startedAt - 1;
  const lineage = { leader: other.pid, startedAt: earlier, known: { [other.pid]: earlier } };
  await hangUp(lineage);
  await killFamily(lineage);
  other.stdin.end();
  expect(await once(other, "exit")).toEqual([0, null]);
});

test("on macOS, ps traces the children of a program that is being stopped", async () => {
  const { pids, lineage } = await parentOf(["tmux", "bare", "nested"]);
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  await killFamily(await hangUp({ leader: lineage.leader }));
  Object.defineProperty(process, "platform", { value: platform });
  await expect.poll(() => Object.values(pids).filter(isRunning)).toEqual([pids.tmux]);
});
