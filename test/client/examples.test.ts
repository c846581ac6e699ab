import { copyFileSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { transformWithOxc } from "vite";
import { expect, test } from "vitest";
import { Instance, statusAgent } from "../support/instance.js";

const agents = [statusAgent("a"), statusAgent("b")];

test("the Python client asks an agent, and fails with the reason", async () => {
  const instance = new Instance({ agents });
  await instance.serve();
  const ask = (...args) =>
    instance.spawn("/usr/bin/python3", [resolve("examples/ask.py"), ...args]);
  expect(await ask("b", "slow 你好").stdout.next()).toBe("b: slow 你好");
  expect(await ask("nobody", "hi").stderr.next()).toMatch(/^unknown_agent: /);
});

test("the TypeScript front end follows switches and asks the active agent", async () => {
  const instance = new Instance({ agents });
  await instance.serve();
  const { code } = await transformWithOxc(
    readFileSync("examples/front-end.ts", "utf8"),
    "front-end.ts",
  );
  // From the checkout, where `flickmux/client` names this package.
  const frontEnd = instance.spawn(process.execPath, ["--input-type=module", "-e", code], {
    cwd: process.cwd(),
  });
  expect(await frontEnd.stdout.next()).toBe("[a] b");
  await instance.cli(["switch", "b"], { cwd: process.cwd() });
  expect(await frontEnd.stdout.next()).toBe("a [b]");
  frontEnd.child.stdin.end("hello\n");
  expect(await frontEnd.stdout.next()).toBe("b: hello");
  expect(await frontEnd.exited).toBe(0);
});

test("the tmux bindings drive a real tmux", async () => {
  const instance = new Instance();
  instance.env.TMUX_TMPDIR = instance.home;
  copyFileSync("examples/tmux/gestures.json", instance.file("gestures.json"));
  const tmux = async (...args) => {
    const { stdout, exited } = instance.spawn("tmux", ["-f", "/dev/null", ...args]);
    await exited;
    return stdout.items.join();
  };
  await tmux("new", "-d", "-n", "first", ";", "neww", "-d", "-n", "second");
  try {
    const { nextEvent } = await instance.serve();
    for (const gesture of ["swipe-right", "l-shape"]) {
      await instance.cli(["draw", gesture]);
      await nextEvent("run.finished");
    }
    expect(await tmux("display", "-p", "#W #{window_panes}")).toBe("second 2");
  } finally {
    await tmux("kill-server");
  }
});
