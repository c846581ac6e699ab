// Installs the pinned agent CLIs into clis/, apart from the project's own dependencies.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, "clis"));

function run(command, advice = "") {
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: "utf8" });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n\`${command}\` failed. ${advice}`);
  process.exit(1);
}

const stamp = "node_modules/.installed";
const lock = readFileSync("package-lock.json", "utf8");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
  console.error("Installing Claude Code, Codex, Pi and opencode…");
  run("npm ci --ignore-scripts");
  // The one install script that is needed: it puts the native binary in place.
  run("node node_modules/@anthropic-ai/claude-code/install.cjs");
  writeFileSync(stamp, lock);
}

if (Number.parseInt(process.versions.node, 10) < 22 && !existsSync("node22/.installed")) {
  console.error("Installing Node 22 for Pi…");
  rmSync("node22", { recursive: true, force: true });
  run(
    "micromamba create --yes --prefix ./node22 --override-channels --channel conda-forge nodejs=22",
    `Pi needs Node 22 and this is ${process.version}. Use Node 22 or later, or install micromamba.`,
  );
  writeFileSync("node22/.installed", "");
}
