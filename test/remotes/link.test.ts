import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { decode, encode } from "../../src/protocol/codec.js";
import { dial, shellMs } from "../../src/remotes/link/dial.js";
import { marker } from "../../src/remotes/link/messages.js";
import { readConnection } from "../../src/transport/connection-file.js";
import { ControlServer } from "../../src/transport/control-server.js";
import { Feed } from "../support/feed.js";
import { isRunning, processesWith } from "../support/instance.js";
import { joined, twoMachines } from "./rig.js";
import { serveOverSsh, writeScript } from "./sshd.js";

function dialWith(settings, more = {}) {
  const ending = new AbortController();
  onTestFinished(() => ending.abort());
  return dial({
    name: "box",
    settings,
    env: { PATH: "/usr/bin:/bin" },
    start: false,
    signal: ending.signal,
    onEvent: () => {},
    onRequest: async () => ({}),
    ...more,
  });
}

const failureOf = (dialling) =>
  dialling.then(
    () => expect.unreachable(),
    ({ message, needsUser }) => ({ message, needsUser }),
  );

const withOptions = (settings, ...options) => ({
  ...settings,
  sshArgs: [...options.flatMap((option) => ["-o", option]), ...settings.sshArgs],
});

test("through a jump host, it starts a service there, whose events come before its answers", async () => {
  const env = { DISPLAY: ":77", FLICKMUX_CALLER: "someone" };
  const { far, settings, network } = await twoMachines({ far: { env } });
  const events = new Feed();
  const jumping = withOptions(settings, "ProxyJump=direct");
  const link = await dialWith(jumping, { onEvent: events.push });
  const { pid } = readConnection(far.file("connection.json"));
  expect(readlinkSync(`/proc/${pid}/cwd`)).toBe(far.home);
  expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toMatch(/\bDISPLAY=|FLICKMUX_CALLER/);

  const [one, other] = [link.channel(), link.channel()];
  for (let count = 0; count < 30; count++) {
    await one.request("draft.set", { agent: "far1", text: `${count}` });
    expect(events.items.findLast(({ topic }) => topic === "draft.changed").payload.text).toBe(
      `${count}`,
    );
  }
  const seqs = events.items.map(({ seq }) => seq);
  expect(seqs).toEqual(seqs.map((_, at) => seqs[0] + at));

  const frames = new Feed();
  const { id: stream, opened } = one.openStream({ cols: 80, rows: 24 }, frames.push);
  await opened;
  await frames.next(({ data }) => data.includes("I am far1"));
  const keys = { stream, agent: "far1", data: "typed" };
  await expect(other.request("terminal.write", keys)).rejects.toMatchObject({
    code: "unknown_stream",
  });
  await one.request("terminal.write", keys);
  await frames.next(({ data }) => data.includes("typed"));
  const huge = { agent: "far1", text: "x".repeat(9 * 1024 * 1024) };
  await expect(one.request("draft.set", huge)).rejects.toMatchObject({ code: "invalid_payload" });

  const order = [];
  void link.closed.then(() => order.push("closed"));
  const waiting = other.request("subscription.wait", { socket: "events", marker: "nobody" });
  network.cut();
  await waiting.catch(({ code }) => order.push(code));
  expect(order).toEqual(["closed", "unreachable"]);
  await expect.poll(() => bridgesOf(far)).toEqual([]);
  expect(isRunning(pid)).toBe(true);
});

