// Puts all that the Wine suite needs in build/wine: Node for Windows, the addon, and a prefix.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../../..");
const folder = join(root, "build/wine");
mkdirSync(join(folder, "home"), { recursive: true });

function run([program, ...args], options = {}) {
  try {
    execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe", ...options });
  } catch (error) {
    console.error(error.code === "ENOENT" ? `The Wine suite needs ${program}.` : error.message);
    console.error(error.stdout ?? "");
    process.exit(1);
  }
}

/** Runs `make` unless it has succeeded for this version. */
function once(name, version, make) {
  const stamp = join(folder, `${name}.done`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === version) return;
  console.error(`Preparing ${name} for Wine…`);
  rmSync(join(folder, name), { recursive: true, force: true });
  make();
  writeFileSync(stamp, version);
}

function compile(name, source, flags) {
  const path = join(import.meta.dirname, source);
  once(name, `${statSync(path).mtimeMs}`, () =>
    run(["x86_64-w64-mingw32-g++", "-std=c++20", "-static", "-s", "-o", name, path, ...flags]),
  );
}

const node = "nodejs=20.20";
once("node", node, () => {
  const from = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"];
  run(["micromamba", "create", "--yes", "--prefix", "./node", ...from, node]);
});

// The other dependencies carry their Windows binaries on every system.
const lock = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
const sqlite = "@libsql/win32-x64-msvc";
const { version } = lock.packages[`node_modules/${sqlite}`];
once("sqlite", version, () => {
  const flags = ["--force", "--no-save", "--ignore-scripts"];
  run(["npm", "install", "--prefix", "./sqlite", ...flags, `${sqlite}@${version}`]);
});

once("prefix", "win10", () => {
  const env = {
    PATH: process.env.PATH,
    HOME: join(folder, "home"),
    WINEPREFIX: join(folder, "prefix"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  // session.ts says why addresses must not be random.
  run(["setarch", "--addr-no-randomize", "wine", "winecfg", "-v", "win10"], { env });
  run(["wineserver", "--wait"], { env });
  // It links to /, where a tool that walks the checkout must not follow.
  rmSync(join(folder, "prefix/dosdevices"), { recursive: true });
});

compile("desk.exe", "desk.cpp", ["-lgdi32"]);
compile("bcryptprimitives.dll", "process_prng.cpp", ["-shared"]);

const toolchain = `--CDCMAKE_TOOLCHAIN_FILE=${join(root, "scripts/toolchains/win32-x64.cmake")}`;
run(["npx", "cmake-js", "compile", "--out", join(folder, "addon/build"), toolchain], { cwd: root });
