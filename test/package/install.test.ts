import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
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
import { copyRepository, install, npm, pathWithOnly, withoutX } from "./rig.js";

/** It only bounds a failure: a step may fetch every dependency and compile the addon. */
const buildMs = 1_200_000;
const host = `${process.platform}-${process.arch}`;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "flickmux-package-")));
const repository = join(scratch, "repository");

beforeAll(() => copyRepository(repository));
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

describe("from the tarball, with no compiler and no X libraries", () => {
  let installed;
  let files;
  let listing;

  beforeAll(async () => {
    await npm(repository, ["pack", "--pack-destination", scratch], { FLICKMUX_TARGETS: host });
    const tarball = join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith(".tgz")),
    );
    files = `${execFileSync("tar", ["-tf", tarball])}`
      .replace(/^package\//gm, "")
      .trim()
      .split("\n");
    listing = `${execFileSync("tar", ["-tvf", tarball])}`;
    const PATH = pathWithOnly(join(scratch, "bare"), ["node", "npm", "sh"]);
    const LD_LIBRARY_PATH = withoutX(join(scratch, "no-x"));
    installed = await install(join(scratch, "with a space"), tarball, {
      env: { PATH, LD_LIBRARY_PATH },
    });
    Object.assign(installed.env, { LD_LIBRARY_PATH });
  }, buildMs);

  test("it does the main job", async () => {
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

  test.each(["flickmux.glibc.node", "flickmux_heap.so", "flickmux_hook", "flickmux_sandbox"])(
    "%s needs only the C library",
    (name) => {
      const file = join(installed.root, "prebuilds", host, name);
      const needed = `${execFileSync("readelf", ["--dynamic", file])}`.match(
        /(?<=NEEDED.*\[)[^.]+/g,
      );
      expect(needed.filter((library) => !/^(ld-linux|libm$)/.test(library))).toEqual(["libc"]);
    },
  );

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

describe("from a git URL", { timeout: buildMs }, () => {
  const url = `git+file://${repository}`;

  /** The tarball has the optimised build. */
  function cmakeSettings(name, lines = "") {
    const file = join(scratch, `${name}.cmake`);
    const quick = 'set(CMAKE_CXX_FLAGS_RELEASE "" CACHE STRING "It builds sooner unoptimised")';
    writeFileSync(file, `${quick}\n${lines}`);
    return { CMAKE_TOOLCHAIN_FILE: file };
  }

  test("it builds itself and does the main job", async () => {
    const installed = await install(join(scratch, "git"), url, { env: cmakeSettings("quick") });
    expect(readdirSync(join(installed.root, "prebuilds"))).toEqual(["README.md"]);
    expect(installed.output).not.toContain("without the xcb headers");
    await runMainJob(installed);
    await runHookedAgent(installed);
  });

  test("with no xcb headers it says so, and switches agents through uiohook", async () => {
    // CMake then finds no header and no library, as on a machine that has only a compiler.
    const noHeaders = cmakeSettings(
      "no-headers",
      `set(CMAKE_FIND_ROOT_PATH ${scratch}/nothing)
       set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
       set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)`,
    );
    const { command, env, output } = await install(join(scratch, "plain"), url, {
      env: noHeaders,
      global: false,
    });
    expect(output).toContain("flickmux was built without the xcb headers");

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
