import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ConfigFolders, Start } from "../profile.js";

const profileName = /^[a-z0-9][a-z0-9_-]{0,63}$/;

/**
 * Each profile of Hermes's is a whole home of its own, in `profiles/` of the first. Hermes takes the
 * one in its arguments, else the one that HERMES_HOME names, else that of `hermes profile use`.
 */
export function findHome(start: Start): ConfigFolders {
  const named = start.env.HERMES_HOME?.trim();
  const home = resolve(start.cwd, named || usualHome(start));
  const isProfile = basename(dirname(home)) === "profiles";
  const root = isProfile ? dirname(dirname(home)) : home;
  const asked = profileIn(start.args);
  if (asked === null && isProfile) return { root, own: home };

  const name = (asked ?? activeProfile(root, start)).trim().toLowerCase();
  if (name === "" || name === "default") return { root, own: root };
  if (!profileName.test(name)) {
    const problem = `${JSON.stringify(name)} cannot be the name of a Hermes profile. Correct ${asked === null ? join(root, "active_profile") : 'the agent\'s "args"'}`;
    return { root, own: root, problem };
  }
  const own = join(root, "profiles", name);
  if (existsSync(own)) return { root, own };
  const problem = `Hermes has no profile "${name}" in ${root}. Make it: hermes profile create ${name}`;
  return { root, own, problem };
}

function usualHome({ env, home, platform }: Start): string {
  if (platform !== "win32") return join(home, ".hermes");
  return join(env.LOCALAPPDATA?.trim() || join(home, "AppData", "Local"), "hermes");
}

/** The first of the options counts, also after a subcommand. */
function profileIn(args: string[]): string | null {
  const at = args.findIndex((word) => /^(--|-p|--profile(=.*)?)$/.test(word));
  const [option = "--", value = ""] = at < 0 ? [] : args.slice(at);
  if (option === "--") return null;
  if (option.includes("=")) return option.slice("--profile=".length);
  return profileName.test(value) ? value : null;
}

function activeProfile(root: string, { readText }: Start): string {
  try {
    return readText(join(root, "active_profile")) ?? "";
  } catch {
    // Hermes too goes on without a file that it cannot read.
    return "";
  }
}
