import { type Command, InvalidArgumentError, Option } from "commander";
import { Binding } from "../config/gestures.js";
import { expandHome } from "../config/home.js";
import { describeIssues, suggestions } from "../config/issues.js";
import {
  findProgram,
  looksLikeShell,
  throughShell,
  whyNotFound,
} from "../platform/find-program.js";
import { actionFromWords } from "../protocol/action-words.js";
import type { LooseBinding } from "../protocol/library.js";
import { shellWord } from "../protocol/shell-words.js";
import { printable } from "../screen/sequences.js";

/** What options add to an action's words. */
export type BindingFields = Pick<
  Binding,
  "focus" | "class" | "title" | "label" | "target" | "confirmMs" | "raise"
> & { agent?: string };

const prompting = ["prompt", "selection.explain", "selection.change"];

/** The words and options that `bind` and `record --action` share. */
export function takeAction(command: Command): Command {
  const target = new Option("--target <window>", "the focused window, or the one drawn on");
  return command
    .argument(
      "[words...]",
      "what the action takes: shortcuts, a command, text, a prompt or an agent",
    )
    .option(
      "--agent <agent>",
      "who gets the `prompt` or the selection; by default the active agent",
    )
    .addOption(target.choices(["focused", "drawn"]))
    .option("--confirm-ms <ms>", "how long Esc can take it back", parseMs)
    .option("--raise", "also bring the attached terminal to the front")
    .option("--no-raise", "leave that terminal where it is");
}

function parseMs(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of milliseconds.");
}

/** A binding from the command line: an action's name, then the words that it takes. */
export async function bindingFrom(
  action: string,
  words: string[],
  fields: BindingFields,
): Promise<Binding> {
  if (fields.agent !== undefined && !prompting.includes(action)) {
    throw new Error("--agent goes with the prompt action. Others name their agent as a word.");
  }
  const parsed = Binding.safeParse(
    { ...actionFromWords(action, words), ...fields },
    { error: suggestions },
  );
  if (!parsed.success)
    throw new Error(
      describeIssues(parsed.error)
        .map(({ text }) => text)
        .join("\n"),
    );
  const binding = parsed.data;
  return "command" in binding ? { ...binding, command: await runnable(binding.command) } : binding;
}

/** One string that only a shell could read gets one. A missing program may yet be installed. */
async function runnable(command: string[]): Promise<string[]> {
  const [program = "", ...args] = command;
  const found = await findProgram(expandHome(program), { cwd: process.cwd(), env: process.env });
  const operator = args.find((word) => /^(\|\|?|&&|[12]?>>?)$/.test(word));
  const asOne = `Give the whole line as one string: ${shellWord(command.join(" "))}`;
  if (!found && looksLikeShell(program)) {
    if (args.length > 0) throw new Error(`There is no program "${program}". ${asOne}`);
    return throughShell(program);
  }
  if (!found) warn(whyNotFound(command));
  if (operator) warn(`No shell reads this, so ${program} gets ${operator} as a word. ${asOne}`);
  return command;
}

function warn(text: string): void {
  console.error(printable(`Warning: ${text}`));
}

export function describeBinding(given: LooseBinding): string {
  const binding = given as Binding;
  const prompts = prompting.includes(binding.action);
  const words = [
    binding.action,
    "keys" in binding && binding.keys,
    "command" in binding && binding.command.map(shellWord).join(" "),
    "tool" in binding && binding.tool,
    "arguments" in binding && JSON.stringify(binding.arguments),
    "text" in binding && JSON.stringify(binding.text),
    "window" in binding && binding.window,
    prompts && "prompt" in binding && JSON.stringify(binding.prompt),
    prompts && "agent" in binding && binding.agent && "to",
    "agent" in binding && binding.agent,
    "name" in binding && JSON.stringify(binding.name),
    binding.action === "agent.new" && binding.prompt && JSON.stringify(binding.prompt),
    binding.action === "agent.new" && binding.worktree && "in a worktree",
  ];
  const conditions = [
    binding.class && `in ${binding.class}`,
    binding.title && `when the title has "${binding.title}"`,
    binding.focus && `while a front end${binding.focus === "input" ? "'s input" : ""} has focus`,
    binding.target && `on the ${binding.target === "drawn" ? "window drawn on" : "focused window"}`,
    binding.confirmMs !== undefined && `${binding.confirmMs} ms for Esc`,
    binding.raise !== undefined && `${binding.raise ? "raising" : "not raising"} the terminal`,
    binding.enabled === false && "disabled",
  ];
  return [words.filter(Boolean).join(" "), ...conditions].filter(Boolean).join(", ");
}
