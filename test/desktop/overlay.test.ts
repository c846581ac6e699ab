import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Mouse } from "../../bench/desktop/mouse.js";
import { Tool } from "../../bench/desktop/tool.js";
import { startXvfb } from "../../bench/desktop/xvfb.js";
import { openOverlay } from "../../bindings/overlay.js";
import { openDesktop } from "../support/desktop.js";
import { type Colour, isSheet, runOn, screenshot } from "../support/screenshot.js";

const WHITE: Colour = [255, 255, 255];
const BLUE: Colour = [0x24, 0x78, 0xf0];
const LONG = 60_000;
const is = (wanted: Colour) => (colour: Colour) => colour.every((part, i) => part === wanted[i]);
const isInk = (colour: Colour) => !is(WHITE)(colour);
const trail = (...points: number[][]) => new Float64Array(points.flatMap((xy) => [...xy, 0]));

/** An overlay on a bare desktop of one colour. */
async function open(background = "white") {
  const xvfb = await startXvfb();
  const { display } = xvfb;
  const tool = new Tool(display);
  onTestFinished(async () => void (await Promise.all([tool.stop(), xvfb.stop()])));
  const mouse = new Mouse(tool, "mouse");
  await mouse.move([100, 400]);
  const run = (command: string, ...args: string[]) => runOn(display, command, ...args);
  await run("xsetroot", "-solid", background);
  const overlay = openOverlay(display);
  onTestFinished(overlay.close);

  /** Waits for a screen that passes `check`. */
  const see = <T>(check: (shot: Awaited<ReturnType<typeof screenshot>>) => T) =>
    vi.waitFor(async () => check(await screenshot(display)), { timeout: 15_000 });
  const seeNothing = () => see((shot) => expect(shot.find(isInk).count).toBe(0));
  /** Shows only this hint on the white desktop, and measures it. */
  async function hint(text: string) {
    overlay.hideHint();
    await seeNothing();
    overlay.showHint(text, "pending", LONG);
    return see((shot) => {
      expect(shot.find(isInk).count).toBeGreaterThan(0);
      return { ...shot.find(isInk), pill: shot.find(([red]) => red < 100).count };
    });
  }
  return { xvfb, display, mouse, overlay, run, see, seeNothing, hint };
}

test("the trail joins its batches, starts afresh and leaves nothing behind", async () => {
  const { overlay, see } = await open("black");
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  overlay.extendTrail(trail([Number.NaN, 5], [1e12, 5], [300, 300]), false);
  await see(({ at }) => {
    expect([at(200, 100), at(300, 200), at(200, 103)]).toEqual([BLUE, BLUE, WHITE]);
    expect(at(200, 200)).toEqual([0, 0, 0]);
  });
  overlay.extendTrail(trail([500, 500], [600, 500]), true);
  await see(({ find }) => expect(find(is(BLUE))).toMatchObject({ left: 498, top: 498, height: 5 }));
  overlay.clearTrail();
  await see(({ find }) => expect(find(is([0, 0, 0])).count).toBe(1280 * 800));
});

test("a sheet is shown whole or not at all, and says which", async () => {
  const { display, overlay, seeNothing } = await open();
  async function sheet(text: string) {
    overlay.showSheet(text, "Too long");
    await expect.poll(() => overlay.sheetState().shownMs).toBeGreaterThan(0);
    const shot = await screenshot(display);
    return shot.find(isSheet);
  }
  const plain = await sheet("Approve\nx");
  expect((await sheet("Approve\nx\ny")).height).toBe(plain.height + 23);
  // No font has this one, so it is spelled out.
  expect(await sheet("Approve\n\u{10fffd}")).toEqual(await sheet("Approve\n<U+10FFFD>"));
  const wrapped = await sheet(`Approve\n${"wide 好 é\u0301 ".repeat(100)}`);
  expect(wrapped.width).toBeLessThanOrEqual(960);
  expect(wrapped.height).toBeGreaterThan(plain.height + 5 * 23);

  for (const text of ["high\n".repeat(40), "wide ".repeat(2000)]) {
    overlay.showSheet(text, "Too long");
    await expect.poll(overlay.sheetState).toEqual({ refused: true, shownMs: 0 });
    expect((await screenshot(display)).find(isInk).height).toBe(44);
  }
  await sheet("Approve\nx");
  overlay.hideHint();
  expect(overlay.sheetState()).toEqual({ refused: false, shownMs: 0 });
  await seeNothing();
});

