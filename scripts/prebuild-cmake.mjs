// What prebuildify runs in place of node-gyp, the only build system that it knows.
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { BuildSystem } from "cmake-js";

const { FLICKMUX_TOOLCHAIN: toolchain } = process.env;
const cMakeOptions = { FLICKMUX_PREBUILD: "ON" };
if (toolchain)
  cMakeOptions.CMAKE_TOOLCHAIN_FILE = join(import.meta.dirname, "toolchains", toolchain);

await new BuildSystem({
  directory: join(import.meta.dirname, ".."),
  out: resolve("build"),
  parallel: `${availableParallelism()}`,
  cMakeOptions,
}).compile();
