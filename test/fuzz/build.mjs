// Builds the native code with clang, once for each set of sanitizers.
import { execFile, execFileSync } from "node:child_process";
import { availableParallelism, machine } from "node:os";
import { resolve } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

/** One of clang's runtime libraries. Distributions name the processor in its folder or its file. */
export function runtime(name, extension) {
  const find = (file) =>
    execFileSync("clang++", [`-print-file-name=${file}`], { encoding: "utf8" }).trim();
  return [`libclang_rt.${name}.${extension}`, `libclang_rt.${name}-${machine()}.${extension}`]
    .map(find)
    .find((path) => path.startsWith("/"));
}

const built = new Map();

async function build(name, flags, definitions, targets) {
  if (built.has(name)) return built.get(name);
  const folder = resolve("build", name);
  const all = {
    FLICKMUX_TESTS: "ON",
    CMAKE_CXX_COMPILER: "clang++",
    CMAKE_CXX_FLAGS_RELEASE: ["-O1", "-gline-tables-only", ...flags].join(" "),
    ...definitions,
  };
  const options = Object.entries(all).map(([key, value]) => `--CD${key}=${value}`);
  await run("npx", ["cmake-js", "configure", "--out", folder, ...options]);
  const jobs = String(availableParallelism());
  await run("cmake", ["--build", folder, "--parallel", jobs, "--target", ...targets]);
  built.set(name, {
    modules: `${folder}/Release`,
    programs: `${folder}/native/test/fuzz`,
  });
  return built.get(name);
}

export const buildFuzzers = () =>
  build(
    "asan",
    [
      "-fsanitize=address,undefined,fuzzer-no-link",
      "-fno-sanitize-recover=all",
      // These three feed addresses to the fuzzer, and a seed would then not repeat its run.
      "-fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls",
      // ASan cannot see an index that leaves a std::array and stays inside its owner.
      "-D_GLIBCXX_ASSERTIONS",
    ],
    { LIBFUZZER_WITHOUT_MAIN: runtime("fuzzer_no_main", "a") },
    ["fuzz_capture", "fuzz_recognizer", "fuzz_driver", "flickmux"],
  );

export const buildRace = () => build("tsan", ["-fsanitize=thread"], {}, ["hook_race"]);
