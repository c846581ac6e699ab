// What prebuildify runs in place of node-gyp, the only build system that it knows.
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { BuildSystem } from "cmake-js";

const target = `${process.env.PREBUILD_PLATFORM}-${process.env.PREBUILD_ARCH}`;
const cMakeOptions = { FLICKMUX_PREBUILD: "ON" };
if (target !== `${process.platform}-${process.arch}`) {
  cMakeOptions.CMAKE_TOOLCHAIN_FILE = join(import.meta.dirname, "toolchains", `${target}.cmake`);
}

await new BuildSystem({
  directory: join(import.meta.dirname, ".."),
  out: resolve("build"),
  parallel: `${availableParallelism()}`,
  cMakeOptions,
}).compile();
