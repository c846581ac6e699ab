// The whole product under a real X server: what a person does with the mouse, and what comes of it.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BUTTON, KEY, line } from "../../bench/desktop/index.js";
import { startOpenbox } from "../mouse-hook/programs.js";
import { openDesktop } from "../support/desktop.js";
import { Instance } from "../support/instance.js";
import { screenshot } from "../support/screenshot.js";

const right = line([200, 400], [600, 400]);
const ell = [...line([300, 200], [300, 450]), ...line([300, 450], [520, 450])];

async function start(gestures, desktopOptions) {
  const desktop = await openDesktop(desktopOptions);
  const instance = new Instance({ env: { DISPLAY: desktop.display }, gestures });
  const service = await instance.serve();
  const tap = (key) => desktop.key(key, true).then(() => desktop.key(key, false));
  const handled = async () => (await service.nextEvent("gesture.handled")).payload;
  return { ...desktop, ...service, instance, tap, handled };
}

describe("Esc after release", () => {
  test("rolls back a switch that has already happened", async () => {
    const { mouse, tap, handled, client } = await start({ confirmMs: 5000 });
    await mouse.draw(right);
    expect(await handled()).toMatchObject({ outcome: "done", message: "→ two" });
    await tap(KEY.escape);
    expect((await handled()).outcome).toBe("cancelled");
    expect((await client.request("state.get", {})).activeAgent).toBe("one");
    await expect(client.request("action.run", { action: "undo" })).rejects.toThrow(
      "nothing to undo",
    );
  });

  test("stops an action that cannot be reversed, which otherwise runs when the time is up", async () => {
    const bindings = { "l-shape": { action: "run", command: ["echo", "ran"] } };
    const { mouse, tap, handled, gestures, events, nextEvent } = await start({
      confirmMs: 2000,
      bindings,
    });
    await mouse.draw(ell);
    await gestures.next(({ topic }) => topic === "gesture.recognized");
    await tap(KEY.escape);
    expect((await handled()).outcome).toBe("cancelled");

    await mouse.draw(ell);
    await nextEvent("run.finished");
    expect(events.items.filter(({ topic }) => topic === "run.finished")).toHaveLength(1);
  });
});

test("the stroke and its live candidate are published while it is drawn", async () => {
  const { mouse, gestures } = await start();
  await mouse.drag(right);
  const live = await gestures.next(({ payload }) => payload.name === "swipe-right");
  expect(live).toMatchObject({ topic: "stroke.progress", payload: { label: "Next agent" } });
  expect(gestures.items[0].payload).toMatchObject({ first: true });
  expect(gestures.items[0].payload.points[0]).toEqual([200, 400, 0]);
});

test("the wheel steps through agents, and a modifier selects its own binding", async () => {
  const bindings = { "shift+swipe-right": { action: "agent.switch", agent: "one" } };
  const { mouse, xtest, key, handled } = await start({ bindings });
  await mouse.press();
  for (const name of ["two", "three"]) {
    // The separate mouse has no wheel.
    await xtest.click([640, 400], BUTTON.wheelUp + 1);
    expect(await handled()).toMatchObject({ gesture: "wheel-down", message: `→ ${name}` });
  }
  await mouse.release();

  await key(KEY.shift, true);
  await mouse.draw(right);
  expect(await handled()).toMatchObject({ gesture: "shift+swipe-right", message: "→ one" });
});

test("keys reaches the focused window", async () => {
  const { mouse, probe } = await start({
    bindings: { "swipe-right": { action: "keys", keys: "shift+a" } },
  });
  await mouse.draw(right);
  expect((await probe.take(4)).map(({ type, detail }) => `${type} ${detail}`)).toEqual([
    `keydown ${KEY.shift}`,
    `keydown ${KEY.a}`,
    `keyup ${KEY.a}`,
    `keyup ${KEY.shift}`,
  ]);
});

test("while paused the application gets the whole stroke", async () => {
  const { instance, mouse, probe } = await start();
  await instance.cli(["pause"]);
  await mouse.draw(right);
  expect(await probe.take(2)).toMatchObject([{ x: 200 }, { x: 600 }]);
});

