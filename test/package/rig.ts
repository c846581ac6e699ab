import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import which from "which";
import { npmFolder } from "./programs.js";

/** The user's environment, without what `npm run` adds for the sake of this checkout. */
const userEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};

/** Runs a command as a user would who has this major version of npm. */
export function withNpm(major, [program, ...args], cwd, env = {}) {
  const PATH = `${npmFolder(major)}:${env.PATH ?? userEnv.PATH}`;
  const options = { cwd, env: { ...userEnv, ...env, PATH }, maxBuffer: 2 ** 26 };
  return promisify(execFile)(program, args, options);
}

/** Makes `folder` a repository with the checkout's files as they are now, committed or not. */
export function copyRepository(folder) {
  const listing = execFileSync("git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (const file of `${listing}`.split("\0").filter(existsSync)) cpSync(file, join(folder, file));
  commit(folder);
}

/** Commits all that is not ignored, and `ignored`. */
export function commit(folder, ...ignored) {
  const git = (...args) => execFileSync("git", args, { cwd: folder, stdio: "pipe" });
  git("init");
  git("add", "--all");
  git("add", "--force", "--", ...ignored);
  git(
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--no-gpg-sign",
    "-m",
    "Copy",
  );
}

/** A folder to use as a PATH that has these programs and no others. */
export function pathWithOnly(folder, programs) {
  mkdirSync(folder);
  for (const name of programs) symlinkSync(which.sync(name), join(folder, name));
  return folder;
}

/** A folder for LD_LIBRARY_PATH in which every X library fails to load. */
export function withoutX(folder) {
  mkdirSync(folder);
  const known = `${execFileSync("/sbin/ldconfig", ["-p"])}`.match(/(?<=\t)lib(X|xcb)\S+/g);
  for (const name of known) writeFileSync(join(folder, name), "");
  return folder;
}

/** Installs under `prefix`, and returns what `runMainJob` needs and what npm printed. */
export async function install(prefix, words, { npm = 12, env = {} } = {}) {
  mkdirSync(prefix);
  const global = words.includes("--global");
  const command = ["npm", "install", "--prefix", prefix, "--foreground-scripts", ...words];
  const { stdout, stderr } = await withNpm(npm, command, prefix, env);
  const bin = join(prefix, global ? "bin" : "node_modules/.bin");
  const node = pathWithOnly(join(prefix, "node"), ["node"]);
  return {
    root: join(prefix, global ? "lib" : "", "node_modules/flickmux"),
    command: [join(bin, "flickmux")],
    env: { PATH: `${bin}:${node}:/usr/bin:/bin` },
    output: stdout + stderr,
  };
}
