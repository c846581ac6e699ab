import type { Command } from "commander";
import type { Client } from "../../client/index.js";
import { displayOffer } from "../../platform/display.js";
import { resolvePaths } from "../../platform/paths.js";
import { idOf } from "../../protocol/listed-agents.js";
import { prefixName } from "../../protocol/prefix-keys.js";
import { oneLine } from "../../screen/sequences.js";
import { connectOrStart, using } from "../connection.js";
import { goToAgent } from "../seats.js";
import { unclaimedAgents } from "../unclaimed-agents.js";
import { serve } from "./serve.js";

export function define(command: Command): void {
  command.argument("[agent]", "stay on this one, whichever is active").action((agent?: string) => {
    if (process.stdin.isTTY && process.stdout.isTTY) return attachHere(agent);
    if (agent)
      throw new Error(`There is no terminal to attach. To see its screen: flickmux read ${agent}`);
    console.error("There is no terminal to attach, so flickmux serves in the foreground.");
    return serve(process.env);
  });
}

async function attachHere(agent: string | undefined): Promise<void> {
  const { attachTerminal } = await import("../../frontends/terminal/attach.js");
  const { detached, why, keysLost } = await using(connectOrStart(), async (client) => {
    // A terminal that showed itself would feed its own output back without end.
    if (process.env.FLICKMUX_CONNECTION === resolvePaths().connectionFile) {
      const prefix = prefixName(await client.request("state.get", {}));
      throw new Error(
        `This terminal is already inside flickmux. ${prefix} then n switches agents.`,
      );
    }
    const pinned = agent ? await pinnable(client, agent) : undefined;
    await client.request("display.offer", displayOffer("terminal"));
    return attachTerminal(client, pinned);
  });
  if (keysLost) console.error("The keys that you typed while the service was away were not sent.");
  const unclaimed = await unclaimedAgents();
  if (unclaimed) throw new Error(`The flickmux service has crashed. ${unclaimed}`);
  if (why)
    return console.log(
      `${oneLine(why)} The other agents keep running: \`flickmux\` returns to them.`,
    );
  console.log(
    detached
      ? "Detached. The agents keep running: `flickmux` returns to them and `flickmux stop` ends them."
      : "The flickmux service has stopped.",
  );
}

/** The id of the agent that has this id or name, to whose workspace the client goes. */
async function pinnable(client: Client, named: string): Promise<string> {
  const agent = await goToAgent(client, named);
  await client.request("terminal.read", { agent, scrollback: 0 });
  const { panes, agents } = await client.request("state.get", {});
  // It would show the active agent instead.
  if (!panes)
    throw new Error(
      "The running service cannot keep a terminal on one agent. Run: flickmux restart",
    );
  return idOf(agents, agent);
}
