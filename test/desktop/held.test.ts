// Buttons whose releases come late, or never.
import { describe, expect, test } from "vitest";
import { BUTTON, type Desktop, KEY, line } from "../../bench/desktop/index.js";
import {
  click,
  expectNothingMore,
  holding,
  press,
  release,
  startMouseHook,
} from "../mouse-hook/process.js";
import { run } from "../mouse-hook/programs.js";
import { openDesktop } from "../support/desktop.js";
import { Instance } from "../support/instance.js";

const RIGHT = line([300, 300], [600, 300]);
const UP = line([300, 600], [300, 300]);

async function expectLeftClicks({ mouse, probe }: Desktop) {
  for (const x of [100, 200]) {
    await mouse.click([x, 60], BUTTON.left);
    expect(await probe.take(2)).toEqual(click(1, x, 60));
  }
}

describe.runIf(process.platform === "linux")("while another device holds the trigger", () => {
  test.each(["a click", "Esc"])("%s gives back clicks, drags and gestures", async (how) => {
    const desktop = await startMouseHook("x11");
    const { hook, mouse, xtest, probe } = desktop;
    await xtest.drag(RIGHT);
    await hook.call("setPaused", false);
    if (how === "Esc") await holding(desktop, [KEY.escape]);
    else await mouse.click([600, 300], BUTTON.left);
    expect(await hook.next()).toEqual({ type: "cancelled" });

    await mouse.drag([[50, 50]], { button: BUTTON.left });
    expect(await probe.take(1)).toEqual([press(1, 50, 50)]);
    await mouse.move([90, 50]);
    await mouse.release(BUTTON.left);
    expect(await probe.take(1)).toEqual([release(1, 90, 50)]);
    await expectLeftClicks(desktop);
    await mouse.draw(UP);
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
    await xtest.release();
    await expectNothingMore(desktop);
  });

  test("a cancelled stroke gives back the pointer's motion unasked", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.xtest.drag(RIGHT);
    await desktop.hook.call("setPaused", false);
    await holding(desktop, [KEY.escape]);
    const seen = () => desktop.mouse.move([40, 40]).then(() => desktop.probe.pointer());
    await expect.poll(seen).toEqual([40, 40]);
    await desktop.xtest.release();
    await expectNothingMore(desktop);
  });

  test("Esc ends the rockers", async () => {
    const desktop = await startMouseHook("x11", { chords: ["rocker"] });
    await desktop.xtest.drag([[300, 300]]);
    await desktop.mouse.click([300, 300], BUTTON.left);
    expect(await desktop.hook.next()).toMatchObject({ name: "rocker" });
    await desktop.hook.call("setPaused", false);
    await holding(desktop, [KEY.escape]);
    await expectLeftClicks(desktop);
  });

  test("a second press of it cancels the stroke, and neither release fires it", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag(RIGHT);
    await desktop.xtest.press();
    await desktop.mouse.release();
    expect(await desktop.hook.next()).toEqual({ type: "cancelled" });
    await desktop.hook.call("setPaused", false);
    await expectLeftClicks(desktop);
    await desktop.xtest.release();
    await expectNothingMore(desktop);
  });

  test("a withheld press is still handed over", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag([[300, 300]]);
    await desktop.xtest.press();
    expect(await desktop.probe.take(1)).toEqual([press(3, 300, 300)]);
    await expectLeftClicks(desktop);
    await desktop.mouse.release();
    expect(await desktop.probe.take(1)).toEqual([release(3, 200, 60)]);
    await desktop.xtest.release();
    await expectNothingMore(desktop);
  });

  test("status and doctor say so, until it is released", async () => {
    const { display, xtest } = await openDesktop();
    await xtest.press();
    const instance = new Instance({ env: { DISPLAY: display }, gestures: { backend: "x11" } });
    const { client } = await instance.serve();
    const input = async () => (await client.request("state.get", {})).input;
    await expect.poll(input).toMatchObject({ heldButton: "right" });
    for (const command of ["status", "doctor"]) {
      expect((await instance.cli([command])).stdout).toContain(
        "The right mouse button is held down, which keeps gestures from working.",
      );
    }
    await xtest.release();
    await expect.poll(input).not.toHaveProperty("heldButton");
  });
});

// The server releases every button of a mouse that goes but its last, which in Xvfb is the right.
describe.runIf(process.platform === "linux").each([
  ["disable", "right"],
  ["disable", "middle"],
  ["float", "middle"],
] as const)("after xinput %s with the %s button down", (command, trigger) => {
  const button = BUTTON[trigger];
  const remove = (desktop: Desktop) => run(desktop, "xinput", [command, "Xvfb mouse"]);

  test("a stroke is cancelled, and the other mouse has the pointer", async () => {
    const desktop = await startMouseHook("x11", { trigger });
    const { hook, mouse, xtest } = desktop;
    await mouse.drag(RIGHT, { button });
    remove(desktop);
    expect(await hook.next()).toEqual({ type: "cancelled" });
    await hook.call("setPaused", false);
    await expectLeftClicks({ ...desktop, mouse: xtest });
    await xtest.release(button);
    await xtest.draw(UP, { button });
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
  });

  test("a withheld press becomes a click", async () => {
    const desktop = await startMouseHook("x11", { trigger });
    await desktop.mouse.drag([[300, 300]], { button });
    remove(desktop);
    expect(await desktop.probe.take(2)).toEqual(click(button, 300, 300));
    await expectLeftClicks({ ...desktop, mouse: desktop.xtest });
  });
});

describe.runIf(process.platform === "linux")("a mouse that goes", () => {
  test("makes gestures again when it is back", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag(RIGHT);
    for (const command of ["disable", "enable"]) run(desktop, "xinput", [command, "Xvfb mouse"]);
    await desktop.mouse.release();
    expect(await desktop.hook.next()).toEqual({ type: "cancelled" });
    await desktop.hook.call("setPaused", false);
    await expectLeftClicks(desktop);
    await desktop.mouse.draw(UP);
    expect(await desktop.hook.next()).toMatchObject({ name: "swipe-up" });
    await expectNothingMore(desktop);
  });

  test("takes back the gesture that its driver's release has just made", async () => {
    const desktop = await startMouseHook("x11", { confirmMs: 60_000 });
    await desktop.mouse.draw(RIGHT);
    expect(await desktop.hook.next()).toMatchObject({ name: "swipe-right" });
    run(desktop, "xinput", ["disable", "Xvfb mouse"]);
    expect(await desktop.hook.next()).toEqual({ type: "settled", cancelled: true });
  });
});
