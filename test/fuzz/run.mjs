// Usage: npm run fuzz -- [--long] [--seed N] [--replay FILE] [TARGET...]. See docs/robustness.md.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { startDesktop } from "../../dist/bench/desktop/index.js";
import { buildFuzzers, buildRace, runtime } from "./build.mjs";
import { checkMouse, keepMoving } from "./race.mjs";

/** Bounded by counts and not by time, so that load changes no result. */
const targets = {
  capture: { run: fuzzProgram, short: 20_000, long: 150_000 },
  recognizer: { run: fuzzProgram, short: 4000, long: 25_000 },
  addon: { run: fuzzInNode, short: 1500, long: 12_000 },
  // Its threads steer the fuzzer, so no seed repeats a run, and the short form leaves it out.
  desktop: { run: fuzzOnDesktop, short: 0, long: 5000 },
  race: { run: race, short: 30, long: 300 },
};

const FLAGS = [
  "-max_len=512",
  "-len_control=0",
  "-timeout=60",
  "-print_funcs=0",
  // What Node's own threads compare would steer the fuzzer.
  "-use_cmp=0",
  // libFuzzer's watch on memory is a thread that LeakSanitizer can take for a leak. ASan watches.
  "-rss_limit_mb=0",
];

const SANITIZERS = {
  ASAN_OPTIONS: "hard_rss_limit_mb=3072:max_allocation_size_mb=1024",
  UBSAN_OPTIONS: "print_stacktrace=1",
  TSAN_OPTIONS: "halt_on_error=1",
};

/** Only bounds a failure. */
const LIMIT_MS = 20 * 60_000;
const CRASHES = "build/crashes";
const FIRST_INPUTS = "build/first-inputs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    long: { type: "boolean" },
    seed: { type: "string", default: "1" },
    replay: { type: "string" },
  },
});

/** Nothing of the user's desktop is in the environment. */
function start(program, args, env = {}) {
  return promisify(execFile)(program, args, {
    env: { PATH: process.env.PATH, ...SANITIZERS, ...env },
    maxBuffer: 2 ** 28,
    timeout: LIMIT_MS,
    killSignal: "SIGKILL",
  });
}

/** From nothing, libFuzzer makes mostly runs of one byte, which choose the same call every time. */
function writeFirstInputs() {
  mkdirSync(FIRST_INPUTS, { recursive: true });
  return Array.from({ length: 256 }, (_, index) => {
    const path = join(FIRST_INPUTS, `${options.seed}-${index}`);
    const noise = createHash("shake256", { outputLength: 2 * index + 1 });
    writeFileSync(path, noise.update(`${options.seed} ${index}`).digest());
    return path;
  });
}

async function libFuzzer(name, runs, program, args, env) {
  const flags = [
    `-seed=${options.seed}`,
    `-runs=${runs}`,
    `-artifact_prefix=${CRASHES}/${name}-`,
    `-seed_inputs=${firstInputs.join(",")}`,
    ...FLAGS,
  ];
  const { stderr } = await start(program, [...args, ...flags].concat(options.replay ?? []), env);
  if (options.replay) return "the input passes";
  const [, executions, edges, features] = /#(\d+)\s+DONE\s+cov: (\d+) ft: (\d+)/.exec(stderr);
  return `${executions} executions, ${edges} edges, ${features} features`;
}

async function fuzzProgram(name, runs) {
  const { programs } = await buildFuzzers();
  return libFuzzer(name, runs, join(programs, `fuzz_${name}`), []);
}

async function fuzzInNode(name, runs, env = {}) {
  const { modules } = await buildFuzzers();
  const driver = join(modules, "fuzz_driver.node");
  const addon = join(modules, "flickmux.node");
  const script = join(import.meta.dirname, "in-node.mjs");
  const args = ["--expose-gc", script, driver, addon, name, "-detect_leaks=0"];
  return libFuzzer(name, runs, process.execPath, args, {
    // The driver comes first, or the addon would report its coverage to ASan's empty stubs.
    LD_PRELOAD: `${driver} ${runtime("asan", "so")}`,
    // LeakSanitizer cannot see the pointers that V8's heap holds.
    ASAN_OPTIONS: `${SANITIZERS.ASAN_OPTIONS}:verify_asan_link_order=0:detect_leaks=0`,
    ...env,
  });
}

async function withDesktop(use) {
  const desktop = await startDesktop();
  try {
    return await use(desktop);
  } finally {
    await desktop.stop();
  }
}

function fuzzOnDesktop(name, runs) {
  return withDesktop(({ display }) => fuzzInNode(name, runs, { DISPLAY: display }));
}

async function race(_name, hooks) {
  const { programs } = await buildRace();
  return withDesktop(async (desktop) => {
    const args = [desktop.display, options.seed, String(hooks)];
    const running = start(join(programs, "hook_race"), args);
    const { child } = running;
    const goOn = () => child.exitCode === null && child.signalCode === null;
    const [{ stdout }] = await Promise.all([running, keepMoving(desktop, goOn)]);
    await checkMouse(desktop);
    return stdout.trim();
  });
}

const unknown = positionals.find((name) => !Object.hasOwn(targets, name));
// libFuzzer takes a seed of 0 to mean a random one.
if (
  unknown ||
  !/^[1-9]\d{0,8}$/.test(options.seed) ||
  (options.replay && positionals.length !== 1)
) {
  console.error("Usage: npm run fuzz -- [--long] [--seed N] [TARGET...]");
  console.error("       npm run fuzz -- --replay FILE TARGET");
  console.error(`N is 1 or more. The targets are ${Object.keys(targets).join(", ")}.`);
  process.exit(2);
}

mkdirSync(CRASHES, { recursive: true });
const firstInputs = writeFirstInputs();
const form = options.long ? "long" : "short";
const usual = Object.keys(targets).filter((name) => targets[name][form] > 0);
for (const name of positionals.length > 0 ? positionals : usual) {
  const { run, [form]: count, long } = targets[name];
  try {
    console.log(`${name}: ${await run(name, count || long / 10)}`);
  } catch (error) {
    // libFuzzer's lines of progress would bury the report.
    console.error(`${name} failed:\n${(error.stderr || error.stack).replace(/^#\d+\s.*\n/gm, "")}`);
    if (error.killed) console.error(`It was stopped after ${LIMIT_MS / 60_000} minutes.`);
    process.exitCode = 1;
  }
}
