// What every back end must do. A platform supplies a mouse, an application and a stage.
import { expect, onTestFinished, test } from "vitest";
import { BUTTON, line, type Mouse, type Position } from "../../bench/desktop/index.js";
import type { MouseHookSettings } from "../../src/input/backends.js";
import type { BackendName, Feature } from "../../src/protocol/state.js";
import { click, press, release, SETTINGS } from "../mouse-hook/process.js";
import type { Remote } from "./remote.js";

export type Key = "escape" | "ctrl" | "alt" | "shift";

/** Buttons have X11's numbers on every platform, and a wheel notch is a click. */
export interface Rig {
  stage: Remote;
  mouse: Mouse;
  /** Waits for this many events at the application, and removes them. Keys are ignored. */
  take(count: number): Promise<{ type: string; detail: number; x: number; y: number }[]>;
  /** Needed unless the back end lacks `escape` and `modifiers`. */
  key?(key: Key, down: boolean): Promise<unknown>;
  /** Makes the panic chord, if that is not Ctrl+Alt+Shift+Esc. */
  panic?(): Promise<unknown>;
}

export interface Platform {
  backend: BackendName;
  lacks: Feature[];
  /** Called in each test, with no hook open and no button down. */
  rig(): Promise<Rig>;
}

export const RIGHT = line([300, 300], [600, 300]);
export const UP = line([300, 600], [300, 300]);
export const SCRIBBLE = [0, 1, 2, 3, 4, 5].map(
  (i): Position => [300 + 40 * i, 300 + 200 * (i % 2)],
);

export async function openOn(platform: Platform, settings: Partial<MouseHookSettings> = {}) {
  const rig = await platform.rig();
  const { stage, mouse } = rig;
  stage.reset();
  await stage.call("open", platform.backend, { ...SETTINGS, ...settings });
  onTestFinished(async () => void (await stage.call("close")));
  const nextOfAny = async () => (await stage.feed("hook").take(1))[0];
  const holding = async (keys: Key[], meanwhile?: () => Promise<unknown>) => {
    for (const key of keys) await rig.key(key, true);
    await meanwhile?.();
    for (const key of keys.toReversed()) await rig.key(key, false);
  };
  return {
    panic: () => holding(["ctrl", "alt", "shift", "escape"]),
    ...rig,
    holding,
    nextOfAny,
    /** The next event that is not progress, nor of the type `also`. */
    async next(also = "progress") {
      let event = await nextOfAny();
      while (event.type === "progress" || event.type === also) event = await nextOfAny();
      return event;
    },
    configure: (changes = {}) => stage.call("configure", { ...SETTINGS, ...changes }),
    /** A hook replays in order, so once this click has come, nothing is still on its way. */
    async expectNothingMore(button: number = BUTTON.right) {
      await mouse.click([7, 7], button);
      expect(await rig.take(2)).toEqual(click(button, 7, 7));
    },
  };
}

