import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fromCondaForge } from "./programs.js";

/** What RHEL 8 and Debian 10 have, the oldest systems that Node 20 runs on. */
const floor = { GLIBC: "2.28", GLIBCXX: "3.4.25", CXXABI: "1.3.11" };

/** The symbols that `file` needs and those systems lack. */
export function tooNew(file) {
  const table = `${execFileSync("readelf", ["--dyn-syms", "--wide", file])}`;
  const needed = [...table.matchAll(/ GLOBAL +\w+ .*UND (\S+)/g)].map(([, symbol]) => symbol);
  return needed.filter((symbol) => {
    const [, library, version] = /@([A-Z]+)_([\d.]+)$/.exec(symbol) ?? [];
    // A module links even if the C library lacks a function, which then has no version.
    if (!library) return !/^(napi_|node_api_)/.test(symbol);
    return version.localeCompare(floor[library] ?? version, "en", { numeric: true }) > 0;
  });
}

/** Has `program` start under glibc 2.28's loader, and with it all that it loads. */
export function moveToOldGlibc(program) {
  const processor = process.arch === "x64" ? "x86_64" : "aarch64";
  const sysroot = fromCondaForge(`sysroot_linux-${process.arch === "x64" ? 64 : processor}=2.28`);
  const glibc = join(sysroot, `${processor}-conda-linux-gnu/sysroot/lib64`);
  const gcc = ["libstdcxx-ng=8", "libgcc-ng=8"].map((spec) => join(fromCondaForge(spec), "lib"));
  const patchelf = join(fromCondaForge("patchelf"), "bin/patchelf");
  // In the other order, or in one call, patchelf leaves a Node that crashes.
  execFileSync(patchelf, ["--force-rpath", "--set-rpath", [glibc, ...gcc].join(":"), program]);
  execFileSync(patchelf, ["--set-interpreter", join(glibc, "ld-2.28.so"), program]);
}

export function nodeOnOldGlibc(folder) {
  copyFileSync(process.execPath, join(folder, "node"));
  moveToOldGlibc(join(folder, "node"));
}
