// npm's install step. It keeps an addon that loads, as a prebuilt one does, and otherwise builds one.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { BuildSystem } from "cmake-js";
import findAddon from "node-gyp-build";
import { builtWithout, forgetConfiguration, noteBuiltWithout } from "./build-record.mjs";
import { missingPackages } from "./system-packages.mjs";

const root = join(import.meta.dirname, "..");

/** Asked of another process, since a loaded addon can be neither reloaded nor, on Windows, replaced. */
function addonIsWhole() {
  const check = `
    const { Hook } = require("node-gyp-build")(process.cwd());
    if (process.platform === "linux" && !Hook.checkDisplay) process.exit(1);`;
  return spawnSync(process.execPath, ["-e", check], { cwd: root }).status === 0;
}

/** An addon can load where a program does not start, as on NixOS. */
function hookProgramRuns() {
  try {
    const program = join(dirname(findAddon.path(root)), "flickmux_hook");
    // Some package managers drop the mode.
    if (process.platform !== "win32") chmodSync(program, 0o755);
    const launcher = join(dirname(program), "flickmux_sandbox");
    if (existsSync(launcher)) chmodSync(launcher, 0o755);
    return spawnSync(program, { env: {}, stdio: "ignore" }).status === 0;
  } catch {
    return false;
  }
}

// For a git URL npm first installs in a clone, only to pack it. An addon built there is thrown away.
if (process.env._PACOTE_NO_PREPARE_) process.exit();
const lacksNoAddon = addonIsWhole() && !builtWithout()?.length;
if (lacksNoAddon && hookProgramRuns()) process.exit();

try {
  const system = new BuildSystem({ directory: root, parallel: `${availableParallelism()}` });
  forgetConfiguration();
  await system.build();
  noteBuiltWithout(missingPackages("build"));
} catch {
  const lack = lacksNoAddon ? "program for agents' hooks that starts" : "addon that loads";
  console.error(
    `flickmux has no prebuilt ${lack} on ${process.platform}-${process.arch}, and building one failed.\n` +
      "That needs CMake 3.20 and a C++20 compiler. On Debian or Ubuntu: sudo apt-get install cmake make g++",
  );
  // Gestures and terminals do without that program.
  process.exit(lacksNoAddon ? 0 : 1);
}
if (!addonIsWhole()) {
  console.error(
    "flickmux was built without the xcb headers. On X11 it will listen through uiohook, so " +
      "applications also get the button. docs/install.md lists the packages to add.",
  );
}