test("clicks and keys reach the window below the trail and the hint", async () => {
  const desktop = await openDesktop();
  const overlay = openOverlay(desktop.display);
  onTestFinished(overlay.close);
  overlay.showHint("Next agent", "pending", LONG);
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  await vi.waitFor(async () => {
    const { at } = await screenshot(desktop.display);
    expect(at(200, 100)).toEqual(BLUE);
    expect(at(640, 660)).not.toEqual(at(100, 660));
  }, 15_000);
  await desktop.mouse.click([200, 100], 1);
  await desktop.mouse.click([640, 660], 1);
  await desktop.key(38, true);
  expect(await desktop.probe.take()).toMatchObject([
    { type: "press", x: 200, y: 100 },
    { type: "release" },
    { type: "press", x: 640, y: 660 },
    { type: "release" },
    { type: "keydown", detail: 38 },
  ]);
});

test("a window manager leaves the focus where it was", async () => {
  const { display, overlay, run, see } = await open();
  const env = { ...process.env, DISPLAY: display };
  const openbox = spawn("openbox", ["--startup", "xev -name editor"], { env, stdio: "ignore" });
  onTestFinished(() => void openbox.kill());
  const managed = async () =>
    String(await run("xprop", "-root", "_NET_ACTIVE_WINDOW", "_NET_CLIENT_LIST"));
  await vi.waitFor(async () => expect(await managed()).toMatch(/# (0x\w{2,})\n.*# \1\n$/), 15_000);
  const before = await managed();
  overlay.showHint("Next agent", "pending", LONG);
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  await see(({ at }) => {
    expect(at(200, 100)).toEqual(BLUE);
    expect(at(640, 660)).not.toEqual(at(100, 660));
  });
  expect(await managed()).toBe(before);
});

test("the desktop shows through the hint, whose text stays white", async () => {
  const { overlay, see } = await open("#ff0000");
  overlay.showHint("Next agent", "done", LONG);
  await see(({ at, find }) => {
    const [red, green] = at(640, 660);
    expect(red - green).toBeGreaterThan(15);
    expect(red).toBeLessThan(80);
    expect(find((colour) => Math.min(...colour) > 230).count).toBeGreaterThan(100);
    expect(find(([r, g]) => g > 200 && r < 100).count).toBeGreaterThan(5);
  });
});

test("under a compositor the trail grows and the hint has an alpha channel", async () => {
  const { display, overlay, run, see } = await open();
  const compositor = spawn("xcompmgr", ["-d", display], { stdio: "ignore" });
  onTestFinished(() => void compositor.kill());
  await vi.waitFor(() => run("xwininfo", "-name", "xcompmgr"), 15_000);
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  overlay.showHint("Next agent", "done", LONG);
  const isBluish = ([red, , blue]: Colour) => blue > red + 100;
  await see(({ at }) => expect(at(200, 100)).toSatisfy(isBluish));
  overlay.extendTrail(trail([300, 300]), false);
  await see(({ at }) => expect(at(300, 200)).toSatisfy(isBluish));
  await see(({ at }) => expect(at(640, 660)[0]).toBeLessThan(80));
  const hintId = /(0x\w+) .*"flickmux"\) +\d+x44\+/.exec(
    String(await run("xwininfo", "-root", "-children")),
  )?.[1];
  expect(String(await run("xwininfo", "-id", hintId ?? ""))).toContain("Depth: 32");
});

test("Chinese and arrows get their own glyphs, and other text stays text", async () => {
  const { hint } = await open();
  // Empty boxes would all be alike.
  const missing = await hint("\u{10fffd}\u{10fffd}");
  const [simple, dense, arrows] = [await hint("一二"), await hint("審查"), await hint("→→")];
  expect(new Set([missing, simple, dense, arrows].map(({ pill }) => pill)).size).toBe(4);
  expect(await hint("a\n\0\u202e\tb")).toEqual(await hint("a b"));
  expect((await hint("<b>a</b>")).width).toBeGreaterThan((await hint("a")).width + 50);
  const long = await hint("long ".repeat(1e6));
  expect(long.width).toBeGreaterThan(530);
  expect(long.width).toBeLessThanOrEqual(560);
});

test("Xft.dpi scales the hint and the trail", async () => {
  const { display, overlay, hint, see } = await open();
  const small = await hint("Next agent");
  spawnSync("xrdb", ["-display", display, "-nocpp"], { input: "Xft.dpi: 192\n" });
  const large = await hint("Next agent");
  expect([small.height, large.height]).toEqual([44, 88]);
  expect(large.width / small.width).toBeCloseTo(2, 0);
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  await see(({ find }) => expect(find(is(BLUE)).height).toBe(9));
});

test("the hint is on the pointer's monitor and keeps clear of the pointer", async () => {
  const { mouse, overlay, run, hint, see } = await open();
  await run("xrandr", "--setmonitor", "left", "640/170x800/210+0+0", "screen");
  await run("xrandr", "--setmonitor", "right", "640/170x600/160+640+0", "none");
  const centre = ({ left, right }: { left: number; right: number }) => (left + right) / 2;
  expect(centre(await hint("Next"))).toBeCloseTo(320, -1);
  await mouse.move([960, 300]);
  const low = await hint("Next");
  expect(centre(low)).toBeCloseTo(960, -1);
  expect(low.bottom).toBe(525);
  await mouse.move([960, 500]);
  expect((await hint("Next")).top).toBe(75);
  overlay.extendTrail(trail([960, 100]), true);
  await see(({ find }) => expect(find(isInk).bottom).toBe(525));
});

test("a hint goes when its time is up, and a later hint is not hidden with it", async () => {
  const { overlay, see, seeNothing } = await open();
  overlay.showHint("Done", "done", 1500);
  await see(({ find }) => expect(find(isInk).height).toBe(44));
  await seeNothing();
  overlay.showHint("Done", "done", 1);
  overlay.showHint("Paused", "pending", LONG);
  await see(({ find }) => expect(find(isInk).height).toBe(44));
});

test("what a stalled caller left up goes away, after which the thread sleeps", async () => {
  const { overlay, see, seeNothing } = await open();
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  overlay.showHint("Next agent", "pending");
  await see(({ find }) => expect(find(isInk)).toMatchObject({ top: 98, bottom: 700 }));
  await seeNothing();

  const thread = readdirSync("/proc/self/task").find(
    (id) => readFileSync(`/proc/self/task/${id}/comm`, "utf8") === "flickmux-draw\n",
  );
  const wakeUps = () => readFileSync(`/proc/self/task/${thread}/status`, "utf8").match(/.*ctxt.*/g);
  await seeNothing();
  const before = wakeUps();
  for (let round = 0; round < 5; round++) await seeNothing();
  expect(wakeUps()).toEqual(before);
});

test("the trail stays while the hand rests with the button down", async () => {
  const { mouse, overlay, see, seeNothing } = await open();
  await mouse.press();
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  // The hint outlasts the time after which the trail would have gone.
  overlay.showHint("Next agent", "pending", 3500);
  await see(({ find }) => expect(find(isInk).bottom).toBe(700));
  await see(({ find }) => expect(find(isInk)).toMatchObject({ top: 98, height: 5 }));
  await mouse.release();
  await seeNothing();
});

test("a display that is missing is an error, and one that dies is not", async () => {
  const { xvfb, overlay, hint } = await open();
  await hint("Next agent");
  await xvfb.stop();
  overlay.extendTrail(trail([100, 100], [300, 100]), true);
  overlay.showHint("Gone", "failed");
  expect(() => openOverlay("no display")).toThrow("Cannot connect to X display no display");
  overlay.close();
  expect(() => overlay.showHint("Closed", "failed")).not.toThrow();
});

test("with no font the trail still works", async () => {
  const { display, see } = await open();
  const script = `
    const { openOverlay } = await import("./dist/bindings/overlay.js");
    const overlay = openOverlay("${display}");
    setInterval(() => {
      overlay.showHint("Next " + Date.now(), "pending");
      overlay.extendTrail(new Float64Array([100, 100, 0, 300, 100, 0]), false);
    }, 20);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    env: { PATH: "/nonexistent" },
  });
  onTestFinished(() => void child.kill());
  const log = child.stderr.toArray();
  await see(({ find }) => expect(find(isInk)).toMatchObject({ top: 98, height: 5 }));
  child.kill();
  expect((await log).join("")).toMatch(/^flickmux cannot show hints: .*Install.*\n$/);
});
