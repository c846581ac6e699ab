// Fills prebuilds/ for this machine, and for each other platform whose toolchain is installed.
// Usage: node scripts/prebuild.mjs [TARGET…]. FLICKMUX_TARGETS names them for `npm pack`.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import prebuildify from "prebuildify";
import which from "which";
import { buildLibraries } from "./system-packages.mjs";

process.chdir(join(import.meta.dirname, ".."));
const host = `${process.platform}-${process.arch}`;

const isOnPath = (name) => which.sync(name, { nothrow: true }) !== null;

function forOldGlibc(arch, processor) {
  const tools = resolve("build", "toolchains", `linux-${arch}`);
  // The last three hold headers that the others include.
  const packages = [...buildLibraries, "libxcb-xfixes0-dev", "x11proto-dev", "linux-libc-dev"];
  return {
    programs: ["micromamba", "apt-get"],
    file: "linux.cmake",
    strip: join(tools, "gcc", "bin", `${processor}-conda-linux-gnu-strip`),
    prepare: ["scripts/toolchains/linux.sh", tools, arch, ...packages],
  };
}

/** Each `file` is in toolchains/. `strip` is left out where the linker strips. */
const toolchains = {
  "linux-x64": forOldGlibc("x64", "x86_64"),
  "linux-arm64": forOldGlibc("arm64", "aarch64"),
  "win32-x64": {
    programs: ["x86_64-w64-mingw32-g++"],
    file: "win32-x64.cmake",
    strip: "x86_64-w64-mingw32-strip",
  },
  "darwin-arm64": { programs: ["zig"], file: "darwin-arm64.cmake" },
};
const ownCompiler = { strip: "strip" };

/** Why this machine cannot use the toolchain for `target`, or null. */
function obstacle(target) {
  if (!Object.hasOwn(toolchains, target)) {
    return `the targets are ${[...new Set([host, ...Object.keys(toolchains)])].join(", ")}`;
  }
  if (process.platform !== "linux") return "cross-building needs Linux";
  const missing = toolchains[target].programs.find((name) => !isOnPath(name));
  return missing ? `${missing} is not on the PATH` : null;
}

async function build(target, { file = "", strip, prepare }) {
  const [platform, arch] = target.split("-");
  const folder = join("prebuilds", target);
  // A tree of its own, since prebuildify moves the addon out of it.
  const tree = join("build", "prebuild", target);
  if (prepare) execFileSync(prepare[0], prepare.slice(1), { stdio: "inherit" });
  // CMake would keep the compiler of the last build.
  rmSync(tree, { recursive: true, force: true });
  mkdirSync(tree, { recursive: true });
  process.env.FLICKMUX_TOOLCHAIN = file;
  await promisify(prebuildify)({
    name: "flickmux",
    napi: true,
    platform,
    arch,
    tagLibc: platform === "linux",
    strip: strip !== undefined,
    stripBin: strip,
    cwd: tree,
    out: ".",
    shell: true,
    nodeGyp: `node ${join("..", "..", "..", "scripts", "prebuild-cmake.mjs")}`,
  });
  const programs = [join("Release", platform === "win32" ? "flickmux_hook.exe" : "flickmux_hook")];
  // `flickmux bench` drives Xvfb with the first of these.
  const onLinux = [
    "flickmux_desktop",
    "Release/flickmux_dock",
    "Release/flickmux_heap.so",
    "Release/flickmux_sandbox",
  ];
  if (platform === "linux") programs.push(...onLinux);
  for (const program of programs) {
    const packed = join(folder, basename(program));
    copyFileSync(join(tree, "build", program), packed);
    if (strip) execFileSync(strip, [packed]);
  }
}

const named = (process.argv.slice(2).join(" ") || process.env.FLICKMUX_TARGETS)?.match(/[^\s,]+/g);
// An addon left from older sources must not be packed.
for (const entry of readdirSync("prebuilds", { withFileTypes: true })) {
  if (entry.isDirectory()) rmSync(join("prebuilds", entry.name), { recursive: true });
}
for (const target of new Set(named ?? [host, ...Object.keys(toolchains)])) {
  const reason = obstacle(target);
  if (!reason) {
    await build(target, toolchains[target]);
    console.error(`${target} is built.`);
  } else if (target === host && !(named && process.platform === "linux")) {
    await build(target, ownCompiler);
    const limit =
      process.platform === "linux" ? ` It may not load on an older C library: ${reason}.` : "";
    console.error(`${target} is built with this machine's compiler.${limit}`);
  } else {
    console.error(`${target} is not built: ${reason}.`);
    if (named) process.exit(1);
  }
}
