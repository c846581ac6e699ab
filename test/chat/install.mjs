// Installs llama.cpp's server into llama/, from conda-forge.
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const prefix = join(import.meta.dirname, "llama");
const stamp = join(prefix, ".installed");

if (!existsSync(stamp)) {
  console.error("Installing llama.cpp…");
  rmSync(prefix, { recursive: true, force: true });
  const from = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--prefix", prefix, ...from, "llama.cpp=*=cpu*"];
  const { status, error, stdout, stderr } = spawnSync("micromamba", args, { encoding: "utf8" });
  if (status !== 0) {
    console.error(error ? `micromamba is needed for that: ${error.message}` : stdout + stderr);
    process.exit(1);
  }
  writeFileSync(stamp, "");
}
