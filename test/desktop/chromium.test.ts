import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KEY, line } from "../../bench/desktop/index.js";
import { holding, spawnMouseHook } from "../mouse-hook/process.js";
import { PATIENT, run, startOpenbox } from "../mouse-hook/programs.js";
import { scratchFolder } from "../support/instance.js";
import { launchChromium } from "./browser.js";

// The title counts the page's menus, and shows that it has seen the pointer.
const PAGE = `<script>
  let menus = 0;
  oncontextmenu = () => { menus++; };
  onmousemove = (event) => { document.title = "menus " + menus + " at " + event.screenX + "."; };
</script>`;

test("Chromium opens its context menu on a plain click, and not on a gesture", async () => {
  const desktop = await startOpenbox();
  const folder = scratchFolder();
  writeFileSync(join(folder, "page.html"), PAGE);
  launchChromium(desktop, `file://${folder}/page.html`);
  const windows = () => run(desktop, "xwininfo", ["-root", "-tree"]);
  let x = 100;
  const pageSays = (menus: number) => {
    const ask = async () => {
      const [, count, seenAt] = /menus (\d+) at (\d+)\./.exec(windows()) ?? [];
      await desktop.mouse.move([101 + (x++ % 100) * 2, 500]);
      return Number(seenAt) !== lastSeenAt && Number(count);
    };
    const lastSeenAt = Number(/ at (\d+)\./.exec(windows())?.[1]);
    return expect.poll(ask, { ...PATIENT, interval: 100 }).toBe(menus);
  };
  const menuShown = () =>
    [...run(desktop, "xwininfo", ["-root", "-children"]).matchAll(/^\s+(0x\w+)/gm)].some(([, id]) =>
      /TYPE_MENU/.test(
        run(desktop, "sh", ["-c", `xprop -id ${id} _NET_WM_WINDOW_TYPE 2>&1; true`]),
      ),
    );
  await pageSays(0);

  const hook = spawnMouseHook("x11", desktop.display, {
    chords: ["double-click"],
    doubleClickMs: 60_000,
  });
  expect(await hook.next()).toEqual({ type: "ready" });
  await desktop.mouse.draw(line([400, 400], [700, 400]));
  expect(await hook.next()).toMatchObject({ name: "swipe-right", window: { class: "Chromium" } });
  await pageSays(0);
  expect(menuShown()).toBe(false);

  await desktop.mouse.click([400, 300]);
  await expect.poll(menuShown, PATIENT).toBe(true);
  await holding(desktop, [KEY.escape]);
  await expect.poll(menuShown, PATIENT).toBe(false);
  await pageSays(1);

  // The second click of a double-click lands while the menu is open.
  await desktop.mouse.click([600, 300]);
  await expect.poll(menuShown, PATIENT).toBe(true);
  await desktop.mouse.click([600, 300]);
  expect(await hook.next()).toMatchObject({ name: "double-click" });
}, 120_000);
