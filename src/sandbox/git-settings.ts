import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Git } from "../git/git.js";
import type { RunSpec } from "../host/protocol.js";
import { guardedInProject } from "./project.js";

/**
 * Gives an agent a global git configuration with who commits and what is ignored. The user's own is
 * hidden, and may hold tokens. The files go in `folder`.
 */
export async function withGitSettings(spec: RunSpec, folder: string): Promise<RunSpec> {
  const { cwd, env } = spec;
  const git = new Git(cwd, env);
  const setting = async (...words: string[]): Promise<string> =>
    (await git.attempt(["config", ...words]).catch(() => null))?.stdout.trim() ?? "";
  const [name, email, named] = await Promise.all([
    setting("user.name"),
    setting("user.email"),
    setting("--global", "--includes", "--path", "core.excludesFile"),
  ]);
  const usual = join(env.XDG_CONFIG_HOME || `${env.HOME}/.config`, "git");
  const ignored = await readFile(resolve(cwd, named || join(usual, "ignore")), "utf8").catch(
    () => "",
  );

  const id = randomUUID();
  const [config, ignore] = [join(folder, `${id}.gitconfig`), join(folder, `${id}.gitignore`)];
  const lines = [
    name && `[user] name = ${JSON.stringify(name)}`,
    email && `[user] email = ${JSON.stringify(email)}`,
    `[core] excludesFile = ${ignore}`,
    // These count if the user has made them readable.
    ...[env.GIT_CONFIG_GLOBAL ?? [join(usual, "config"), "~/.gitconfig"]]
      .flat()
      .map((file) => `[include] path = ${JSON.stringify(file)}`),
  ];
  // `git clean` and `git stash -u` would fail on the stand-ins, which cannot be removed.
  const standIns = guardedInProject.map((one) => `/${one}/`);
  return {
    ...spec,
    env: { ...env, GIT_CONFIG_GLOBAL: config },
    files: {
      ...spec.files,
      [config]: `${lines.join("\n")}\n`,
      [ignore]: `${[ignored, ...standIns].join("\n")}\n`,
    },
  };
}
