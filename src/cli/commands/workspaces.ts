import type { Command } from "commander";
import type { Client, ResponseOf } from "../../client/index.js";
import { typedFolder } from "../../platform/paths.js";
import { projectOf } from "../../protocol/addresses.js";
import { counted } from "../../protocol/words.js";
import { mayAsk } from "../confirm.js";
import { connectOrFail, connectOrStart, using } from "../connection.js";
import { describeUnlinked, withReach } from "../machine-text.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";
import { askToApprove } from "../set-up-approval.js";
import { chosenWorkspace } from "../workspace-option.js";

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("list the open projects")
    .option(...jsonFlag)
    .action((options: JsonOption) =>
      using(connectOrFail(), async (client) => {
        const list = await client.request("workspace.list", {});
        report(options, list, describe(list));
      }),
    );

  command
    .command("open [folder]")
    .description("add a project to the list, or MACHINE:FOLDER; default: this one")
    .option(...jsonFlag)
    .action((folder: string = chosenWorkspace(), options: JsonOption = {}) =>
      using(connectOrStart(typedFolder(folder)), async (client) => {
        const { workspace } = await client.request("state.get", {});
        report(options, { folder: workspace }, `Opened ${workspace}.`);
      }),
    );

  command
    .command("close [folder]")
    .description("stop a project's agents and take it off the list; its worktrees and history stay")
    .option("--force", "also if agents are at work")
    .option(...jsonFlag)
    .action((folder: string = chosenWorkspace(), options: JsonOption & { force?: boolean } = {}) =>
      using(connectOrFail(), async (client) => {
        const workspace = await openFolder(client, folder);
        const result = await client.request("workspace.close", { workspace, force: options.force });
        report(options, result, `Closed ${result.folder}.`);
      }),
    );

  command
    .command("approve [command]")
    .description("allow this project's set-up command; a script has to give the exact command")
    .option(...jsonFlag)
    .action((given: string | undefined, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const { command: setUp } = await client.request("setUp.get", {});
        if (setUp === null) throw new Error('This project has no "setUp" in a .flickmux.json.');
        if (given !== undefined) await client.request("setUp.approve", { command: given });
        else if (!mayAsk(options))
          throw new Error(`Nobody can be asked here, so give the command itself. It is: ${setUp}`);
        else if (!(await askToApprove(client, setUp))) throw new Error("It was not approved.");
        report(options, { command: setUp, approved: true }, "Approved.");
      }),
    );
}

/** A path, or the name of an open project. */
async function openFolder(client: Client, given: string): Promise<string> {
  const folders = (await client.request("workspace.list", {})).workspaces.map((one) => one.folder);
  const named = folders.filter((folder) => projectOf(folder) === given);
  if (named.length > 1) throw new Error(`That could be ${named.join(" or ")}. Give its path.`);
  if (named[0]) return named[0];
  if (!/^[.~]|[/\\]|:~?$/.test(given)) throw new Error(`No open workspace is called "${given}".`);
  return typedFolder(given);
}

function describe(list: ResponseOf<"workspace.list">): string {
  const { workspaces, current, attention = [] } = list;
  const rows = workspaces.map(({ folder, agents }) => {
    const running = agents.filter(({ pid }) => pid !== null).length;
    const waiting = attention.filter(({ workspace }) => workspace === folder).length;
    return [
      folder === current ? "*" : "",
      withReach(list, folder),
      `${counted(running, "agent")} running`,
      waiting > 0 ? `${waiting} waiting for you` : "",
    ];
  });
  return [columns(rows), ...describeUnlinked(list)].join("\n");
}