test("keys go around the far service, and are not typed again over the next link", async () => {
  const { far, settings } = await twoMachines();
  await far.start();
  const { pid } = readConnection(far.file("connection.json"));
  const link = await dialWith(settings);
  const channel = link.channel();
  const frames = new Feed();
  const { id: stream, opened } = channel.openStream({ cols: 200, rows: 24 }, frames.push);
  await opened;
  await frames.next(({ data }) => data.includes("I am far1"));
  let seq = 0;
  const type = (data) =>
    channel.request("terminal.write", {
      stream,
      agent: "far1",
      data,
      stamp: { typist: "test", seq: ++seq },
    });
  // The first brings the ticket, and the bridge has connected by the time of the last.
  for (const key of "abcde") await type(key);

  process.kill(pid, "SIGSTOP");
  try {
    await type("X");
  } finally {
    process.kill(pid, "SIGCONT");
  }
  await frames.next(({ data }) => data.includes("X"));
  link.close();
  await expect.poll(() => bridgesOf(far)).toEqual([]);

  const next = (await dialWith(settings)).channel();
  await next.request("terminal.write", {
    agent: "far1",
    data: "X",
    stamp: { typist: "test", seq },
  });
  await next.request("terminal.write", { agent: "far1", data: "." });
  await expect
    .poll(async () => (await next.request("terminal.read", { agent: "far1" })).data)
    .toContain("abcdeX.");
  expect(frames.items.map(({ data }) => data).join("")).toMatch(/abcdeX$/);
});

const bridgesOf = (far) =>
  processesWith(`FLICKMUX_HOME=${far.home}`).filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").endsWith("\0bridge\0");
    } catch {
      return false;
    }
  });

test("in each shell, it finds a flickmux that only a noisy interactive profile puts on the PATH", async () => {
  const { far, bin } = await twoMachines();
  await far.start();
  const posix = `echo Welcome; echo oops >&2\ncase $- in *i*) PATH=${bin}:$PATH;; esac\n`;
  for (const name of [".profile", ".zshrc"]) far.write(name, posix);
  // tcsh never counts a command as interactive.
  far.write(".tcshrc", `echo Welcome\nsetenv PATH ${bin}:$PATH\n`);
  mkdirSync(far.file(".config/fish"), { recursive: true });
  // Without this folder, fish starts to read every manual page.
  mkdirSync(far.file(".local/share/fish/generated_completions"), { recursive: true });
  far.write(
    ".config/fish/config.fish",
    `echo Welcome\nstatus is-interactive; and set -px PATH ${bin}\n`,
  );
  const { epoch } = await (await far.observe()).client.request("state.get", {});
  for (const shell of ["sh", "bash", "zsh", "fish", "tcsh"]) {
    const ssh = await serveOverSsh(far, `/usr/bin/${shell}`);
    rmSync(join(ssh.bin, "flickmux"));
    const link = await dialWith(ssh.settings);
    expect(link.epoch, shell).toBe(epoch);
    link.close();
  }
});

test("each way in which ssh fails says what to do", async () => {
  const { settings, folder, network } = await twoMachines();
  const fails = async (given, words, needsUser, more?) =>
    expect(await failureOf(dialWith(given, more))).toEqual({
      message: expect.stringMatching(words),
      needsUser,
    });
  await fails(settings, /no ssh on this machine/, true, { env: { PATH: folder } });
  await fails(
    withOptions(settings, "UserKnownHostsFile=/dev/null"),
    /not known here.*accept the key/,
    true,
  );
  writeFileSync(join(folder, "other_hosts"), `sshd ${readFileSync(join(folder, "key.pub"))}`);
  await fails(
    withOptions(settings, `UserKnownHostsFile=${folder}/other_hosts`),
    /key has changed/,
    true,
  );
  await fails(withOptions(settings, "Bogus=1"), /does not accept its options.*bogus/, true);
  execFileSync("ssh-keygen", [
    "-q",
    "-p",
    "-a",
    "1",
    "-P",
    "",
    "-N",
    "made up",
    "-f",
    join(folder, "key"),
  ]);
  await fails(settings, /ssh-add.*ssh said: .*Permission denied/, true);
  network.cut();
  await fails(settings, /ssh could not connect/, false);
});

