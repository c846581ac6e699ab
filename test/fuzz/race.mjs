// Moves a real mouse on a private display for as long as hook_race starts and stops hooks on it.
import assert from "node:assert/strict";
import { BUTTON, KEY, line } from "../../dist/bench/desktop/index.js";

export async function keepMoving({ mouse, xtest, key }, goOn) {
  const swipe = line([200, 400], [600, 400]);
  const quickly = { stepMs: 3 };
  while (goOn()) {
    await mouse.draw(swipe, quickly);
    await mouse.click([50, 50]);
    await mouse.click([50, 50]);
    await mouse.draw(line([400, 100], [400, 600]), quickly);
    for (const interrupt of [
      () => xtest.click([600, 400], BUTTON.wheelUp),
      () => Promise.all([key(KEY.escape, true), key(KEY.escape, false)]),
    ]) {
      await mouse.drag(swipe, quickly);
      await interrupt();
      await mouse.release();
    }
  }
}

/** The second invariant: however the hooks were stopped, the mouse is the user's again. */
export async function checkMouse({ mouse, probe }) {
  assert.equal(await probe.grabbed(BUTTON.right), false);
  await probe.take();
  await mouse.click([7, 7]);
  const click = ["press", "release"].map((type) => ({ type, detail: BUTTON.right, x: 7, y: 7 }));
  assert.deepEqual(await probe.take(), click);
}