test("the panic chord pauses the service where every front end sees it, and resumes it", async () => {
  const { key, mouse, stateWhere, handled } = await start();
  for (const paused of [true, false]) {
    const chord = [KEY.ctrl, KEY.alt, KEY.shift, KEY.escape];
    for (const code of chord) await key(code, true);
    for (const code of chord.reverse()) await key(code, false);
    await stateWhere(({ input }) => input.paused === paused);
  }
  await mouse.draw(right);
  expect((await handled()).message).toBe("→ two");
});

test.each([
  { trail: true, hint: false },
  { trail: false, hint: true },
])("only what is turned on is drawn: %o", async (settings) => {
  const { display, mouse } = await start(settings);
  const before = await screenshot(display);
  await mouse.drag(right);
  await expect
    .poll(async () => {
      const now = await screenshot(display);
      const changed = (x, y) => String(now.at(x, y)) !== String(before.at(x, y));
      const offTheLine = ([x, y]) => Math.abs(y - 400) > 8 && changed(x, y);
      const grid = Array.from({ length: 128 * 80 }, (_, n) => [(n % 128) * 10, (n >> 7) * 10]);
      return { trail: changed(250, 400), hint: grid.some(offTheLine) };
    })
    .toEqual(settings);
});

test("a command that fails after it has started turns the hint into a cross", async () => {
  const bindings = { "swipe-right": { action: "run", command: ["false"] } };
  const { display, mouse, handled, nextEvent } = await start({ bindings, cooldownMs: 0 });
  const isCross = ([red, green, blue]) => red > 230 && green < 150 && blue < 150;
  const crossPixels = async () => (await screenshot(display)).find(isCross).count;
  expect(await crossPixels()).toBe(0);
  // The hint is brief, so each look has a stroke of its own.
  await expect
    .poll(async () => {
      await mouse.draw(right);
      expect((await handled()).outcome).toBe("done");
      await nextEvent("run.failed");
      return crossPixels();
    })
    .toBeGreaterThan(10);
});

test("a window's own binding wins, and its title reaches a command only as data", async () => {
  const title = '$(touch ran) "; `touch ran` 标题';
  const { display, mouse, openApp } = await startOpenbox();
  const command = ["printenv", "FLICKMUX_WINDOW_TITLE"];
  const bindings = {
    "swipe-right": ["agent.next", { action: "run", command, class: "editor", title: "标题" }],
  };
  const instance = new Instance({ env: { DISPLAY: display }, gestures: { bindings } });
  const { nextEvent } = await instance.serve();
  await (await openApp({ name: "Editor", area: [50, 50, 900, 600] })).setTitle(title);
  await mouse.draw(right);
  expect((await nextEvent("run.finished")).payload).toMatchObject({ output: `${title}\n` });
  expect(existsSync(instance.file("ran"))).toBe(false);
});

describe("recovery", () => {
  test.each(["SIGKILL", "SIGSTOP"])("after %s of the input process", async (signal) => {
    const { mouse, client, stateWhere, handled } = await start();
    const agent = await client.request("agent.switch", { agent: "one" });
    const { input } = await client.request("state.get", {});
    process.kill(input.pid, signal);
    await stateWhere((state) => state.input.backend === "x11" && state.input.pid !== input.pid);

    await mouse.draw(right);
    expect((await handled()).message).toBe("→ two");
    expect((await client.request("state.get", {})).agents[0].pid).toBe(agent.pid);
  });

  test("after the display goes away and comes back", async () => {
    // Far from the low numbers that other servers pick, so that none takes it in between.
    const display = `:${2000 + (process.pid % 10_000)}`;
    const { stop, client, stateWhere, handled } = await start({}, { display });
    const agent = await client.request("agent.switch", { agent: "one" });
    await stop();
    await stateWhere(({ input }) => input.backend === "none");

    const { mouse } = await openDesktop({ display });
    await stateWhere(({ input }) => input.backend === "x11");
    await mouse.draw(right);
    expect((await handled()).message).toBe("→ two");
    expect((await client.request("state.get", {})).agents[0].pid).toBe(agent.pid);
  });
});
