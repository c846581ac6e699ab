import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { commands } from "../../src/cli/commands.js";
import { openDesktop } from "../support/desktop.js";
import { drive } from "../support/driver.js";
import { Instance } from "../support/instance.js";
import { runMainJob } from "../support/main-job.js";
import { standIn } from "../support/stand-in.js";
import { moveToOldGlibc, nodeOnOldGlibc, tooNew } from "./old-glibc.js";
import { npmFolder } from "./programs.js";
import { commit, copyRepository, install, pathWithOnly, withNpm, withoutX } from "./rig.js";

/** It only bounds a failure: a step may fetch every dependency and compile the addon. */
const buildMs = 1_200_000;
const host = `${process.platform}-${process.arch}`;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "flickmux-package-")));
const repository = join(scratch, "repository");

const packed = join(scratch, "packed");
const prebuild = join(packed, "prebuilds", host);
let tarball;

beforeAll(async () => {
  for (const folder of [repository, packed]) copyRepository(folder);
  // The compiler is then fetched once, and not at each run.
  for (const folder of ["build/toolchains", join(packed, "build")])
    mkdirSync(folder, { recursive: true });
  symlinkSync(resolve("build/toolchains"), join(packed, "build/toolchains"));
  await withNpm(12, ["npm", "pack"], packed, { FLICKMUX_TARGETS: host });
  tarball = join(
    packed,
    readdirSync(packed).find((name) => name.endsWith(".tgz")),
  );
}, buildMs);
afterAll(() => rmSync(scratch, { recursive: true, force: true }), buildMs);

/** Takes a turn that only hooks can tell of. Returns the means to take more. */
async function runHookedAgent({ command, env }) {
  const args = [resolve("test/support/hermes-stand-in.mjs")];
  const agents = [{ id: "hermes", command: process.execPath, args, configDir: "." }];
  const instance = new Instance({ command, env, agents });
  await instance.cli(["agents", "setup", "hermes", "--yes"]);
  const { ask } = await drive(instance, "hermes");
  expect(await ask("first")).toMatchObject({ evidence: "hook", reply: "first" });
  return ask;
}

