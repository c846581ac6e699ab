// Programs that only this suite needs. They are kept in build/ from one run to the next.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

function once(name, fill) {
  const folder = resolve("build/programs", name);
  if (!existsSync(join(folder, ".installed"))) {
    rmSync(folder, { recursive: true, force: true });
    fill(folder);
    writeFileSync(join(folder, ".installed"), "");
  }
  return folder;
}

/** The folder that this package is installed in. */
export function fromCondaForge(spec) {
  const from = ["--override-channels", "--channel", "conda-forge"];
  return once(spec.replace("=", "-"), (folder) =>
    execFileSync("micromamba", ["create", "--yes", "--prefix", folder, ...from, spec]),
  );
}

/** A folder for the PATH that has this major version of npm, and a Node that it supports. */
export function npmFolder(major) {
  return once(`npm-${major}`, (folder) => {
    // --force, since the Node that installs it may be too old for it.
    execFileSync("npm", ["install", "--global", "--force", "--prefix", folder, `npm@${major}`]);
    const node = major < 12 ? process.execPath : join(fromCondaForge("nodejs=22"), "bin/node");
    symlinkSync(node, join(folder, "bin/node"));
  }).concat("/bin");
}
