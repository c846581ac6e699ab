import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isRunning } from "../../support/instance.js";
import { endWithTest } from "../../support/offspring.js";
import { shellCall } from "../rig/clis.js";
import { openRig } from "../rig/index.js";

test("a killed Claude Code takes its running command along, but not a tmux server", async () => {
  const adjust = (entry) => ({ ...entry, args: [...entry.args, "--allowedTools=Bash"] });
  const { instance, ask, script, status } = await openRig("claude", { adjust });
  const tmux = "tmux -S tmux.socket -f /dev/null new -d -P -F '#{pid}' 'sleep 600'";
  instance.write("job.sh", `daemon=$(${tmux}); sleep 1; echo $$ $daemon >pids; exec sleep 600`);
  ask(script([shellCall.claude("sh job.sh")], ["Done."])).catch(() => {});
  const pids = () => readFileSync(instance.file("pids"), "utf8");
  await expect.poll(pids, { timeout: 120_000 }).toContain("\n");
  const [command, daemon] = pids().split(" ").map(Number).map(endWithTest);

  process.kill((await status()).pid, "SIGKILL");
  await expect.poll(() => isRunning(command)).toBe(false);
  await instance.cli(["stop"]);
  expect(isRunning(daemon)).toBe(true);
});
