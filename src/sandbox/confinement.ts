import type { Sandbox } from "../config/sandbox.js";

export interface Program {
  argv: [program: string, ...args: string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** A file or folder, which has the same path inside as outside. */
export interface Mount {
  path: string;
  /** A hidden folder is an empty one of the sandbox's own, and a hidden file cannot be read. */
  access: "writable" | "readable" | "hidden";
  isFolder: boolean;
  /** It only holds programs of this machine's. An image brings its own. */
  isInstallation?: true;
  /** A hidden folder that can be written to. What is put there goes with the sandbox. */
  isScratch?: true;
  /**
   * It is read-only within a writable folder, and may not exist. Then a file with this text, or
   * with null an empty folder, has to stand in for it.
   */
  guard?: { standIn: string | null };
}

export interface Link {
  path: string;
  target: string;
}

export interface Address {
  host: string;
  port: number;
}

/** What a program gets of this machine, whichever way it is confined. */
export interface Confinement {
  /**
   * Each lies over those before it, and folders come before what they hold. All but guards exist by
   * the time the program starts. One of them holds the sockets that an agent may use.
   */
  mounts: Mount[];
  /** Those in hidden folders that lead to a mount. */
  links: Link[];
  /** Links in writable folders that must stay as they are. */
  guardedLinks: string[];
  /** Set inside, over the program's environment and whatever is added to that later. No secrets. */
  variables: Record<string, string>;
  /** The variables that the host adds as it starts the program, and that must get in. */
  lateVariables: string[];
  /** The variables that the user has set for this program. They get in even if they name a path. */
  statedVariables?: string[];
  /** Its turns are told by the hook program, so an image that cannot run that is refused. */
  needsHookProgram?: boolean;
  network: boolean;
  /** With no network: what it must reach all the same, by these names. */
  reachable: Address[];
  /** It runs in a terminal, and not on pipes. */
  hasTerminal: boolean;
}

/**
 * Gives the program that runs `program` confined. `program.env` has lost what names the display and
 * the like. Throws, with what to do about it, if the sandbox could not start.
 */
export type Enclose = (
  program: Program,
  confinement: Confinement,
  sandbox: Sandbox,
) => Promise<Program>;
