import { resolve } from "node:path";
import { expect, test } from "vitest";
import { BUTTON, line } from "../bench/desktop/index.js";
import { openDesktop } from "./support/desktop.js";
import { Instance } from "./support/instance.js";
import { openTerminal } from "./support/terminal.js";

test("a swipe reaches Python and switches the terminal, and the window gets only clicks", async () => {
  const { display, mouse, probe } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display } });
  const terminal = openTerminal(instance);
  await terminal.shows("I am one");

  const python = instance.spawn("/usr/bin/python3", [resolve("examples/subscriber.py")]);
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
});

test("a service that began with no display gains the one that `start` is run on", async () => {
  const { display, mouse } = await openDesktop();
  const instance = new Instance();
  const { nextEvent } = await instance.serve();
  const { input } = await instance.json(["start"], { env: { DISPLAY: display } });
  expect(input.backend).toBe("x11");

  await mouse.draw(line([600, 400], [200, 400]));
  expect((await nextEvent("agent.switched")).agentId).toBe("three");
});

test("the uiohook back end switches agents too", async () => {
  const { display, mouse } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display }, gestures: { backend: "uiohook" } });
  const { client, nextEvent } = await instance.serve();
  expect((await client.request("state.get", {})).input.backend).toBe("uiohook");

  await mouse.draw(line([200, 400], [600, 400]));
  expect((await nextEvent("agent.switched")).agentId).toBe("two");
});
