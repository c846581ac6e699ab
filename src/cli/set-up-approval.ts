import type { Client } from "../client/index.js";
import { printable } from "../screen/sequences.js";
import { confirm } from "./confirm.js";

/** Shows a project's set-up command, and records a yes. */
export async function askToApprove(
  client: Client,
  command: string,
  workspace: string | undefined = client.options.workspace,
): Promise<boolean> {
  console.log(
    `This project's .flickmux.json runs this in each new worktree:\n\n  ${printable(command)}\n`,
  );
  if (!(await confirm("Allow it?"))) return false;
  await client.request("setUp.approve", { workspace, command });
  return true;
}
