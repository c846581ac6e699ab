// Fills prebuilds/ for this machine, and for each other platform whose toolchain is installed.
// Usage: node scripts/prebuild.mjs [TARGET…]. FLICKMUX_TARGETS names them for `npm pack`.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import prebuildify from "prebuildify";
import which from "which";

process.chdir(join(import.meta.dirname, ".."));
const host = `${process.platform}-${process.arch}`;

/** Each has a file of the same name in toolchains/. `strip` is left out where the linker strips. */
const crossTargets = {
  "linux-arm64": {
    programs: ["aarch64-linux-gnu-g++", "apt-get"],
    strip: "aarch64-linux-gnu-strip",
    prepare: "scripts/toolchains/linux-arm64-libraries.sh",
  },
  "win32-x64": { programs: ["x86_64-w64-mingw32-g++"], strip: "x86_64-w64-mingw32-strip" },
  "darwin-arm64": { programs: ["zig"] },
};

/** Why this machine cannot build for `target`, or null. */
function obstacle(target) {
  if (target === host) return null;
  if (!Object.hasOwn(crossTargets, target)) {
    return `the targets are ${[host, ...Object.keys(crossTargets)].join(", ")}`;
  }
  if (process.platform !== "linux") return "cross-building needs Linux";
  const missing = crossTargets[target].programs.find(
    (name) => !which.sync(name, { nothrow: true }),
  );
  return missing ? `${missing} is not on the PATH` : null;
}

async function build(target) {
  const [platform, arch] = target.split("-");
  const { strip, prepare } = target === host ? { strip: "strip" } : crossTargets[target];
  const folder = join("prebuilds", target);
  // A tree of its own, since prebuildify moves the addon out of it.
  const tree = join("build", "prebuild", target);
  if (prepare) execFileSync(prepare, { stdio: "inherit" });
  mkdirSync(tree, { recursive: true });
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
for (const target of new Set(named ?? [host, ...Object.keys(crossTargets)])) {
  const reason = obstacle(target);
  if (reason) {
    console.error(`${target} is not built: ${reason}.`);
    if (named) process.exit(1);
  } else {
    await build(target);
    console.error(`${target} is built.`);
  }
}
