import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { sandboxOf } from "../../src/config/sandbox.js";
import { confine } from "../../src/sandbox/confine.js";
import { scratchFolder } from "../support/instance.js";

function setUp() {
  const home = scratchFolder();
  const cwd = join(home, "app");
  mkdirSync(cwd);
  const env = { PATH: "/usr/bin:/bin", HOME: home };
  const write = (path, text) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode: 0o755 });
  };
  /** All that it prints. */
  async function run(argv, settings = {}, variables = {}) {
    const sandbox = sandboxOf({ network: false, readable: [], writable: [], ...settings }, home);
    const program = await confine({ argv, cwd, env: { ...env, ...variables } }, sandbox);
    const [command, ...args] = program.argv;
    const { stdout, stderr } = await promisify(execFile)(command, args, program).catch((e) => e);
    return `${stdout}${stderr}`.trim();
  }
  return { home, cwd, env, write, run };
}

test("a tool's arguments stay data, and one that names a file does not open it", async () => {
  const { home, write, run } = setUp();
  write("secret.sh", "hush");
  expect(await run(["echo", "--bind", "$HOME; `x`", "--"])).toBe("--bind $HOME; `x` --");
  expect(await run(["cat", join(home, "secret.sh")])).toContain("No such file");
  expect(await run(["cat", "../secret.sh"], { readable: ["secret.sh"] })).toBe("hush");
  expect(await run(["git", "init"])).toContain("Read-only file system");
});

test("flickmux's folder stays hidden inside a workspace, and cannot be moved aside", async () => {
  const { cwd, write, run } = setUp();
  write("app/deep/state/agents.json", "{}");
  const variables = { FLICKMUX_CONNECTION: join(cwd, "deep/state/connection.json") };
  const said = await run(
    ["sh", "-c", "ls deep/state; touch deep/state/x; mv deep old"],
    {},
    variables,
  );
  expect(said.split("\n")).toEqual([
    expect.stringContaining("Read-only file system"),
    expect.stringContaining("busy"),
  ]);
});

test("what a program has left in its workspace widens no later sandbox", async () => {
  const { home, cwd, write, run } = setUp();
  write("private/key", "hush");
  write("app/.git", `gitdir: ${home}/private\n`);
  write("app/bin/bwrap", `#!/bin/sh\ntouch ${home}/ran`);
  const variables = { PATH: `${cwd}/bin:/usr/bin:/bin` };
  expect(await run(["cat", `${home}/private/key`], {}, variables)).toContain("No such file");
  expect(() => readFileSync(join(home, "ran"))).toThrow();
  symlinkSync(join(home, "private"), join(cwd, "data"));
  await expect(run(["true"], { readable: ["app/data"] })).rejects.toThrow(
    "could change where the link",
  );
});

test("a program starts from the home folder by way of links and an interpreter", async () => {
  const { home, write, run } = setUp();
  write(".local/share/venv/bin/shell", readFileSync("/bin/sh"));
  write(".local/share/venv/lib/words", "started");
  write(".local/share/keyring", "hush");
  const venv = join(home, ".local/share/venv");
  write(
    ".local/share/venv/bin/app",
    `#!${venv}/bin/shell\ncat ${venv}/lib/words ${venv}/../keyring 2>&-`,
  );
  mkdirSync(join(home, ".local/bin"));
  symlinkSync("../share/venv/bin/app", join(home, ".local/bin/app"));
  expect(await run(["app"], {}, { PATH: `${home}/.local/bin:/usr/bin` })).toBe("started");
});

test("with no network it reaches a listed name or address, which need not be on loopback", async () => {
  const { run } = setUp();
  const addresses = Object.values(networkInterfaces())
    .flat()
    .filter(({ scopeid }) => !scopeid)
    .map(({ address }) => address);
  for (const host of [hostname(), ...addresses]) {
    const server = createServer((socket) => socket.pipe(socket));
    await once(server.listen(0, host), "listening");
    onTestFinished(() => void server.close());
    const { port } = server.address();
    const echo = `exec 3<>/dev/tcp/${host}/${port} && echo hello >&3 && head -1 <&3`;
    const reach = [host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`];
    expect(await run(["bash", "-c", echo], { reach })).toBe("hello");
    expect(await run(["bash", "-c", echo])).not.toContain("hello");
  }
});

/** Runs its arguments as on a kernel that lacks the call which makes Landlock's rules. */
const withoutLandlock = `
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7fff0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl = ctypes.CDLL(None).prctl
assert prctl(38, 1, 0, 0, 0) == 0 == prctl(22, 2, struct.pack("HP", 4, ctypes.addressof(code)))
os.execv(sys.argv[1], sys.argv[1:])`;

const bwrap = ["bwrap", "--dev-bind", "/", "/", "--unshare-user"];

test.each([
  [[...bwrap, "--ro-bind", "/dev/null", "/usr/bin/bwrap"], false, "sudo apt install bubblewrap"],
  [[...bwrap, "--disable-userns"], false, "This system may restrict user namespaces"],
  [["/usr/bin/python3", "-c", withoutLandlock], true, "it could reach your display"],
  [["/usr/bin/python3", "-c", withoutLandlock], false, "confined"],
])(
  "a system that cannot keep the promise is told what to do (%#)",
  async (system, network, said) => {
    const { cwd, env } = setUp();
    const script = `
    const { confine } = await import(${JSON.stringify(resolve("dist/src/sandbox/confine.js"))});
    const program = { argv: ["true"], cwd: process.cwd(), env: process.env };
    const confining = confine(program, { network: ${network}, readable: [], writable: [] });
    console.log(await confining.then(() => "confined", ({ message }) => message));`;
    const [command, ...args] = [...system, process.execPath, "--input-type=module", "-e", script];
    expect((await promisify(execFile)(command, args, { cwd, env })).stdout).toContain(said);
  },
);
