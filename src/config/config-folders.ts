import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { ConfigFolders, Profile, Start } from "../agents/kinds/profile.js";
import { FlickmuxError } from "../protocol/errors.js";
import { readPlainFile } from "./jsonc.js";

type Launch = Pick<Start, "env"> & Partial<Pick<Start, "args" | "cwd">>;

/** Where a coding agent keeps its configuration when it is started this way. */
export function configFoldersOf(
  { configDir }: Profile,
  { env, args = [], cwd = "." }: Launch,
): ConfigFolders {
  const { platform } = process;
  const home = (platform !== "win32" && env.HOME) || homedir();
  if (typeof configDir.usual !== "string")
    return configDir.usual({ env, args, cwd, home, platform, readText: readPlainFile });
  const own = resolve(cwd, env[configDir.variable] || join(home, configDir.usual));
  return { root: own, own };
}

/** The same, for those who will write there. Throws if the agent would not start. */
export function usableConfigFolders(profile: Profile, launch: Launch): ConfigFolders {
  const folders = configFoldersOf(profile, launch);
  if (folders.problem) throw new FlickmuxError("invalid_config", folders.problem);
  return folders;
}
