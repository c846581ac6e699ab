import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Remote } from "../remote.js";

const installed = resolve("build/wine");

export const onWindows = (path: string) => `Z:${resolve(path).replaceAll("/", "\\")}`;
export const nodeExe = onWindows(join(installed, "node/node.exe"));

/**
 * Debian's Wine has no preloader, so a randomly placed heap now and then lies where Windows has its
 * shared page, and the program fails to start.
 */
const wine = ["--addr-no-randomize", "wine"];

/** A Windows machine of its own: a Wine server, with a registry that nothing else shares. */
export class WineSession {
  readonly #prefix = fs.mkdtempSync(join(tmpdir(), "flickmux-wine-"));
  readonly #env;
  #lastLog = 0;

  /** With no display, windows exist but are not drawn, and no X event disturbs the pointer. */
  constructor({ display = "", dpi = 96, swapped = false } = {}) {
    const here = (name) => join(this.#prefix, name);
    for (const name of ["system.reg", "user.reg", "userdef.reg", ".update-timestamp"]) {
      fs.copyFileSync(join(installed, "prefix", name), here(name));
    }
    fs.symlinkSync(join(installed, "prefix/drive_c"), here("drive_c"));
    const settings = String.raw`
[Software\\Wine\\Drivers]
"Graphics"="${display ? "x11" : "null"}"

[Control Panel\\Desktop]
"LogPixels"=dword:${dpi.toString(16)}

[Control Panel\\Mouse]
"SwapMouseButtons"="${Number(swapped)}"
`;
    fs.appendFileSync(here("user.reg"), settings);
    this.#env = {
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      HOME: this.#prefix,
      DISPLAY: display,
      WINEPREFIX: this.#prefix,
      WINEDEBUG: "fixme-all",
      // Without the debugger, a program that crashes ends at once.
      WINEDLLOVERRIDES: "winedbg.exe,mscoree,mshtml,winemenubuilder.exe=",
      NODE_PATH: onWindows(join(installed, "sqlite/node_modules")),
      // Where node-gyp-build looks for the addon.
      FLICKMUX_PREBUILD: onWindows(join(installed, "addon")),
    };
  }

  /** Starts desk.cpp. */
  spawnDesk() {
    return spawn("setarch", [...wine, join(installed, "desk.exe")], { env: this.#env });
  }

  /** Runs node.exe to its end. Its output goes through files. `path` joins its PATH. */
  async node(args: string[], { env = {}, cwd = this.#prefix, path = installed } = {}) {
    const logs = ["out", "err"].map((name) => join(this.#prefix, `${++this.#lastLog}.${name}`));
    const files = logs.map((log) => fs.openSync(log, "a"));
    const child = spawn("setarch", [...wine, nodeExe, ...args], {
      cwd,
      env: { ...this.#env, ...env, WINEPATH: [installed, path].map(onWindows).join(";") },
      stdio: ["ignore", ...files],
    });
    for (const file of files) fs.closeSync(file);
    const [code] = await once(child, "exit");
    const [stdout, stderr] = logs.map((log) => fs.readFileSync(log, "utf8"));
    return { code, stdout, stderr };
  }

  async openStage() {
    const server = createServer({ noDelay: true }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const script = onWindows(join(import.meta.dirname, "stage.mjs"));
    const ended = this.node([script, `${server.address().port}`]);
    const [socket] = await Promise.race([
      once(server, "connection"),
      ended.then((result) =>
        Promise.reject(new Error(`The stage ended: ${JSON.stringify(result)}`)),
      ),
    ]).finally(() => server.close());
    return new Remote(socket, socket);
  }

  /** Ends every program of this session. */
  async stop() {
    for (const order of ["--kill", "--wait"]) {
      await once(spawn("wineserver", [order], { env: this.#env, stdio: "ignore" }), "exit");
    }
    fs.rmSync(this.#prefix, { recursive: true, force: true });
  }
}
