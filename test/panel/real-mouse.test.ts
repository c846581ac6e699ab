import { expect, test } from "vitest";
import { BUTTON } from "../../bench/desktop/index.js";
import { startOpenbox } from "../hook/programs.js";
import { holds, openPanel, pathOf, shows } from "./rig.js";

// `uiohook` only listens, so the page sees each stroke too. With `none` only the page does.
test.each([
  ["x11", "hook"],
  ["uiohook", "hook"],
  ["none", "submitted"],
])(
  "a real right-button stroke over the page acts once, with the back end %s",
  async (backend, source) => {
    const { display, mouse } = await startOpenbox();
    const { page, prompt, terminal, notice, gestures, stateWhere } = await openPanel({
      display,
      gestures: { backend, holdMs: 5000, confirmMs: 0 },
    });
    await stateWhere(({ input }) => input.backend === backend);
    // The menu that a listening hook lets through would take the second stroke.
    if (backend === "uiohook") {
      await page.evaluate(() => addEventListener("contextmenu", (event) => event.preventDefault()));
    }
    await expect
      .poll(async () => {
        await mouse.click([600, 400], BUTTON.left);
        return page.locator(".xterm.focus").count();
      })
      .toBe(1);

    await mouse.draw(pathOf("swipe-right", [400, 400]));
    await shows(notice, "→ two");
    await prompt.fill("by hand");
    await stateWhere(({ drafts }) => drafts.two === "by hand");
    await mouse.draw(pathOf("swipe-up", [400, 500]));
    await shows(terminal, "two: by hand");
    await holds(prompt, "");

    const recognized = gestures.items.filter(({ topic }) => topic === "gesture.recognized");
    expect(recognized.map(({ payload }) => [payload.name, payload.source])).toEqual([
      ["swipe-right", source],
      ["swipe-up", source],
    ]);
  },
  120_000,
);
