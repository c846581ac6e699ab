import type { Command } from "commander";
import { displayOffer } from "../../platform/display.js";
import { resolvePaths } from "../../platform/paths.js";
import { connectOrStart, using } from "../connection.js";
import { unclaimedAgents } from "../unclaimed-agents.js";
import { serve } from "./serve.js";

export function define(command: Command): void {
  command.action(() => {
    if (process.stdin.isTTY && process.stdout.isTTY) return attachHere();
    console.error("There is no terminal to attach, so flickmux serves in the foreground.");
    return serve(process.env);
  });
}

async function attachHere(): Promise<void> {
  const { attachTerminal } = await import("../../frontends/terminal/attach.js");
  const { detached, keysLost } = await using(connectOrStart(), async (client) => {
    // A terminal that showed itself would feed its own output back without end.
    if (process.env.FLICKMUX_CONNECTION === resolvePaths().connectionFile) {
      throw new Error("This terminal is already inside flickmux. Ctrl-] then n switches agents.");
    }
    await client.request("display.offer", displayOffer("terminal"));
    return attachTerminal(client);
  });
  if (keysLost) console.error("The keys that you typed while the service was away were not sent.");
  const unclaimed = await unclaimedAgents();
  if (unclaimed) throw new Error(`The flickmux service has crashed. ${unclaimed}`);
  console.log(
    detached
      ? "Detached. The agents keep running: `flickmux` returns to them and `flickmux stop` ends them."
      : "The flickmux service has stopped.",
  );
}
