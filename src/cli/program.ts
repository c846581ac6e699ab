import { Command } from "commander";
import { manifest } from "../platform/installation.js";
import { commands } from "./commands.js";
import { examples, firstSteps } from "./examples.js";

/** The command line, on which every command is listed and only `wanted` is defined. */
export async function createProgram(wanted: string | undefined): Promise<Command> {
  const program = new Command("flickmux")
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText("after", listed(firstSteps));
  for (const [name, { summary, load }] of Object.entries(commands)) {
    const command = program.command(name).description(summary);
    if (name !== wanted) continue;
    (await load()).define(command.addHelpText("after", listed(examples[name] ?? [])));
  }
  return program;
}

function listed(lines: string[]): string {
  return lines.length > 0 ? `\nExamples:${lines.map((line) => `\n  ${line}`).join("")}` : "";
}
