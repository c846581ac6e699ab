import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { BUTTON, type Desktop, KEY, line, startDesktop } from "../../bench/desktop/index.js";
import type { BackendName, MouseHookSettings } from "../../src/input/backends.js";
import { openDesktop } from "../support/desktop.js";
import { scratchFolder } from "../support/instance.js";
import { click, holding, spawnMouseHook, startMouseHook } from "./process.js";
import { launch, PATIENT, run, startOpenbox } from "./programs.js";

const LEFT_HALF = [0, 0, 600, 700] as const;
const RIGHT_HALF = [650, 0, 600, 700] as const;
const UP_ON_LEFT = line([300, 600], [300, 300]);
const DOWN_ON_RIGHT = line([900, 300], [900, 600]);

async function mouseHookOn(
  backend: BackendName,
  display: string,
  settings: Partial<MouseHookSettings>,
  env = {},
) {
  const hook = spawnMouseHook(backend, display, settings, env);
  expect(await hook.next()).toEqual({ type: "ready" });
  return hook;
}

describe.runIf(process.platform === "linux").each(["x11", "uiohook"] as const)("%s", (backend) => {
  test("reports the focused window, with its title at the press", async () => {
    const { display, mouse, openApp } = await startOpenbox();
    const hook = await mouseHookOn(backend, display, {});
    const editor = await openApp({ name: "Editor", area: LEFT_HALF });
    for (const title of ["notes", "笔记 $(x)"]) {
      await editor.setTitle(title);
      await mouse.draw(UP_ON_LEFT);
      const window = { id: expect.any(Number), class: "Editor", instance: "Editor-main", title };
      expect(await hook.next()).toMatchObject({ name: "swipe-up", window });
    }
  });

  test.each([{ class: "game" }, { class: "GAME-main" }, { class: "Game", title: "level" }])(
    "%j excludes the window under the pointer, whichever has the focus",
    async (rule) => {
      const { display, mouse, openApp } = await startOpenbox();
      const hook = await mouseHookOn(backend, display, { exclude: [rule] });
      const game = await openApp({ name: "Game", area: LEFT_HALF });
      await game.setTitle("Level 2");
      await openApp({ name: "Editor", area: RIGHT_HALF });
      await mouse.draw(UP_ON_LEFT);
      expect(await game.take(2)).toMatchObject([{ type: "press", y: 600 }, { type: "release" }]);
      expect(await hook.call("setPaused", false)).toEqual([]);
      await mouse.move([900, 300]);
      await hook.call("setPaused", false);
      await mouse.draw(DOWN_ON_RIGHT);
      expect(await hook.next()).toMatchObject({ name: "swipe-down" });
    },
  );

  test("reports nothing from under a screen locker", async () => {
    const desktop = await startMouseHook(backend, { chords: ["double-click", "wheel-up"] });
    const { hook, mouse, xtest, probe } = desktop;
    const unlock = await lockScreen(desktop);
    await mouse.draw(UP_ON_LEFT);
    await mouse.click([50, 50]);
    await mouse.click([50, 50]);
    await mouse.press();
    await xtest.click([50, 50], BUTTON.wheelUp);
    await mouse.release();
    if (backend === "uiohook") {
      // It still hears the panic chord, which shows that it has dealt with all of the above.
      await holding(desktop, [KEY.ctrl, KEY.alt, KEY.shift, KEY.escape]);
      expect(await hook.next()).toEqual({ type: "panic", paused: true });
    }
    expect(await hook.call("setPaused", false)).toEqual([]);
    expect(await probe.take()).toEqual([]);
    await unlock();
    await mouse.draw(DOWN_ON_RIGHT);
    expect(await hook.next()).toMatchObject({ name: "swipe-down" });
  });

  test("reports nothing when it starts under a screen locker", async () => {
    const desktop = await openDesktop();
    const unlock = await lockScreen(desktop);
    const hook = await mouseHookOn(backend, desktop.display, {});
    await desktop.mouse.draw(UP_ON_LEFT);
    if (backend === "uiohook") {
      await holding(desktop, [KEY.ctrl, KEY.alt, KEY.shift, KEY.escape]);
      expect(await hook.next()).toEqual({ type: "panic", paused: true });
    }
    expect(await hook.call("setPaused", false)).toEqual([]);
    await unlock();
    await desktop.mouse.draw(DOWN_ON_RIGHT);
    expect(await hook.next()).toMatchObject({ name: "swipe-down" });
  });

  test.each([
    ["an unlock", ({ setLocked }) => setLocked(false)],
    ["logind's end", ({ logind }) => logind.child.kill("SIGKILL")],
    ["the bus's end", ({ bus }) => bus.child.kill("SIGKILL")],
  ])("follows logind's LockedHint until %s", async (_, end) => {
    const desktop = await startDesktop();
    onTestFinished(() => desktop.stop());
    const logind = await startLogind(desktop);
    const hook = await mouseHookOn(backend, desktop.display, { confirmMs: 60_000 }, logind.env);
    await desktop.mouse.draw(UP_ON_LEFT);
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
    logind.setLocked(true);
    expect(await hook.next()).toEqual({ type: "settled", cancelled: true });
    await desktop.mouse.draw(UP_ON_LEFT);
    expect(await hook.call("setPaused", false)).toEqual([]);
    end(logind);
    const drawAgain = async () => {
      await desktop.mouse.draw(DOWN_ON_RIGHT);
      return (await hook.call("setPaused", false)).find(({ type }) => type === "stroke");
    };
    await expect.poll(drawAgain, PATIENT).toMatchObject({ name: "swipe-down" });
  });

  test("LockedHint cancels a stroke that is under way", async () => {
    const desktop = await openDesktop();
    const logind = await startLogind(desktop);
    const hook = await mouseHookOn(backend, desktop.display, {}, logind.env);
    await desktop.mouse.drag(UP_ON_LEFT);
    logind.setLocked(true);
    expect(await hook.next()).toEqual({ type: "cancelled" });
    await desktop.mouse.release();
    // A stroke that had only gone stale would leave the hook listening.
    await desktop.mouse.draw(UP_ON_LEFT);
    expect(await hook.call("setPaused", false)).toEqual([]);
  });
});

