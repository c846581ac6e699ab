import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { reconnect } from "../../src/client/index.js";
import { isSuspended } from "../../src/platform/processes.js";
import { scratchFolder } from "./instance.js";

/** Waits until a status agent has stopped at a `gate` prompt. Returns its pid, and the way on. */
export async function atGate(instance, client, agent) {
  const screen = async () => (await client.request("terminal.read", { agent })).data;
  await expect.poll(screen).toMatch(/at the gate$/);
  const { pid } = (await client.request("state.get", {})).agents.find(({ id }) => id === agent);
  return {
    pid,
    async pass() {
      const mark = instance.file(`${agent}.passed`);
      process.kill(pid, "SIGUSR2");
      await expect.poll(() => existsSync(mark)).toBe(true);
      rmSync(mark);
    },
  };
}

/** The ways in which a `serve` gives way to the next. `meanwhile` runs while no service hears. */
export const outages = {
  async "kill -9"(instance, { service }, meanwhile = () => {}) {
    service.child.kill("SIGKILL");
    await service.exited;
    await meanwhile();
    return instance.serve();
  },

  async restart(instance, { service, client }, meanwhile = () => {}) {
    // A signal from here could catch the old service with some clients still on, or the new one up.
    const node = join(scratchFolder(), "stopping-node");
    const script = `#!/bin/sh\nkill -STOP $$\nexec "${process.execPath}" "$@"\n`;
    writeFileSync(node, script, { mode: 0o755 });
    await client.request("service.restart", { node });
    await client.closed;
    await expect.poll(() => isSuspended(service.child.pid)).toBe(true);
    await Promise.resolve(meanwhile()).finally(() => service.child.kill("SIGCONT"));
    (await reconnect({ home: instance.home })).close();
    return { service, ...(await instance.observe()) };
  },
};
