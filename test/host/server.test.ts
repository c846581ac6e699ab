// The host's side of its protocol, with a real socket and real terminals.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { HookSocket } from "../../src/host/process/hook-socket.js";
import { HostServer } from "../../src/host/process/server.js";
import { Wire } from "../../src/platform/wire.js";
import { Feed } from "../support/feed.js";
import { isRunning, scratchFolder } from "../support/instance.js";

async function startHost() {
  const cwd = scratchFolder();
  vi.stubEnv("FLICKMUX_HOME", cwd);
  const host = new HostServer(new HookSocket(cwd));
  const hangUps = new Feed();
  const server = createServer((socket) => {
    host.accept(socket);
    socket.on("close", hangUps.push);
  });
  await once(server.listen(join(cwd, "host")), "listening");
  onTestFinished(async () => {
    vi.useRealTimers();
    await host.end();
    server.close();
  });

  async function claim() {
    const reports = new Feed();
    const socket = connect(join(cwd, "host"));
    const wire = new Wire(socket, reports.push);
    onTestFinished(() => wire.destroy());
    wire.send({ type: "claim" });
    const next = (type) => reports.next((report) => report.type === type);
    const printed = () => reports.items.map(({ entry }) => entry?.data ?? "").join("");
    return {
      socket,
      wire,
      next,
      printed,
      welcome: await next("welcome"),
      prints: (text) => reports.until(() => printed().includes(text)),
      async spawn(script) {
        const size = { cols: 40, rows: 5 };
        const spec = { argv: ["/bin/sh", "-c", script], cwd, env: {}, size, files: {} };
        wire.send({ type: "spawn", run: "r", spec });
        return (await next("spawned")).pid;
      },
      async leave() {
        socket.end();
        await hangUps.next();
      },
    };
  }
  return { host, claim };
}

const write = (text) => ({ type: "write", run: "r", base64: btoa(text) });

test("a host that no service has claimed for 10 minutes ends its agents", async () => {
  const { host, claim } = await startHost();
  const first = await claim();
  const pid = await first.spawn("exec cat");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await first.leave();
  await vi.advanceTimersByTimeAsync(10 * 60_000 - 1);

  const second = await claim();
  await vi.advanceTimersByTimeAsync(60 * 60_000);
  second.wire.send({ type: "attach", run: "r", after: 0 });
  second.wire.send(write("still here\n"));
  await second.prints("still here\r\nstill here");
  await second.leave();
  await vi.advanceTimersByTimeAsync(0);
  vi.advanceTimersByTime(10 * 60_000).useRealTimers();
  await host.ended;
  expect(isRunning(pid)).toBe(false);
});

test("keys and their note take effect together, or neither does", async () => {
  const { claim } = await startHost();
  const first = await claim();
  await first.spawn("stty -echo; echo on; exec cat");
  await first.prints("on");
  const batch = (text) =>
    JSON.stringify([write(`${text}\n`), { type: "note", key: "k", value: text }]);
  first.socket.write(`${batch("whole")}\n${batch("cut short")}`);
  await first.leave();

  const second = await claim();
  expect(second.welcome.notes).toEqual({ k: "whole" });
  second.wire.send({ type: "attach", run: "r", after: 0 });
  second.wire.send(write("end\n"));
  await second.prints("end");
  expect(second.printed()).toBe("on\r\nwhole\r\nend\r\n");
});

test("a query is answered once, with no service there and however many come back", async () => {
  const { claim } = await startHost();
  const first = await claim();
  await first.spawn(
    String.raw`stty raw -echo; echo on; head -c1 >/dev/null; printf '\033[5n'; exec cat -v`,
  );
  await first.prints("on");
  first.wire.send(write("x"));
  first.wire.flush();
  await first.leave();
  for (const mark of ["2", "3"]) {
    const later = await claim();
    later.wire.send({ type: "attach", run: "r", after: 0 });
    await later.prints("^[[0n");
    later.wire.send(write(mark));
    await later.prints(mark);
    expect(later.printed().split("^[[0n")).toHaveLength(2);
    await later.leave();
  }
});

test("orders of a later protocol are passed over, and a new claim cuts off the last", async () => {
  const { claim } = await startHost();
  const first = await claim();
  await first.spawn("exec cat");
  for (const order of [
    { type: "novel" },
    { type: "novel", run: "r" },
    { type: "modes", run: "r", id: 1, more: 2 },
  ])
    first.wire.send(order);
  expect(await first.next("reply")).toMatchObject({ id: 1 });
  expect((await claim()).welcome.runs).toMatchObject([{ id: "r" }]);
  await first.wire.closed;
});