/** Locks the screen with i3lock, and returns a function that unlocks it. */
async function lockScreen(desktop: Desktop) {
  // i3lock closes this descriptor once the screen is locked.
  const locker = launch(desktop, "i3lock", ["--nofork"], { XSS_SLEEP_LOCK_FD: "1" });
  await once(locker.child.stdout.resume(), "end");
  return async () => {
    await locker.stop();
    await expect
      .poll(() => run(desktop, "xwininfo", ["-root", "-children"]), PATIENT)
      .not.toMatch(/i3lock/);
  };
}

/** python-dbusmock under logind's name, on a bus of its own. */
async function startLogind(desktop: Desktop) {
  const folder = scratchFolder();
  const address = `unix:path=${folder}/bus`;
  const env = { DBUS_SYSTEM_BUS_ADDRESS: address, XDG_RUNTIME_DIR: folder };
  const bus = launch(desktop, "dbus-daemon", [
    "--session",
    "--print-address",
    `--address=${address}`,
  ]);
  await once(bus.child.stdout, "data");
  const [name, path] = ["org.freedesktop.login1", "/org/freedesktop/login1/session/auto"];
  const session = `${name}.Session`;
  const mock = ["-m", "dbusmock", "--system", name, path, session];
  const logind = launch(desktop, "/usr/bin/python3", mock, env);
  run(desktop, "gdbus", ["wait", "--address", address, name]);
  const call = (method: string, value: boolean) =>
    run(desktop, "gdbus", [
      ...["call", "--address", address, "--dest", name, "--object-path", path],
      ...["--method", `org.freedesktop.DBus.${method}`, session, "LockedHint", `<${value}>`],
    ]);
  call("Mock.AddProperty", false);
  return { env, bus, logind, setLocked: (locked: boolean) => call("Properties.Set", locked) };
}

describe.runIf(process.platform === "linux")("x11", () => {
  test("an excluded window gets its click while the hook cannot even run", async () => {
    const { display, mouse, probe, openApp } = await startOpenbox();
    const hook = await mouseHookOn("x11", display, { exclude: [{ title: "playing" }] });
    const game = await openApp({ name: "Game", area: LEFT_HALF });
    await mouse.move([300, 300]);
    expect(await probe.grabbed(3)).toBe(true);
    await game.setTitle("Playing");
    await expect.poll(() => probe.grabbed(3), PATIENT).toBe(false);
    await hook.whileStopped(async () => {
      await mouse.click([300, 300]);
      expect(await game.take(2)).toEqual(click(3, 300, 300));
    });
    await mouse.move([900, 300]);
    await expect.poll(() => probe.grabbed(3), PATIENT).toBe(true);

    // A press that beats the ungrab is handed over at once.
    await hook.whileStopped(() => mouse.drag([[300, 300]]));
    expect(await game.take(1)).toMatchObject([{ type: "press" }]);
    await mouse.release();
    expect(await game.take(1)).toMatchObject([{ type: "release" }]);
  });

  test("a full-screen window is left alone on its monitor, unless a front end is in it", async () => {
    const { display, mouse, probe, openApp } = await startOpenbox((desktop) => {
      run(desktop, "xrandr", ["--setmonitor", "left", "640/170x800/210+0+0", "screen"]);
      run(desktop, "xrandr", ["--setmonitor", "right", "640/170x800/210+640+0", "none"]);
    });
    const hook = await mouseHookOn("x11", display, { excludeFullScreen: true });
    await mouse.move([300, 300]);
    await openApp({ name: "Film", area: [50, 50, 200, 200], kind: "full-screen" });
    await expect.poll(() => probe.grabbed(3), PATIENT).toBe(false);
    await hook.call("setFrontEndFocused", true);
    expect(await probe.grabbed(3)).toBe(true);
    await hook.call("setFrontEndFocused", false);
    expect(await probe.grabbed(3)).toBe(false);

    await mouse.move([900, 300]);
    await expect.poll(() => probe.grabbed(3), PATIENT).toBe(true);
    await mouse.draw(line([900, 300], [400, 300]));
    const stroke = await hook.next();
    expect(stroke).toMatchObject({ name: "swipe-left", window: { class: "Film" } });
    expect([stroke.points[0], stroke.points.at(-3)]).toEqual([900, 400]);
  });

  test("the pointer wakes the hook only as it crosses between windows", async () => {
    const { display, mouse, openApp } = await startOpenbox();
    await openApp({ name: "Game", area: LEFT_HALF });
    await openApp({ name: "Editor", area: RIGHT_HALF });
    const hook = await mouseHookOn("x11", display, { exclude: [{ class: "Game" }] });
    const before = hook.sleeps();
    for (const position of line([50, 300], [1200, 300], 1000)) await mouse.move(position);
    expect(hook.sleeps() - before).toBeLessThan(50);
  });

  test("the desktop is not a full-screen window", async () => {
    const { display, mouse, openApp } = await startOpenbox();
    await openApp({ name: "Icons", area: [0, 0, 1280, 800], kind: "desktop" });
    await openApp({ name: "Editor", area: RIGHT_HALF });
    const hook = await mouseHookOn("x11", display, { excludeFullScreen: true });
    await mouse.draw(UP_ON_LEFT);
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
  });
});
