// Brings a checkout up to date: system packages, dependencies, the addon and the TypeScript.
// Usage: node scripts/setup.mjs [pack | TASK…]. It runs before `npm ci`, so it needs only Node.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { builtWithout, forgetConfiguration, noteBuiltWithout } from "./build-record.mjs";
import { ensureSystemPackages, isForBuild } from "./system-packages.mjs";

process.chdir(join(import.meta.dirname, ".."));
const tasks = process.argv.slice(2);

function changedAt(path) {
  const stat = statSync(path, { throwIfNoEntry: false });
  const inside = stat?.isDirectory() ? readdirSync(path) : [];
  return Math.max(stat?.mtimeMs ?? 0, ...inside.map((name) => changedAt(join(path, name))));
}

/** Runs `command` unless it has succeeded since `sources` last changed. */
function step(title, stamp, sources, command) {
  if (changedAt(stamp) > Math.max(...sources.map(changedAt))) return;
  console.error(`${title}…`);
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: "utf8" });
  if (status !== 0) {
    console.error(`${stdout}${stderr}\n\`${command}\` failed.`);
    process.exit(1);
  }
  writeFileSync(stamp, "");
}

const missing = await ensureSystemPackages(["build", ...tasks.filter((task) => task !== "pack")]);
if (tasks.includes("remotes")) await import("./unpack-sshd.mjs");
// Every dependency ships its binaries, and this package's own are built below.
step(
  "Installing dependencies",
  "node_modules/.installed",
  ["package-lock.json"],
  "npm ci --include=dev --ignore-scripts --dry-run=false",
);
if (tasks.includes("pack")) {
  // npm compiles the TypeScript next, and what an older checkout left must not be packed with it.
  rmSync("dist", { recursive: true, force: true });
  const { status } = spawnSync(process.execPath, ["scripts/prebuild.mjs"], { stdio: [0, 2, 2] });
  process.exit(status ?? 1);
}
const native = ["native", "CMakeLists.txt"];
const without = missing.filter(isForBuild);
const packagesChanged = `${builtWithout()}` !== `${without}`;
const addsTests = tasks.includes("test") && !existsSync("build/.tests-built");
const hadAddon = existsSync("build/Release/flickmux.node");
if (packagesChanged || addsTests) forgetConfiguration();
if (tasks.includes("test")) {
  step("Building the addon and its tests", "build/.tests-built", native, "npm run build:native");
} else {
  step("Building the addon", "build/.built", native, "npm run build:addon");
}
noteBuiltWithout(without);
if (packagesChanged && hadAddon) {
  console.error("A flickmux that is running keeps its old addon until `flickmux restart`.");
}
step("Compiling TypeScript", "dist/.built", ["src", "bindings", "bench"], "npm run build:ts");
