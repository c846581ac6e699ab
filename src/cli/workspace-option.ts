// `--workspace FOLDER`. Commander would find an option of the whole program also in another option's
// value and in a bound command, so this one is taken out before it parses.
import { type Command, Option } from "commander";
import { expandHome } from "../config/home.js";
import { splitWorkspace } from "../protocol/addresses.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";

export const workspaceOption = new Option(
  "-w, --workspace <folder>",
  "act as if run in this folder, or in MACHINE:FOLDER",
);

/** These can act on a workspace of any machine. */
const travelling = new Set(
  `attach panel status attention switch panes ask send read wait interrupt pins changes revert
  history usage trace relay tasks tools agents workspaces watch undo help`.split(/\s+/),
);

let farWorkspace: string | undefined;

/** The one that this command acts on. */
export const chosenWorkspace = (): string => farWorkspace ?? process.cwd();

/** Whether the help of this command, or of the whole program, lists the option. */
export function listsWorkspace(command: Command): boolean {
  const { parent } = command;
  if (!parent) return true;
  return parent.parent ? listsWorkspace(parent) : travelling.has(command.name());
}

export interface Taken {
  /** The last one that was given. It is empty if the folder is missing. */
  folder: string | undefined;
  rest: string[];
}

/** Takes the option from before the command's name. */
export function takeLeading(args: string[]): Taken {
  const [word = "", next = ""] = args;
  const joined = /^--workspace=(.*)/s.exec(word)?.[1];
  if (joined === undefined && word !== workspaceOption.short && word !== workspaceOption.long)
    return { folder: undefined, rest: args };
  const { folder = joined ?? next, rest } = takeLeading(args.slice(joined === undefined ? 2 : 1));
  return { folder, rest };
}

/** Takes it from wherever else an option can be. The command that `args` begin with has been loaded. */
export function takeLater(program: Command, args: string[]): Taken {
  const command = program.commands.find((one) => one.name() === args[0]);
  const family = command ? [command, ...command.commands] : [];
  const bindsCommand = command?.registeredArguments.some((slot) => slot.name() === "words");
  if (bindsCommand) return { folder: undefined, rest: args };
  const takesValue = family
    .flatMap(({ options }) => options)
    .flatMap(({ required, long, short }) => (required ? [long, short] : []));
  const rest = [...args];
  let folder: string | undefined;
  for (let at = 1; at < rest.length && rest[at] !== "--"; ) {
    const taken = takeLeading(rest.slice(at));
    if (taken.folder === undefined) {
      at += takesValue.includes(rest[at]) ? 2 : 1;
    } else {
      folder = taken.folder;
      rest.splice(at, rest.length, ...taken.rest);
    }
  }
  return { folder, rest };
}

/** For a folder of this machine it is `git -C`: the paths that follow are from there. */
export function chooseWorkspace(folder: string, command: Command | undefined): void {
  if (folder === "")
    throw new FlickmuxError("invalid_payload", "--workspace needs a folder, or MACHINE:FOLDER.");
  if (splitWorkspace(folder)) {
    farWorkspace = folder;
    if (command && !travelling.has(command.name())) requireThisMachine(command.name());
    return;
  }
  try {
    process.chdir(expandHome(folder));
  } catch {
    throw new FlickmuxError("unknown_workspace", `${folder} is not a folder that you can enter.`);
  }
}

/** For a command that this process carries out itself, or that is about the service here. */
export function requireThisMachine(
  command: string,
  machine: string | undefined = splitWorkspace(farWorkspace)?.machine,
): void {
  if (machine)
    refuse(
      `\`flickmux ${command}\` is about this machine only. For ${machine}, log in there and run it.`,
    );
}