export function behaves(platform: Platform) {
  const open = (settings?: Partial<MouseHookSettings>) => openOn(platform, settings);
  const has = (feature: Feature) => !platform.lacks.includes(feature);

  test("declares what it can do", async () => {
    const { stage } = await platform.rig();
    expect((await stage.call("lacks", platform.backend)).sort()).toEqual(platform.lacks.toSorted());
  });

  test("recognises a stroke, and its progress adds up to it", async () => {
    const { mouse, nextOfAny } = await open();
    await mouse.draw(RIGHT);
    const progress = [];
    let event = await nextOfAny();
    for (; event.type === "progress"; event = await nextOfAny()) progress.push(...event.points);
    expect(event).toMatchObject({ type: "stroke", name: "swipe-right" });
    expect(progress).toEqual(event.points.slice(0, progress.length));
    expect(progress.length).toBeGreaterThanOrEqual(event.points.length - 3);
    expect(event.points.at(-3) - event.points[0]).toBeCloseTo(300);
  });

  test("rejects a scribble", async () => {
    const { mouse, next } = await open();
    await mouse.draw(SCRIBBLE);
    expect(await next()).toMatchObject({ type: "stroke", name: null });
  });

  test.each(["left", "middle", "right", "back", "forward"] as const)(
    "a %s click arrives once, and is no gesture",
    async (name) => {
      const { mouse, take, next, expectNothingMore } = await open();
      await mouse.click([50, 60], BUTTON[name]);
      expect(await take(2)).toEqual(click(BUTTON[name], 50, 60));
      await expectNothingMore();
      await mouse.draw(UP);
      expect(await next()).toMatchObject({ name: "swipe-up" });
    },
  );

  test("a path under the least length is a click", async () => {
    const { mouse, take, next, expectNothingMore } = await open();
    await mouse.draw(line([300, 300], [340, 300], 2));
    expect(await next()).toMatchObject({ type: "short" });
    expect(await take(2)).toMatchObject([
      { type: "press", detail: BUTTON.right },
      { type: "release", detail: BUTTON.right },
    ]);
    await expectNothingMore();
  });

  test("a left click cancels a stroke", async () => {
    const { mouse, next, expectNothingMore } = await open();
    await mouse.drag(RIGHT);
    await mouse.click([600, 300], BUTTON.left);
    await mouse.release();
    expect(await next()).toEqual({ type: "cancelled" });
    if (has("swallow")) await expectNothingMore();
  });

  test("a stroke that is left open goes stale, and a later release fires nothing", async () => {
    const { mouse, next, expectNothingMore } = await open();
    await mouse.drag(RIGHT);
    // On X11 the trigger is reported as held, and later as up, around its stroke's end.
    expect(await next("held")).toEqual({ type: "cancelled" });
    await mouse.release();
    if (has("swallow")) await expectNothingMore(BUTTON.left);
    await mouse.draw(UP);
    expect(await next("held")).toMatchObject({ name: "swipe-up" });
  });

  test.each(["middle", "back", "forward"] as const)("the trigger can be %s", async (trigger) => {
    const { mouse, next, take, configure } = await open();
    await configure({ trigger });
    await mouse.draw(RIGHT);
    expect(await take(2)).toEqual([press(3, 300, 300), release(3, 600, 300)]);
    await mouse.draw(UP, { button: BUTTON[trigger] });
    expect(await next()).toMatchObject({ name: "swipe-up" });
  });

  test("the wheel and the rocker are chords", async () => {
    const chords = ["wheel-up", "wheel-down", "rocker"] as const;
    const { mouse, next, expectNothingMore } = await open({ chords: [...chords] });
    await mouse.drag([[300, 300]]);
    for (const [index, button] of [BUTTON.wheelUp, BUTTON.wheelDown, BUTTON.left].entries()) {
      await mouse.click([300, 300], button);
      expect(await next()).toMatchObject({ type: "chord", name: chords[index] });
    }
    await mouse.release();
    if (has("swallow")) await expectNothingMore();
  });

  test("a double-click is a chord, and both clicks arrive", async () => {
    const { mouse, next, take } = await open({ chords: ["double-click"], doubleClickMs: 60_000 });
    for (const x of [50, 52]) {
      await mouse.click([x, 60]);
      expect(await take(2)).toEqual(click(3, x, 60));
    }
    expect(await next()).toMatchObject({ type: "chord", name: "double-click" });
  });

  test("a gesture settles once the time to confirm is up", async () => {
    const { mouse, next } = await open({ confirmMs: 20 });
    await mouse.draw(RIGHT);
    expect(await next()).toMatchObject({ name: "swipe-right" });
    expect(await next()).toEqual({ type: "settled", cancelled: false });
  });

  test("a pause gives the button back, and the panic chord toggles it", async () => {
    const { stage, mouse, next, take, panic } = await open();
    await stage.call("setPaused", true);
    await mouse.draw(UP);
    expect(await take(2)).toEqual([press(3, 300, 600), release(3, 300, 300)]);
    await panic();
    expect(await next()).toEqual({ type: "panic", paused: false });
    await stage.call("setPaused", false);
    await mouse.draw(RIGHT);
    expect(await next()).toMatchObject({ name: "swipe-right" });
    await panic();
    expect(await next()).toEqual({ type: "panic", paused: true });
  });

  if (has("escape")) {
    test("Esc cancels a drawing, or a gesture just made", async () => {
      const { mouse, next, holding, configure } = await open({ confirmMs: 60_000 });
      await mouse.drag(RIGHT);
      await configure({ confirmMs: 60_000 });
      await holding(["escape"]);
      await mouse.release();
      expect(await next()).toEqual({ type: "cancelled" });
      await mouse.draw(RIGHT);
      expect(await next()).toMatchObject({ name: "swipe-right" });
      await configure();
      await holding(["escape"]);
      expect(await next()).toEqual({ type: "settled", cancelled: true });
    });
  }

  if (has("modifiers")) {
    test("bound modifiers are reported, and others bypass the hook", async () => {
      const { mouse, next, take, holding } = await open({ modifierSets: [["ctrl"]] });
      await holding(["shift"], () => mouse.draw(UP));
      expect(await take(2)).toEqual([press(3, 300, 600), release(3, 300, 300)]);
      await holding(["ctrl"], () => mouse.draw(RIGHT));
      expect(await next()).toMatchObject({ name: "swipe-right", modifiers: ["ctrl"] });
    });
  }

  if (has("swallow")) swallows(open);
}

