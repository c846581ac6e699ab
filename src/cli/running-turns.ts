import type { Client } from "../client/index.js";
import { hasCode } from "../protocol/errors.js";
import { oneLine } from "../screen/sequences.js";
import { confirm } from "./confirm.js";

/** Names the turns that are running, if any are, and asks at the terminal whether to end them. */
export async function mayEndTurns(client: Client): Promise<boolean> {
  const { turns } = await client.request("turn.running", {}).catch((error: unknown) => {
    // A service from before an upgrade may still be running.
    if (hasCode(error, "unknown_method")) return { turns: [] };
    throw error;
  });
  if (turns.length === 0) return true;
  console.log(turns.length === 1 ? "This turn is running:" : "These turns are running:");
  for (const { workspace, agentId, prompt } of turns)
    console.log(oneLine(`  ${agentId} in ${workspace}: ${prompt || "a command that you typed"}`));
  console.log("`flickmux restart` would keep them going.");
  return confirm("Stop all the same?");
}
