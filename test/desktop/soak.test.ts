import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BUTTON, KEY, line, type Position } from "../../bench/desktop/index.js";
import { click, holding, press, release, spawnMouseHook } from "../mouse-hook/process.js";
import { startOpenbox } from "../mouse-hook/programs.js";

const holdMs = 100;

test("1,000 mixed clicks, drags, gestures and cancels under openbox", async () => {
  const desktop = await startOpenbox();
  const app = await desktop.openApp({ name: "Editor", area: [0, 0, 1200, 720] });
  const hook = spawnMouseHook("x11", desktop.display, { holdMs, chords: ["wheel-up", "rocker"] });
  expect(await hook.next()).toEqual({ type: "ready" });

  /** One burst, so that a busy machine cannot stretch it past the hold. */
  const begin = (mouse: typeof desktop.mouse, at: Position, path: Position[]) =>
    Promise.all([mouse.move(at), mouse.press(), ...path.map((to) => mouse.move(to))]);
  const swipe = ([x, y]: Position) => line([x, y], [x + 300, y]);

  // Each returns what the window should get from it.
  const moves = {
    async click(mouse, at) {
      await mouse.click(at);
      return click(3, ...at);
    },
    async leftClick(mouse, at) {
      await mouse.click(at, BUTTON.left);
      return click(1, ...at);
    },
    async releaseAtTheHold(mouse, at) {
      await begin(mouse, at, []);
      await delay(holdMs - 2 + (at[0] % 4));
      await mouse.release();
      return click(3, ...at);
    },
    async drag(mouse, at) {
      await begin(mouse, at, []);
      expect(await app.take(1)).toEqual([press(3, ...at)]);
      await mouse.move([at[0] + 200, at[1]]);
      await mouse.release();
      return [release(3, at[0] + 200, at[1])];
    },
    async gesture(mouse, at) {
      await begin(mouse, at, swipe(at));
      await mouse.release();
      expect(await hook.next()).toMatchObject({ name: "swipe-right" });
      return [];
    },
    async chord(mouse, at) {
      await Promise.all([begin(mouse, at, []), mouse.click(at, BUTTON.left), mouse.release()]);
      expect(await hook.next()).toMatchObject({ name: "rocker" });
      return [];
    },
    async cancelByClick(mouse, at) {
      await begin(mouse, at, swipe(at));
      await mouse.click(at, BUTTON.left);
      await mouse.release();
      expect(await hook.next()).toEqual({ type: "cancelled" });
      return [];
    },
    async cancelByEscape(mouse, at) {
      await begin(mouse, at, swipe(at));
      await hook.call("setPaused", false);
      await holding(desktop, [KEY.escape]);
      await mouse.release();
      expect(await hook.next()).toEqual({ type: "cancelled" });
      return [];
    },
  } satisfies Record<string, (mouse: typeof desktop.mouse, at: Position) => Promise<unknown[]>>;

  const plan = fc.tuple(
    fc.constantFrom(...(Object.keys(moves) as (keyof typeof moves)[])),
    fc.constantFrom("mouse" as const, "xtest" as const),
    fc.tuple(fc.integer({ min: 50, max: 800 }), fc.integer({ min: 80, max: 600 })),
  );
  for (const [index, [name, device, at]] of fc.sample(plan, { seed: 1, numRuns: 1000 }).entries()) {
    const expected = await moves[name](desktop[device], at);
    const got = await Promise.race([
      app.take(expected.length),
      delay(5000, "nothing", { ref: false }),
    ]);
    expect(got, `${name} with the ${device}, move ${index}`).toEqual(expected);
  }

  // The server ignores the press of a button that is stuck down.
  await hook.end();
  for (const mouse of [desktop.mouse, desktop.xtest]) {
    for (const button of [BUTTON.left, BUTTON.right]) {
      await mouse.click([99, 99], button);
      expect(await app.take(2)).toEqual(click(button, 99, 99));
    }
  }
}, 300_000);
