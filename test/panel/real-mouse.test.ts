import { basename } from "node:path";
import { expect, test } from "vitest";
import { BUTTON } from "../../bench/desktop/index.js";
import { launchChromium } from "../desktop/browser.js";
import { run, startOpenbox } from "../mouse-hook/programs.js";
import { Instance, scratchFolder, statusAgent } from "../support/instance.js";
import { holds, openPanel, pathOf, shows, startPanel } from "./rig.js";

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
);

// Playwright makes a page believe that it always has the focus, so this Chromium is a plain one.
test("swipe-up submits only while the browser's window has the focus, and attention raises it on another project", async () => {
  const desktop = await startOpenbox();
  const instance = new Instance({
    agents: [statusAgent("one")],
    gestures: { holdMs: 5000, cooldownMs: 0 },
    env: { DISPLAY: desktop.display },
  });
  const { client, nextEvent, stateWhere } = await instance.serve();
  launchChromium(desktop, (await startPanel(instance)).url);
  await stateWhere(({ agents }) => agents[0].state === "idle");
  async function swipeUp() {
    await client.request("draft.set", { agent: "one", text: "go" });
    await desktop.mouse.draw(pathOf("swipe-up", [700, 600]));
    return (await nextEvent("gesture.handled")).payload.outcome;
  }
  await expect.poll(swipeUp).toBe("done");

  await desktop.openApp({ name: "editor", area: [20, 200, 200, 200] });
  await desktop.mouse.click([120, 300], BUTTON.left);
  await expect.poll(swipeUp).toBe("unfocused");

  const workspace = scratchFolder();
  await client.request("turn.start", { workspace, agent: "one", prompt: "dialog" });
  await stateWhere(({ attention }) => attention?.some(({ reason }) => reason === "blocked"));
  await desktop.mouse.draw(pathOf("up-down", [120, 350]));
  const focusedTitle = () => {
    const [id] = /0x\w+/.exec(run(desktop, "xprop", ["-root", "_NET_ACTIVE_WINDOW"]));
    return run(desktop, "xprop", ["-id", id, "_NET_WM_NAME"]);
  };
  await expect.poll(focusedTitle).toContain(basename(workspace));
});
