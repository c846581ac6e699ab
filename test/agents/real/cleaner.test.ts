import { readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { openRig } from "../rig/index.js";

test.each(["claude", "codex", "pi"] as const)(
  "%s keeps its hooks when the service's folder under /tmp is deleted",
  async (kind) => {
    const { client, turn, status } = await openRig(kind);
    await turn();
    const { pid } = await status();
    const sockets = dirname(client.connection.control.replace("ipc://", ""));
    rmSync(sockets, { recursive: true });
    await expect.poll(() => readdirSync(sockets).join()).toContain("hooks-");
    await turn();
    expect((await status()).pid).toBe(pid);
  },
);
