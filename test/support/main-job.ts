import { resolve } from "node:path";
import { expect } from "vitest";
import { BUTTON, line } from "../../bench/desktop/index.js";
import { openDesktop } from "./desktop.js";
import { Instance } from "./instance.js";
import { openTerminal } from "./terminal.js";

/** Checks what flickmux is for, with the checkout or with the package installed at `root`. */
export async function runMainJob({ root = ".", command, env } = {}) {
  const { display, mouse, probe } = await openDesktop();
  const instance = new Instance({ command, env: { ...env, DISPLAY: display } });
  const terminal = openTerminal(instance);
  await terminal.shows("I am one");

  const python = instance.spawn("/usr/bin/python3", [resolve(root, "examples/subscriber.py")]);
  // A plain subscriber cannot say when it has joined, so draw something harmless until it hears.
  while (python.stdout.items.length === 0 && python.child.exitCode === null) {
    await instance.cli(["draw", "circle"]);
  }

  await mouse.draw(line([200, 400], [600, 410]));
  expect(await python.stdout.next((text) => !text.startsWith("circle"))).toMatch(/^swipe-right \d/);
  await terminal.shows("I am two");

  await mouse.click([700, 300]);
  // The hook replays a moment later. A second button marks the end of all that it will send.
  const received = await probe.take(2);
  await mouse.click([10, 10], BUTTON.left);
  expect([...received, ...(await probe.take(2))]).toEqual([
    { type: "press", detail: BUTTON.right, x: 700, y: 300 },
    { type: "release", detail: BUTTON.right, x: 700, y: 300 },
    { type: "press", detail: BUTTON.left, x: 10, y: 10 },
    { type: "release", detail: BUTTON.left, x: 10, y: 10 },
  ]);
  return instance;
}
