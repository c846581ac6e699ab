import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";

const run = async (program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args)).stdout;

/** Builds one CMake target with a toolchain of scripts/toolchains, and returns the build folder. */
async function crossBuild(platform: string, target: string, ...options: string[]) {
  const folder = resolve("build/cross", platform);
  const toolchain = resolve(`scripts/toolchains/${platform}.cmake`);
  const settings = [`CMAKE_TOOLCHAIN_FILE=${toolchain}`, "CMAKE_BUILD_TYPE=Release", ...options];
  await run("cmake", "-B", folder, ...settings.map((setting) => `-D${setting}`));
  await run("cmake", "--build", folder, "--target", target, "--parallel", "2");
  return folder;
}

describe("cross-built", { timeout: 1_200_000 }, () => {
  test("the core's tests pass on arm64, under qemu-user", async () => {
    const folder = await crossBuild("linux-arm64", "core_tests", "FLICKMUX_TESTS=ON");
    const emulate = ["-L", "/usr/aarch64-linux-gnu", `${folder}/core_tests`];
    const count = (report: string) => /test cases: +(\d+) \| +\1 passed/.exec(report)[1];
    expect(count(await run("qemu-aarch64", ...emulate))).toBe(count(await run("build/core_tests")));
  });

  test("the quartz back end and the agents' hook program compile for macOS", async () => {
    const zig = resolve("build/zig/bin/zig");
    if (!existsSync(zig)) {
      const from = ["--override-channels", "--channel", "conda-forge"];
      await run(
        "micromamba",
        "create",
        "--yes",
        "--prefix",
        resolve("build/zig"),
        ...from,
        "zig=0.15",
      );
    }
    // Linking anything would first have zig build its whole C++ library.
    const noLinking = [
      "CMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
      "CMAKE_CXX_COMPILER_ID_TEST_FLAGS_FIRST=-c",
    ];
    const folder = await crossBuild("darwin-arm64", "output", `ZIG=${zig}`, ...noLinking);
    // The archive's index of what it defines comes before the first Mach-O object.
    const machO = "\xcf\xfa\xed\xfe";
    const [index, ...objects] = readFileSync(`${folder}/libhook.a`, "latin1").split(machO);
    expect(objects).not.toHaveLength(0);
    expect(index).toContain("__ZN8flickmux6quartz11openBackend");

    const object = "CMakeFiles/flickmux_hook.dir/Unity/unity_0_cxx.cxx.o";
    await run("make", "-C", folder, "-f", "CMakeFiles/flickmux_hook.dir/build.make", object);
    expect(readFileSync(`${folder}/${object}`, "latin1").startsWith(machO)).toBe(true);
  });
});
