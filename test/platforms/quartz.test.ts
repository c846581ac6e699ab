// Against native/test/fake_quartz, which is not macOS.
import { describe, expect, test } from "vitest";
import { click, press, release, SETTINGS } from "../mouse-hook/process.js";
import { scratchFolder } from "../support/instance.js";
import { behaves, openOn, RIGHT, UP } from "./behaviour.js";
import { ESCAPE, FIELD, platform, TYPE } from "./quartz-rig.js";
import { spawnStage } from "./remote.js";

describe("quartz, on a fake of macOS", () => {
  const open = async (settings = {}) => {
    const opened = await openOn(platform, settings);
    const until = (state) => expect.poll(() => opened.stage.call("state")).toMatchObject(state);
    return { ...opened, until };
  };
  behaves(platform);

  test("a stroke reaches the application as plain motion, and a drag as a drag", async () => {
    const { mouse, types, holding } = await open();
    await mouse.draw(RIGHT);
    expect(new Set(await types())).toEqual(new Set([TYPE.moved]));
    await holding(["shift"], () => mouse.draw(RIGHT));
    expect(await types()).toContain(TYPE.rightDragged);
  });

  test("an Esc that cancels is swallowed whole, and no other key is", async () => {
    const { mouse, send, types, holding } = await open();
    await mouse.drag(RIGHT);
    await types();
    await send(TYPE.keyDown, { [FIELD.keyCode]: 0 });
    await holding(["escape"], () => send(TYPE.keyDown, { ...ESCAPE, [FIELD.repeat]: 1 }));
    expect(await types()).toEqual([TYPE.keyDown]);
    await holding(["escape"]);
    expect(await types()).toEqual([TYPE.keyDown, TYPE.keyUp]);
  });

  test("a trackpad's scrolling is no chord", async () => {
    const { mouse, send, types, next } = await open({ chords: ["wheel-up"] });
    await mouse.drag(RIGHT);
    await send(TYPE.wheel, { [FIELD.lines]: 1, [FIELD.continuous]: 1 });
    await mouse.release();
    expect(await types()).toContain(TYPE.wheel);
    expect(await next()).toMatchObject({ name: "swipe-right" });
  });

  test("a release that is already queued does not overtake the press that is handed over", async () => {
    const { stage, mouse, take, expectNothingMore } = await open();
    await mouse.drag([[300, 300]]);
    await stage.call("set", "congested", true);
    await mouse.release();
    await stage.call("setPaused", true);
    await stage.call("set", "congested", false);
    expect(await take(2)).toEqual(click(3, 300, 300));
    await expectNothingMore();
  });

  test.each([true, false])("a disabled tap is replaced (with notice: %s)", async (notice) => {
    const { stage, mouse, send, next, until } = await open();
    await mouse.drag(RIGHT);
    await stage.call("set", "enabled", false);
    if (notice) await send(TYPE.timedOut);
    expect(await next()).toEqual({ type: "cancelled" });
    await until({ filtering: true, taps: 1 });
    await mouse.release();
    await mouse.draw(UP);
    expect(await next()).toMatchObject({ name: "swipe-up" });
  });

  test("a click whose release the disabled tap missed does not stick", async () => {
    const { stage, mouse, take, until } = await open();
    await mouse.drag([[300, 300]]);
    await stage.call("set", "congested", true);
    await mouse.release();
    await stage.call("set", "enabled", false);
    await stage.call("set", "congested", false);
    expect(await take(3)).toEqual([release(3, 300, 300), ...click(3, 300, 300)]);
    await until({ filtering: true, waiting: 0 });
  });

  test.each([true, false])(
    "it lets go when permission is revoked (tap enabled: %s)",
    async (on) => {
      const { mac, stage, mouse, next, take } = await open();
      await stage.call("set", "enabled", on);
      mac.allow(false);
      expect(await next()).toEqual({
        type: "lost",
        reason: expect.stringMatching(/Accessibility/),
      });
      expect(await stage.call("state")).toMatchObject({ taps: 0, objects: 0 });
      await mouse.draw(RIGHT);
      expect(await take(2)).toEqual([press(3, 300, 300), release(3, 600, 300)]);
      await expect(stage.call("open", "quartz", SETTINGS)).rejects.toThrow(/Accessibility/);
    },
  );

  test("a locked screen gets the untouched button", async () => {
    const { stage, mouse, take } = await open();
    await stage.call("set", "locked", true);
    await mouse.draw(RIGHT);
    expect(await take(2)).toEqual([press(3, 300, 300), release(3, 600, 300)]);
  });

  test("closing releases every object", async () => {
    const { stage, mouse, until, expectNothingMore } = await open();
    await mouse.draw(RIGHT);
    await expectNothingMore();
    await stage.call("close");
    await until({ taps: 0, objects: 0 });
  });

  test("without the fake it is refused", async () => {
    const opening = spawnStage("piped-stage.mjs", { FLICKMUX_HOME: scratchFolder() }).call(
      "open",
      "quartz",
      SETTINGS,
    );
    await expect(opening).rejects.toThrow(/runs only on macOS/);
  });
});
