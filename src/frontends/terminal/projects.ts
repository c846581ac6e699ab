import { basename } from "node:path";
import { typedFolder } from "../../platform/paths.js";
import { counted } from "../../protocol/words.js";
import { CommandLine } from "./command-line.js";
import type { Desk } from "./desk.js";
import { type Choice, numbered, Picker } from "./picker.js";
import type { Travel } from "./travel.js";

/** Lets the user pick one of the open workspaces, or type the folder of another. */
export async function pickProject(desk: Desk, travel: Travel): Promise<void> {
  const { workspaces, attention } = await desk.client.request("workspace.list", {});
  const open = (given: string): Promise<void> =>
    travel.ask(async () => {
      // The service knows which workspace a folder belongs to.
      const folder = typedFolder(given, desk.workspace);
      const { workspace } = await desk.client.request("state.get", { workspace: folder });
      await travel.to(workspace);
    });
  const projects = workspaces.map(({ folder }): Choice => {
    const waiting = attention.filter(({ workspace }) => workspace === folder).length;
    const news = waiting > 0 ? ` · ${counted(waiting, "agent")} waiting` : "";
    return { label: `${basename(folder)}${news} · ${folder}`, run: () => open(folder) };
  });
  const askForFolder = (): void => {
    desk.modal = new CommandLine("open folder", "", (line) => desk.begin(open(line)));
  };
  desk.modal = new Picker(desk, {
    title: "Projects",
    choices: [...numbered(projects), { key: "o", label: "Open a folder…", run: askForFolder }],
    selected: workspaces.findIndex(({ folder }) => folder === desk.workspace),
  });
}