describe("from the tarball, with npm 12, no compiler and no X libraries", () => {
  let installed;
  let files;
  let listing;

  beforeAll(async () => {
    files = `${execFileSync("tar", ["-tf", tarball])}`
      .replace(/^package\//gm, "")
      .trim()
      .split("\n");
    listing = `${execFileSync("tar", ["-tvf", tarball])}`;
    const PATH = pathWithOnly(join(scratch, "bare"), ["sh"]);
    const LD_LIBRARY_PATH = withoutX(join(scratch, "no-x"));
    installed = await install(join(scratch, "with a space"), ["--global", tarball], {
      env: { PATH, LD_LIBRARY_PATH },
    });
    Object.assign(installed.env, { LD_LIBRARY_PATH });
  }, buildMs);

  test("it does the main job", async () => {
    expect(installed.output).toContain("had install scripts blocked");
    expect(existsSync(join(installed.root, "build"))).toBe(false);
    const instance = await runMainJob(installed);
    expect(await instance.json(["doctor"])).toMatchObject({ healthy: true });
  });

  test("it serves the web panel", async () => {
    const panel = new Instance(installed).spawnCli(["panel", "--no-open", "--json"]);
    const { url } = JSON.parse(await panel.stdout.next());
    const script = await fetch(url.replace("/?", "/panel.js?"));
    expect(await script.text()).toContain("WebSocket");
  });

  test("it passes the workflow's smoke test", async () => {
    const instance = new Instance(installed);
    standIn(instance.file("bin"), "systemctl", "exit 1");
    const env = { PATH: `${instance.file("bin")}:${installed.env.PATH}` };
    const { exited, stdout, stderr } = instance.spawn(resolve("test/package/smoke.sh"), [], {
      env,
    });
    expect(await exited, [...stdout.items, ...stderr.items].join("\n")).toBe(0);
  });

  test("every command loads", async () => {
    const instance = new Instance(installed);
    for (const name of Object.keys(commands)) {
      expect(await instance.cli([name, "--help"]), name).toMatchObject({ code: 0, stderr: "" });
    }
  }, 180_000);

  test("both libraries load", () => {
    const program = `
      import { Recognizer } from "flickmux/recognizer";
      import { connect } from "flickmux/client";
      const points = Array.from({ length: 30 }, (_, step) => [step * 10, 0, step * 16]);
      console.log(new Recognizer().recognize(Float64Array.from(points.flat())).name, typeof connect);`;
    const cwd = dirname(dirname(installed.root));
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd });
    expect(`${output}`).toBe("swipe-right function\n");
  });

  test.each([
    "flickmux.glibc.node",
    "flickmux_dock",
    "flickmux_heap.so",
    "flickmux_hook",
    "flickmux_sandbox",
  ])("%s needs only the C library, of glibc 2.28", (name) => {
    const file = join(installed.root, "prebuilds", host, name);
    const needed = `${execFileSync("readelf", ["--dynamic", file])}`.match(/(?<=NEEDED.*\[)[^.]+/g);
    const partsOfGlibc = /^(ld-linux|lib(m|dl|rt|pthread)$)/;
    expect(needed.filter((library) => !partsOfGlibc.test(library))).toEqual(["libc"]);
    expect(tooNew(file)).toEqual([]);
    // Whoever owned that folder on a user's machine could supply the libraries.
    expect(`${execFileSync("readelf", ["--dynamic", file])}`).not.toMatch(/RPATH|RUNPATH/);
  });

  test("an agent's hooks work, and go on when the installation is moved away", async () => {
    expect(listing).toMatch(/^-rwxr-xr-x .*\/flickmux_hook$/m);
    const ask = await runHookedAgent(installed);
    renameSync(installed.root, `${installed.root}.moved`);
    const second = await ask("second").finally(() =>
      renameSync(`${installed.root}.moved`, installed.root),
    );
    expect(second).toMatchObject({ evidence: "hook", reply: "second" });
  });

  test("all that the packed code imports is packed too, or is a dependency", () => {
    const read = (file) => readFileSync(join(installed.root, file), "utf8");
    const manifest = JSON.parse(read("package.json"));
    const dependencies = { ...manifest.dependencies, ...manifest.optionalDependencies };
    const imports = files
      .filter((file) => /^dist\/.*\.c?js$/.test(file) && !file.includes("panel/page/"))
      .flatMap((file) =>
        [
          ...read(file).matchAll(/(?:^import .*|^} from |import\(|require\()"([^"]+)"(?=[;)])/gm),
        ].map(([, name]) => ({ file, name })),
      );
    const isPresent = ({ file, name }) =>
      name.startsWith(".")
        ? files.includes(join(dirname(file), name))
        : isBuiltin(name) || /^(@[^/]+\/)?[^/]+/.exec(name)[0] in dependencies;
    expect(imports.map(({ name }) => name)).toContain("zeromq");
    expect(imports.filter((entry) => !isPresent(entry))).toEqual([]);
    expect(files.filter((file) => /^(dist\/)?(test|build)\/|\.built$/.test(file))).toEqual([]);
  });
});

describe("from the tarball", { timeout: buildMs }, () => {
  test("installed by npm 10, it does the main job on glibc 2.28", async () => {
    const prefix = join(scratch, "old");
    const installed = await install(prefix, ["--global", tarball], { npm: 10 });
    nodeOnOldGlibc(join(prefix, "bin"));
    const folder = join(installed.root, "prebuilds", host);
    for (const name of ["flickmux_hook", "flickmux_sandbox"]) moveToOldGlibc(join(folder, name));

    const instance = await runMainJob(installed);
    const { pid } = await instance.json(["start"]);
    const loaded = readFileSync(`/proc/${pid}/maps`, "utf8");
    for (const name of ["libc-2.28.so", "libstdc++.so.6.0.25", "flickmux_heap.so"])
      expect(loaded).toContain(name);
    await runHookedAgent(installed);
    const launcher = spawnSync(join(folder, "flickmux_sandbox"), [
      "outside",
      "--no-such",
      "--",
      "true",
    ]);
    expect(`${launcher.stderr}`).toContain("unknown option --no-such");
  });

  test.each([11, 12])("npx %i runs it", async (major) => {
    const command = [
      "npx",
      "--yes",
      "--package",
      tarball,
      "flickmux",
      "recognize",
      "strokes.jsonl",
    ];
    const instance = new Instance();
    const points = Array.from({ length: 30 }, (_, step) => [step * 10, 0, step * 16]);
    instance.write("strokes.jsonl", JSON.stringify({ points }));
    const { stdout } = await withNpm(major, command, instance.home, {
      FLICKMUX_HOME: instance.home,
      // npx would leave its copy in the user's.
      npm_config_cache: join(scratch, "cache"),
    });
    expect(stdout).toContain("swipe-right");
  });
});

