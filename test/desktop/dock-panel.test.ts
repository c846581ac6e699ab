// Desktop agents over the web panel, in a real Chromium window with its bars.
import { expect, onTestFinished, test } from "vitest";
import { browsers } from "../panel/browsers.js";
import { scratchFolder } from "../support/instance.js";
import { chat, eventually, notes, openDock } from "./dock-rig.js";

test("a window covers the panel's pane at any zoom, makes way for dialogs, and docks again after a restart", async () => {
  const dock = await openDock([chat(), notes]);
  const { instance, desktop, client, focusedId, xdotool } = dock;
  const app = await dock.openXterm("Notes", "right");
  const before = dock.looks(app.id);
  const { stdout } = instance.spawnCli(["panel", "--no-open"]);
  const [link] = /http\S+/.exec(await stdout.next((line) => line.includes("http")));
  const env = { PATH: "/usr/bin:/bin", HOME: scratchFolder(), DISPLAY: desktop.display };
  const browser = await browsers.chromium({ headless: false, env });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: null });
  await page.goto(link);
  const host = await dock.titled("flickmux");

  /** Where the pane is on the screen, by where the page says that the real pointer is. */
  async function room() {
    const { x, y, width, height } = dock.bounds(host);
    const pointer = { x: x + width - 12, y: y + height - 12 };
    await page.evaluate(() => {
      addEventListener("pointermove", (event) => Object.assign(window, { last: event }), true);
    });
    xdotool("mousemove", pointer.x - 1, pointer.y, "mousemove", pointer.x, pointer.y);
    return page.evaluate(({ x, y }) => {
      const box = document
        .querySelector("[aria-current=true] .terminal-room")
        .getBoundingClientRect();
      const [{ clientX, clientY } = {}, scale] = [window.last, devicePixelRatio];
      return {
        ...{ x: x + (box.x - clientX) * scale, y: y + (box.y - clientY) * scale },
        ...{ width: box.width * scale, height: box.height * scale },
      };
    }, pointer);
  }
  const covers = (id) =>
    eventually(async () => {
      const [area, place] = [await room(), dock.place(id)];
      return Math.max(...Object.keys(area).map((key) => Math.abs(place?.[key] - area[key])));
    }).toBeLessThanOrEqual(1);
  const hides = (id) => eventually(() => dock.place(id)).toBe(null);

  // Until the page has reported its focus, the application is only raised.
  await eventually(() => {
    xdotool("windowactivate", host);
    return dock.dock("chat");
  }).toBe("Docked chat");
  const window = await dock.titled("The chat");
  await covers(window);
  await eventually(focusedId).toBe(window);

  await client.request("panel.set", { part: "sidebar", open: true });
  await page.locator(".sidebar").waitFor();
  await covers(window);

  await client.request("panel.set", { part: "menu", open: true });
  await hides(window);
  await eventually(focusedId).toBe(host);
  xdotool("key", "ctrl+plus", "ctrl+plus");
  await eventually(() => page.evaluate(() => devicePixelRatio)).toBe(1.25);
  await page.keyboard.press("Escape");
  await covers(window);

  // No longer maximised, the browser has a border.
  await dock.activate(host);
  await client.request("action.run", { action: "window", window: "maximise" });
  await eventually(() => dock.looks(host).state).toEqual([]);
  xdotool("windowsize", host, 1100, 700, "windowmove", host, 60, 40);
  await eventually(() => dock.bounds(host).width).toBe(1100);
  await covers(window);

  await dock.swipeOn(window, 150);
  await covers(app.id);
  await hides(window);

  await page.evaluate(() => Object.assign(location, { hash: "overview" }) && null);
  await hides(app.id);
  await page.goBack();
  await covers(app.id);

  // The page does not have the focus, so only the last service knew its window.
  const other = await dock.openXterm("Other", "nowhere");
  dock.service.child.kill("SIGKILL");
  await eventually(() => dock.looks(app.id)).toEqual(before);
  await instance.serve();
  await covers(app.id);
  await eventually(() => dock.stack().slice(-1)).toEqual([other.id]);
  expect(focusedId()).toBe(other.id);

  await page.close();
  await eventually(() => dock.looks(app.id)).toEqual(before);
});
