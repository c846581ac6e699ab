import { Command, Help } from "commander";
import { manifest } from "../platform/installation.js";
import { examples, firstSteps } from "./examples.js";
import { listsWorkspace, workspaceOption } from "./workspace-option.js";

export interface CommandEntry {
  summary: string;
  load(): Promise<{ define(command: Command, program: Program): void }>;
}

export interface ListedCommand extends CommandEntry {
  /** Null for a command that only flickmux itself runs. */
  heading: string | null;
}

/** The command line, on which every command is listed and only those that were loaded are defined. */
export class Program extends Command {
  readonly #undefined: Map<string, CommandEntry>;

  constructor(entries: Record<string, ListedCommand>, onUsageError?: (message: string) => void) {
    super("flickmux");
    this.description(manifest.description)
      .version(manifest.version)
      .addHelpText("after", listed(firstSteps));
    this.configureOutput({
      outputError(text, write) {
        onUsageError?.(text.replace(/^error: /, "").trim());
        write(text);
      },
    });
    this.configureHelp({
      visibleOptions: (command) => [
        ...(listsWorkspace(command) ? [workspaceOption] : []),
        ...new Help().visibleOptions(command),
      ],
    });
    this.#undefined = new Map(Object.entries(entries));
    for (const [name, { summary, heading }] of Object.entries(entries)) {
      if (heading) this.commandsGroup(`${heading}:`);
      this.command(name, { hidden: !heading }).description(summary);
    }
    // Named here so that it joins the last group.
    this.helpCommand("help [command]", "show a command's options and examples");
  }

  /** Gives the command of this name, if there is one, its arguments, options and action. */
  async load(name = ""): Promise<this> {
    const entry = this.#undefined.get(name);
    const command = this.commands.find((one) => one.name() === name);
    if (!entry || !command) return this;
    this.#undefined.delete(name);
    (await entry.load()).define(command.addHelpText("after", listed(examples[name] ?? [])), this);
    return this;
  }
}

function listed(lines: string[]): string {
  return lines.length > 0 ? `\nExamples:${lines.map((line) => `\n  ${line}`).join("")}` : "";
}
