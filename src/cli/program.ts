import { Command } from "commander";
import { manifest } from "../platform/installation.js";
import { examples, firstSteps } from "./examples.js";

export interface CommandEntry {
  summary: string;
  load(): Promise<{ define(command: Command, program: Program): void }>;
}

/** The command line, on which every command is listed and only those that were loaded are defined. */
export class Program extends Command {
  readonly #undefined: Map<string, CommandEntry>;

  constructor(entries: Record<string, CommandEntry>) {
    super("flickmux");
    this.description(manifest.description)
      .version(manifest.version)
      .addHelpText("after", listed(firstSteps));
    this.#undefined = new Map(Object.entries(entries));
    for (const [name, { summary }] of this.#undefined) this.command(name).description(summary);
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
