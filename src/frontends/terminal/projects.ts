import { typedFolder } from "../../platform/paths.js";
import { projectOf } from "../../protocol/addresses.js";
import { outOfReach, reachInWords, reachOf, unlinkedAt } from "../../protocol/reach.js";
import { counted } from "../../protocol/words.js";
import { oneLine } from "../../screen/sequences.js";
import { CommandLine } from "./command-line.js";
import type { Desk } from "./desk.js";
import { type Choice, numbered, Picker } from "./picker.js";
import type { Travel } from "./travel.js";

/** Lets the user pick one of the open workspaces, or type the folder of another. */
export async function pickProject(desk: Desk, travel: Travel): Promise<void> {
  const list = await desk.client.request("workspace.list", {});
  const { workspaces, attention } = list;
  const open = (given: string): Promise<void> =>
    travel.ask(async () => {
      // The service knows which workspace a folder belongs to.
      const folder = typedFolder(given, desk.workspace);
      const { workspace } = await desk.client.request("state.get", { workspace: folder });
      await travel.to(workspace);
    });
  const projects = workspaces.map(({ folder }): Choice => {
    const waiting = attention.filter(({ workspace }) => workspace === folder).length;
    const machine = unlinkedAt(list, folder);
    const news = machine ? reachOf(machine) : waiting > 0 && `${counted(waiting, "agent")} waiting`;
    return {
      label: [projectOf(folder), news, folder].filter(Boolean).join(" · "),
      run: () => open(folder),
    };
  });
  const askForFolder = (): void => {
    desk.modal = new CommandLine("open folder", "", (line) => desk.begin(open(line)));
  };
  desk.modal = new Picker(desk, {
    title: "Projects",
    text: outOfReach(list).map((one) => oneLine(`${reachInWords(one)}. ${one.problem ?? ""}`)),
    choices: [...numbered(projects), { key: "o", label: "Open a folder…", run: askForFolder }],
    selected: workspaces.findIndex(({ folder }) => folder === desk.workspace),
  });
}
