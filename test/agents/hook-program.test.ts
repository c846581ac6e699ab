import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { HookSocket } from "../../src/host/process/hook-socket.js";
import { hookCommand, installedHookProgram } from "../../src/platform/hook-program.js";
import { scratchFolder } from "../support/instance.js";

const silence = { code: 0, stdout: "", stderr: "" };
/** More than a pipe or a socket holds. */
const long = "x".repeat(3_000_000);

/** A payload that is not read to its end fails the test, as it might an agent. */
async function run(env, payload, [program, ...args] = [installedHookProgram()]) {
  const child = spawn(program, args, { env });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, "exit"),
    text(child.stdout),
    text(child.stderr),
    once(child.stdin.end(payload), "finish"),
  ]);
  return { code, stdout, stderr };
}

function hostWith(handler, folder = scratchFolder()) {
  const hooks = new HookSocket(folder);
  onTestFinished(() => hooks.listener.close());
  return { listener: hooks.listener, env: hooks.register(handler).env };
}

const echo = async (payload) => `heard ${payload}`;

test.each([
  ["every ASCII character", String.fromCharCode(...Array(128).keys())],
  ["other scripts", '{"prompt":"你好 😀 \u2028 \\n"}\n'],
  ["nothing", ""],
  ["3 MB", long],
])("passes on %s, and prints the answer", async (_, payload) => {
  const { listener, env } = hostWith(echo);
  await listener.open();
  expect(await run(env, payload)).toEqual({ ...silence, stdout: `heard ${payload}` });
});

test("bytes that are not UTF-8 spoil only themselves", async () => {
  const { listener, env } = hostWith(echo);
  await listener.open();
  expect((await run(env, Buffer.from('a\xe4"b\xff', "latin1"))).stdout).toBe(
    'heard a\ufffd"b\ufffd',
  );
});

test("waits for a socket that is being put back", async () => {
  const folder = join(scratchFolder(), "cleaned");
  const { listener, env } = hostWith(echo, folder);
  const child = spawn(installedHookProgram(), { env });
  // It has read most of this, and so is about to call.
  await once(child.stdin.end(long), "finish");
  mkdirSync(folder);
  await listener.open();
  expect(await text(child.stdout)).toHaveLength(`heard ${long}`.length);
});

test.concurrent.for([
  ["is gone", null],
  ["has died", "left behind"],
  ["hangs up", (socket) => socket.destroy()],
  ["never reads", (socket) => socket.pause()],
  ["stops in mid-answer", (socket) => socket.resume().write('{"half":')],
] as const)("says nothing and succeeds when the host %s", async ([name, serve], context) => {
  const path = `/tmp/flickmux-test-${process.pid}-${name.replaceAll(" ", "-")}`;
  context.onTestFinished(() => rmSync(path, { force: true }));
  if (typeof serve === "string") writeFileSync(path, "");
  if (typeof serve === "function") {
    const server = createServer((socket) => serve(socket.on("error", () => {}))).listen(path);
    context.onTestFinished(() => void server.close());
    await once(server, "listening");
  }
  expect(await run({ FLICKMUX_HOOK_SOCKET: path, FLICKMUX_HOOK_TOKEN: "t" }, long)).toEqual(
    silence,
  );
});

test.concurrent("a call that is held outlasts one that is not", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "flickmux-test-"));
  const hooks = new HookSocket(folder);
  context.onTestFinished(() => {
    hooks.listener.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const { env } = hooks.register(async (payload, caller) => {
    if (payload !== "held") return new Promise(() => {});
    caller.hold();
    return `the other printed "${(await run(env, "unheld")).stdout}"`;
  });
  await hooks.listener.open();
  expect(await run(env, "held")).toEqual({ ...silence, stdout: 'the other printed ""' });
});

test("the hook command does nothing outside flickmux, or when the program is gone", async () => {
  for (const program of [undefined, "/gone", installedHookProgram()]) {
    const env = { PATH: "/nothing", FLICKMUX_HOOK_PROGRAM: program };
    expect(await run(env, long, ["/bin/sh", "-c", hookCommand])).toEqual(silence);
  }
});
