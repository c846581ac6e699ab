import { sep } from "node:path";
import type { Argument, Command, Option } from "commander";
import { resolvePaths } from "../platform/paths.js";
import type { Program } from "./program.js";

export interface Candidate {
  word: string;
  about: string;
}

const plain = (words: Iterable<string>): Candidate[] =>
  [...words].map((word) => ({ word, about: "" }));

/** Only the service knows the instances. A Tab is no reason to open a workspace, or to wait. */
async function listedAgents(): Promise<Candidate[] | undefined> {
  const { connect } = await import("../client/index.js");
  const client = await connect();
  const giveUp = setTimeout(() => client.close(), 1000);
  const { workspaces } = await client.request("workspace.list", {}).finally(() => {
    clearTimeout(giveUp);
    client.close();
  });
  const holdsUs = (folder?: string): boolean =>
    folder !== undefined && `${process.cwd()}${sep}`.startsWith(`${folder}${sep}`);
  return workspaces
    .filter(
      ({ folder, agents }) =>
        holdsUs(folder) || agents.some((one) => holdsUs(one.worktree?.folder)),
    )
    .sort((one, other) => other.folder.length - one.folder.length)[0]
    ?.agents.map(({ id, name }) => ({ word: id, about: name }));
}

/** What an argument or an option's value can be, by the name that it has in `--help`. */
const values: Record<string, () => Promise<Candidate[]>> = {
  async agent() {
    const listed = await listedAgents().catch(() => null);
    if (listed) return listed;
    const { loadAgentsFile } = await import("../config/agents.js");
    const { agents } = loadAgentsFile(resolvePaths().agentsFile, process.env);
    return agents.map(({ id, name }) => ({ word: id, about: name }));
  },
  async gesture() {
    const { loadGestures } = await import("../config/gestures.js");
    const { allOutlines } = await import("../config/shapes.js");
    return plain(allOutlines(loadGestures(resolvePaths().gesturesFile).gestures).keys());
  },
  action: async () => plain((await import("../protocol/actions.js")).ActionName.options),
};

/** What an action's first word can be. */
async function firstWords(before: string[]): Promise<Candidate[]> {
  const action = before.at(-1);
  if (action === "window") return plain(["close", "minimise", "maximise", "raise"]);
  const takesAgent = /^(agent\.(switch|new|close)|reply\.delegate)$/.test(action ?? "");
  return (takesAgent && (await values.agent?.())) || [];
}

/** What the last of these words, which follow `flickmux`, could be completed to. */
export async function candidates(program: Program, words: string[]): Promise<Candidate[]> {
  const current = words.at(-1) ?? "";
  const before = words.slice(0, -1);
  await program.load(before[0]);
  const { command, position, option } = follow(program, before);
  const help = command.createHelp();

  let all: Candidate[];
  if (option) all = await valuesOf(option);
  else if (current.startsWith("-")) {
    all = help
      .visibleOptions(command)
      .map(({ long = "", description }) => ({ word: long, about: description }));
  } else {
    const subcommands = position === 0 ? help.visibleCommands(command) : [];
    const last = command.registeredArguments.at(-1);
    const isMore = last?.variadic && last.name() === "agent";
    const argument = command.registeredArguments[position] ?? (isMore ? last : undefined);
    all = [
      ...subcommands.map((next) => ({ word: next.name(), about: next.description() })),
      ...(argument ? await valuesOf(argument) : []),
      ...(argument?.name() === "words" ? await firstWords(before) : []),
    ];
  }
  return all.filter(({ word }) => word.startsWith(current));
}

/** Where `words` lead: to which of a command's arguments, or to the value of which option. */
function follow(
  program: Command,
  words: string[],
): { command: Command; position: number; option: Option | undefined } {
  let command = program;
  let position = 0;
  let option: Option | undefined;
  for (const word of words) {
    const subcommand = position === 0 && command.commands.find((next) => next.name() === word);
    if (option) option = undefined;
    else if (subcommand) command = subcommand;
    else if (/^-./.test(word)) {
      option = command.options.find((it) => it.required && [it.long, it.short].includes(word));
    } else position++;
  }
  return { command, position, option };
}

async function valuesOf(slot: Argument | Option): Promise<Candidate[]> {
  if (slot.argChoices) return plain(slot.argChoices);
  return (await values[slot.name()]?.()) ?? [];
}