function swallows(open: (settings?: Partial<MouseHookSettings>) => ReturnType<typeof openOn>) {
  test("the application gets nothing from a gesture", async () => {
    const { mouse, expectNothingMore } = await open();
    await mouse.draw(RIGHT);
    await expectNothingMore();
  });

  test("under a trigger that stays down, only the click that cancels is swallowed", async () => {
    const { mouse, take, next, expectNothingMore } = await open();
    await mouse.drag(RIGHT);
    await mouse.click([600, 300], BUTTON.left);
    expect(await next()).toEqual({ type: "cancelled" });
    for (const x of [100, 200]) {
      await mouse.click([x, 60], BUTTON.left);
      expect(await take(2)).toEqual(click(1, x, 60));
    }
    await mouse.release();
    await expectNothingMore();
  });

  test("a click that wobbles lands at the press", async () => {
    const { mouse, take } = await open();
    await mouse.draw(line([300, 300], [306, 304], 2));
    expect(await take(2)).toEqual(click(3, 300, 300));
  });

  test("a held press is handed over, and drags", async () => {
    const { mouse, take, expectNothingMore } = await open({ holdMs: 30 });
    await mouse.drag([[300, 300]]);
    expect(await take(1)).toEqual([press(3, 300, 300)]);
    await mouse.move([600, 300]);
    await mouse.release();
    expect(await take(1)).toEqual([release(3, 600, 300)]);
    await expectNothingMore();
  });

  test("an unbound chord goes to the application, in order", async () => {
    const { mouse, take } = await open();
    await mouse.drag([[300, 300]]);
    await mouse.press(BUTTON.left);
    expect(await take(2)).toEqual([press(3, 300, 300), press(1, 300, 300)]);
    await mouse.release();
    await mouse.release(BUTTON.left);
    expect(await take(2)).toEqual([release(3, 300, 300), release(1, 300, 300)]);
  });

  test.each([60_000, 0])("fast clicks each arrive once, with holdMs %i", async (holdMs) => {
    const { mouse, take, expectNothingMore } = await open({ holdMs });
    const expected = Array.from({ length: 30 }, () => click(3, 50, 50)).flat();
    await mouse.move([50, 50]);
    for (const { type } of expected) await mouse[type]();
    expect(await take(expected.length)).toEqual(expected);
    await expectNothingMore();
  });

  test.each([
    ["setPaused", true],
    ["close", undefined],
  ])("a withheld press reaches the application after %s", async (call, value) => {
    const { stage, mouse, take, expectNothingMore } = await open();
    await mouse.drag([[300, 300]]);
    await stage.call(call, value);
    await mouse.release();
    expect(await take(2)).toEqual(click(3, 300, 300));
    await expectNothingMore();
  });
}