describe("from source", { timeout: buildMs }, () => {
  const url = `git+file://${repository}`;
  const asDocumented = (url) => [
    "--global",
    "--install-links",
    "--allow-git=all",
    `--allow-scripts=${url}`,
    url,
  ];

  /** The tarball has the optimised build. */
  function cmakeSettings(name, lines = "") {
    const file = join(scratch, `${name}.cmake`);
    const quick = 'set(CMAKE_CXX_FLAGS_RELEASE "" CACHE STRING "It builds sooner unoptimised")';
    writeFileSync(file, `${quick}\n${lines}`);
    return { CMAKE_TOOLCHAIN_FILE: file };
  }

  test("in a clone, npm 12 starts it and links it", async () => {
    const npm_config_prefix = join(scratch, "linked");
    const env = { ...cmakeSettings("clone"), npm_config_prefix };
    const { stdout } = await withNpm(12, ["npm", "start", "--", "--help"], packed, env);
    expect(stdout).toContain("Usage: flickmux");
    await withNpm(12, ["npm", "link", "--ignore-scripts"], packed, env);
    await runHookedAgent({
      command: [join(npm_config_prefix, "bin/flickmux")],
      env: { PATH: npmFolder(12) },
    });
  });

  test("from a git URL, npm 12 builds it, and it does the main job", async () => {
    const installed = await install(join(scratch, "git"), asDocumented(url), {
      env: cmakeSettings("quick"),
    });
    expect(readdirSync(join(installed.root, "prebuilds"))).toEqual(["README.md"]);
    expect(installed.output).not.toContain("without the xcb headers");
    await runMainJob(installed);
    await runHookedAgent(installed);
  });

  test.each([10, 11])("npm %i takes the same command", async (npm) => {
    // With a prebuild in it, there is nothing to compile a second time.
    const folder = join(scratch, `prebuilt-${npm}`);
    copyRepository(folder);
    cpSync(prebuild, join(folder, "prebuilds", host), { recursive: true });
    commit(folder, "prebuilds");
    const words = asDocumented(`git+file://${folder}`);
    await runHookedAgent(await install(join(scratch, `git-${npm}`), words, { npm }));
  });

  test("with its scripts blocked it names the fix, and with no xcb headers uses uiohook", async () => {
    // CMake then finds no header and no library, as on a machine that has only a compiler.
    const noHeaders = cmakeSettings(
      "no-headers",
      `set(CMAKE_FIND_ROOT_PATH ${scratch}/nothing)
       set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
       set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)`,
    );
    const { command, env } = await install(join(scratch, "plain"), ["--allow-git=all", url]);
    const refusal = await new Instance({ command, env }).cli(["start"]);
    const [, fix] = /^flickmux's addon has not been built.* Run: (.*)$/.exec(refusal.stderr);
    const { stderr } = await withNpm(12, ["sh", "-c", fix], scratch, noHeaders);
    expect(stderr).toContain("flickmux was built without the xcb headers");

    const { display, mouse } = await openDesktop();
    const instance = new Instance({ command, env: { ...env, DISPLAY: display } });
    const { nextEvent } = await instance.serve();
    expect((await instance.cli(["status"])).stdout).toContain(
      "Mouse hook: uiohook (flickmux was built without the xcb headers)",
    );
    expect((await instance.cli(["doctor"])).stdout).toMatch(/warn +addon: .* xcb headers/);
    await mouse.draw(line([200, 400], [600, 400]));
    expect((await nextEvent("agent.switched")).agentId).toBe("two");
  });
});
