import { resolve, sep } from "node:path";
import type { Argument, Command, Option } from "commander";
import type { ResponseOf } from "../client/index.js";
import { expandHome } from "../config/home.js";
import { resolvePaths } from "../platform/paths.js";
import { lastNameOf, projectOf, splitWorkspace } from "../protocol/addresses.js";
import type { Program } from "./program.js";
import { takeLater, takeLeading, workspaceOption } from "./workspace-option.js";

export interface Candidate {
  word: string;
  about: string;
}

const plain = (words: Iterable<string>): Candidate[] =>
  [...words].map((word) => ({ word, about: "" }));

type Listed = ResponseOf<"workspace.list">["workspaces"];

/** What has been typed of the word, and the folder after `--workspace`. */
interface Typed {
  current: string;
  folder: string | undefined;
}

/** Only the service knows the instances. A Tab is no reason to open a workspace, or to wait. */
async function listedWorkspaces(): Promise<Listed> {
  const { connect } = await import("../client/index.js");
  const client = await connect();
  const giveUp = setTimeout(() => client.close(), 1000);
  const { workspaces } = await client.request("workspace.list", {}).finally(() => {
    clearTimeout(giveUp);
    client.close();
  });
  return workspaces;
}

function agentsAt(workspaces: Listed, given = "."): Candidate[] | undefined {
  const far = splitWorkspace(given);
  const here = `${resolve(expandHome(given))}${sep}`;
  const holdsUs = (folder?: string): boolean =>
    folder !== undefined && here.startsWith(`${folder}${sep}`);
  const isMeant = ({ folder, agents }: Listed[number]): boolean => {
    if (far) return projectOf(folder) === `${far.machine}:${lastNameOf(far.folder)}`;
    if (splitWorkspace(folder)) return false;
    return holdsUs(folder) || agents.some((one) => holdsUs(one.worktree?.folder));
  };
  return workspaces
    .filter(isMeant)
    .sort((one, other) => other.folder.length - one.folder.length)[0]
    ?.agents.map(({ id, name }) => ({ word: id, about: name }));
}

/** As `AGENT@MACHINE`, and with the project once the colon has been typed. */
function farAgents(workspaces: Listed, current: string): Candidate[] {
  const words = workspaces.flatMap(({ folder, agents }) => {
    const machine = splitWorkspace(folder)?.machine;
    const where = current.includes(":") ? projectOf(folder) : machine;
    return machine ? agents.map(({ id }) => `${id}@${where}`) : [];
  });
  return plain(new Set(words));
}

/** What an argument or an option's value can be, by the name that it has in `--help`. */
const values: Record<string, (typed: Typed) => Promise<Candidate[]>> = {
  async workspace({ current }) {
    // With none, the shell offers this machine's folders.
    const workspaces = current ? await listedWorkspaces().catch(() => []) : [];
    return workspaces.flatMap(({ folder }) =>
      splitWorkspace(folder) ? { word: projectOf(folder), about: folder } : [],
    );
  },
  async agent({ current, folder }) {
    const workspaces = await listedWorkspaces().catch(() => []);
    if (current.includes("@")) return farAgents(workspaces, current);
    const listed = agentsAt(workspaces, folder);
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
  async machine() {
    const { readRemotes } = await import("./remote-entries.js");
    return Object.entries(readRemotes()).map(([word, one]) => ({ word, about: one.destination }));
  },
  allowance: async () => plain((await import("../protocol/remotes.js")).Allowance.options),
  action: async () => plain((await import("../protocol/actions.js")).ActionName.options),
};

/** What an action's first word can be. */
async function firstWords(before: string[], typed: Typed): Promise<Candidate[]> {
  const action = before.at(-1);
  if (action === "window") return plain(["close", "minimise", "maximise", "raise"]);
  const takesAgent = /^(agent\.(switch|new|close)|reply\.delegate)$/.test(action ?? "");
  return (takesAgent && (await values.agent?.(typed))) || [];
}

/** What the last of these words, which follow `flickmux`, could be completed to. */
export async function candidates(program: Program, words: string[]): Promise<Candidate[]> {
  const current = words.at(-1) ?? "";
  const leading = takeLeading(words.slice(0, -1));
  await program.load(leading.rest[0]);
  const { folder = leading.folder, rest: before } = takeLater(program, leading.rest);
  const typed = { current, folder };
  const { command, position, option } = follow(program, before);
  const help = command.createHelp();

  let all: Candidate[];
  if (folder === "") all = await valuesOf(workspaceOption, typed);
  else if (option) all = await valuesOf(option, typed);
  else if (current.startsWith("-")) {
    all = help
      .visibleOptions(command)
      .map(({ long = "", description }) => ({ word: long, about: description }));
  } else {
    const subcommands = position === 0 ? help.visibleCommands(command) : [];
    const last = command.registeredArguments.at(-1);
    const isMore = last?.variadic && ["agent", "allowance"].includes(last.name());
    const argument = command.registeredArguments[position] ?? (isMore ? last : undefined);
    all = [
      ...subcommands.map((next) => ({ word: next.name(), about: next.description() })),
      ...(argument ? await valuesOf(argument, typed) : []),
      ...(argument?.name() === "words" ? await firstWords(before, typed) : []),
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

async function valuesOf(slot: Argument | Option, typed: Typed): Promise<Candidate[]> {
  if (slot.argChoices) return plain(slot.argChoices);
  return (await values[slot.name()]?.(typed)) ?? [];
}