test("a flickmux that is missing or does not fit says what to install", async () => {
  const { far, settings, bin } = await twoMachines();
  const fails = async (words, more = {}) =>
    expect((await failureOf(dialWith({ ...settings, ...more }))).message).toMatch(words);
  far.write(".profile", `PATH=${bin}`);

  const older = new ControlServer();
  onTestFinished(() => older.close());
  const control = await older.listen(`ipc://${far.file("older")}`, undefined, (peer, [frame]) =>
    peer.send({
      type: "error",
      id: decode(frame).id,
      payload: { code: "unknown_method", message: "" },
    }),
  );
  far.write("connection.json", { protocol: 1, pid: process.pid, control });
  await fails(/from before an upgrade. Run `flickmux restart` there/);
  rmSync(far.file("connection.json"));

  const flickmux = join(bin, "flickmux");
  for (const [protocol, words] of [
    [2, /flickmux 9.0.0.*Upgrade this one: `npm install/],
    [0, /Install flickmux .* there: `npm install/],
  ]) {
    const hello = encode({ type: "hello", protocol, version: "9.0.0" });
    far.write("hello", Buffer.concat([marker, Buffer.of(0, 0, 0, hello.length), hello]));
    writeScript(flickmux, "cat hello; cat >/dev/null");
    await fails(words);
  }
  writeScript(flickmux, `echo "error: unknown command '$1'" >&2; exit 1`);
  await fails(/too old to be joined.*npm install/);
  writeScript(flickmux, "exec yes");
  await fails(/Over 1 MiB was printed/);
  writeFileSync(flickmux, "#!/usr/bin/env node\n");
  renameSync(join(bin, "node"), join(bin, "hidden"));
  await fails(/finds no Node/, { command: `PATH=${bin} flickmux` });
  rmSync(flickmux);
  await fails(/flickmux was not found there.*npm install.*--command/);

  far.write(".profile", "echo 'Update now? [Y/n]' >&2; : >asked; read answer");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const hanging = failureOf(dialWith(settings));
  await vi.waitFor(() => readFileSync(far.file("asked")), { timeout: 30_000, interval: 20 });
  vi.advanceTimersByTime(shellMs);
  expect((await hanging).message).toMatch(/did not start in 40 s. A start-up file/);
});

test("keys that go ahead of their requests are typed and shown once, in order", async () => {
  const { client, workspace } = await joined();
  const chunks = new Feed();
  const view = await client.openTerminal(
    { workspace, cols: 200, rows: 24, bypass: true },
    chunks.push,
  );
  const shown = () => chunks.items.map(({ data }) => data).join("");
  await chunks.until(() => shown().includes("I am far1"));
  const keys = Array.from({ length: 90 }, (_, at) => String.fromCodePoint(0x4e00 + at));
  let ahead = 0;
  // In threes, so that some have to wait for the one before.
  for (let at = 0; at < keys.length; at += 3) {
    const typing = [at, at + 1, at + 2].map((seq) =>
      view.write("far1", keys[seq], { typist: "test", seq: seq + 1 }),
    );
    if (view.bypassing) ahead++;
    await Promise.all(typing);
  }
  expect(ahead).toBeGreaterThan(0);
  await chunks.until(() => shown().includes(keys.at(-1)));
  expect(shown().match(/\p{Script=Han}/gu)).toEqual(keys);
});

test("a restart there is waited for, and a stop holds until the user connects or the machine boots", async () => {
  const { near, far, client, workspace, untilBox, stateWhere } = await joined();
  const screen = async () =>
    (await client.request("terminal.read", { workspace, agent: "far1", format: "text" })).data;
  await client.request("agent.send", { agent: "far1@box", text: "before the restart" });
  const restarted = far.cli(["restart"]);
  await untilBox("connecting", "unreachable");
  expect((await restarted).stdout).toContain("has taken over the agents");
  await untilBox("connected");
  expect(await screen()).toContain("before the restart");

  const stop = async () => {
    await far.cli(["stop"]);
    await stateWhere(({ remotes }) => remotes[0].problem?.includes("flickmux remote connect box"));
    expect(readConnection(far.file("connection.json"))).toBeNull();
  };
  await stop();
  expect((await near.json(["remote", "connect", "box"])).state).toBe("connected");
  await stop();
  utimesSync(far.file("service.log"), 1, 1);
  await untilBox("connected");
}, 120_000);
