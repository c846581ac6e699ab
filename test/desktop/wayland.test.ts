// The Wayland desktop with no mouse. test/platforms/wayland.test.ts has the whole service.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandWindow, focusedWindow, readText } from "../../bindings/desktop.js";
import { sendKeys, standBy, typeText } from "../../bindings/keyboard.js";
import { openOverlay } from "../../bindings/overlay.js";
import { chooseDesktop } from "../../src/desktop/choose-desktop.js";
import { desktopFeatures } from "../../src/desktop/desktops.js";
import { reach } from "../../src/desktop/reach.js";
import { readTree, windowAtStart } from "../../src/desktop/sway.js";
import { KEY_NAMES, parseShortcuts } from "../../src/protocol/shortcuts.js";
import { waylandLogin } from "../support/compositor.js";
import { openDesktop } from "../support/desktop.js";
import { Instance, scratchFolder } from "../support/instance.js";
import { isSheet } from "../support/screenshot.js";

const isTick = ([red, green]: number[]) => green > 200 && red < 100;

async function onSway(...lines: string[]) {
  const login = waylandLogin();
  const compositor = await login.startSway(...lines);
  const { address, folder } = login;
  // A real seat has a keyboard before its applications start.
  standBy(address, true);
  const focused = () => focusedWindow(address);
  const untilFocused = async (window: object) => {
    await expect.poll(focused).toMatchObject(window);
    return focused();
  };

  /** `typed` is all that its program has read. */
  async function openTerminal(name: string) {
    const file = join(folder, name);
    const script = ["sh", "-c", `stty raw -echo; exec cat >${name}`];
    const { exited } = login.start("foot", ["-a", name, "-T", `${name} title`, ...script]);
    await expect.poll(() => existsSync(file)).toBe(true);
    const window = await untilFocused({ class: name });
    return { ...window, exited, typed: () => readFileSync(file, "utf8") };
  }

  async function openViewer() {
    const viewer = login.start("stdbuf", ["-oL", "wev", "-f", "wl_keyboard"]);
    await viewer.says("enter");
    const pressed = () =>
      [...viewer.text().matchAll(/\(pressed\)\s+sym: (\S+)/g)].map((it) => it[1]);
    return { ...(await untilFocused({ class: "wev" })), pressed };
  }

  const press = (keys: string, id: number | null) => sendKeys(address, parseShortcuts(keys), id);
  return { ...login, compositor, focused, untilFocused, openTerminal, openViewer, press };
}

test("every key arrives as itself, and sway's own bindings fire", async () => {
  const { openViewer, press, folder } = await onSway("bindsym Mod4+Shift+x exec touch bound");
  const { id, pressed } = await openViewer();
  await press(KEY_NAMES.slice(0, 18).join(" "), id);
  await press(`${KEY_NAMES.slice(18).join(" ")} shift+Tab ctrl+alt+z é É`, id);
  await expect
    .poll(() => pressed().join(" "))
    .toBe(
      "Return Tab Escape space BackSpace Delete Insert Menu Print Pause Left Up Right Down Home End " +
        "Prior Next XF86AudioRaiseVolume XF86AudioLowerVolume XF86AudioMute XF86AudioPlay " +
        "XF86AudioNext XF86AudioPrev F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Shift_L ISO_Left_Tab " +
        "Control_L Alt_L z ISO_Level3_Shift eacute Shift_L ISO_Level3_Shift Eacute",
    );
  await press("super+shift+x", id);
  await expect.poll(() => existsSync(join(folder, "bound"))).toBe(true);
});

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at));
// More characters than there are keys to lend.
const CHINESE = String.fromCharCode(...Array.from({ length: 120 }, (_, at) => 0x4e00 + at));

test("text and shortcuts reach a terminal, whatever the layout", async () => {
  const { address, openTerminal, press } = await onSway("input * xkb_layout ru");
  const { id, typed } = await openTerminal("one");
  const text = `${ASCII}Grüße, Привет 🙂 ${CHINESE}ü\t`;
  await typeText(address, `${text}\n`, id);
  await press("ctrl+b alt+x %", id);
  await expect.poll(typed).toBe(`${text}\r\x02\x1bx%`);
});

test("nothing is typed once the focus has moved, or into a screen locker", async () => {
  const { address, openTerminal, press, start, focused, untilFocused } = await onSway();
  const [one, two] = [await openTerminal("one"), await openTerminal("two")];
  await expect(press("a", one.id)).rejects.toThrow(/lost the focus/);
  const locker = start("swaylock");
  await expect.poll(focused).toBeNull();
  await expect(press("b", null)).rejects.toThrow(/screen locker/);
  await expect(typeText(address, "c", null)).rejects.toThrow(/screen locker/);
  await locker.stop();
  await untilFocused({ class: "two" });
  await press("d", two.id);
  await expect.poll(two.typed).toBe("d");
  expect(one.typed()).toBe("");
});

test("a window is raised and closed, and what sway ignores is refused", async () => {
  const { address, openTerminal, focused, sway } = await onSway();
  const one = await openTerminal("one");
  await sway("workspace 2");
  const two = await openTerminal("two");
  await commandWindow(address, one.id, "raise");
  expect(await focused()).toMatchObject({ class: "one", title: "one title" });
  await expect(commandWindow(address, one.id, "maximise")).rejects.toThrow(/ignored/);
  await commandWindow(address, two.id, "close");
  await two.exited;
  await expect(commandWindow(address, two.id, "raise")).rejects.toThrow(/has closed/);
});

test("sway tells which window is at a point, unless two are alike", async () => {
  const { display, openTerminal, sway, start, untilFocused } = await onSway();
  const windows = [await openTerminal("one"), await openTerminal("two")];
  const at = async (x: number, y: number) => {
    const tree = await readTree(display.SWAYSOCK, AbortSignal.timeout(30_000));
    return windowAtStart(tree, { x, y, windows, focusedId: windows.at(-1).id })?.id ?? null;
  };
  const [one, two] = windows.map(({ id }) => id);
  expect([await at(399, 9), await at(400, 9)]).toEqual([one, two]);
  await sway("floating enable, resize set 200 200, move position 0 0");
  await expect.poll(() => Promise.all([at(100, 100), at(700, 9)])).toEqual([two, one]);
  await sway("fullscreen enable");
  expect(await at(700, 500)).toBe(two);
  await sway("fullscreen disable; workspace 2");
  expect(await at(100, 100)).toBeNull();

  for (const name of ["a", "b", "c"]) {
    start("foot", ["-a", "alike", "-T", "alike", "cat"]);
    const before = windows.at(-1).id;
    windows.push(await untilFocused({ id: expect.toSatisfy((id) => id > before, name) }));
  }
  expect([await at(100, 9), await at(700, 9)]).toEqual([null, windows.at(-1).id]);
});

test("the selection and the clipboard are read as text", async () => {
  const { address, start } = await onSway();
  const copy = (content: string, ...args: string[]) => {
    const { child } = start("wl-copy", ["--foreground", ...args]);
    child.stdin.end(content);
    return child;
  };
  const both = () => Promise.all([readText(address, "selection"), readText(address, "clipboard")]);
  expect(await both()).toEqual(["", ""]);
  copy("Größe\n2", "--primary", "--type", "text/plain");
  const owner = copy("中文", "--type", "text/plain");
  await expect.poll(both).toEqual(["Größe\n2", "中文"]);
  owner.kill("SIGSTOP");
  await expect(readText(address, "clipboard")).rejects.toThrow(/does not answer/);
  copy("not text", "--type", "image/png");
  await expect.poll(both).toEqual(["Größe\n2", ""]);
  copy("x".repeat(2 ** 20 + 1), "--type", "text/plain");
  await expect.poll(() => both().catch(String)).toMatch(/over 1 MiB/);
});

test.each([1, 2])("the hint is drawn at scale %i, and leaves the focus alone", async (scale) => {
  const { address, openTerminal, screenshot, focused } = await onSway(`output * scale ${scale}`);
  const { id } = await openTerminal("one");
  const overlay = openOverlay(address);
  onTestFinished(() => overlay.close());
  overlay.showHint("Next agent", "done", 60_000);
  await expect.poll(async () => (await screenshot()).find(isTick).count).toBeGreaterThan(0);
  const tick = (await screenshot()).find(isTick);
  expect(tick.width / scale).toBeCloseTo(12, -0.5);
  expect(tick.top).toBeGreaterThan(400);
  overlay.showSheet("Approve\none\ntwo", "Too long");
  await expect.poll(() => overlay.sheetState().shownMs).toBeGreaterThan(0);
  expect((await screenshot()).find(isSheet).height / scale).toBeCloseTo(103, -1);
  overlay.showSheet("many\n".repeat(60), "Too long");
  await expect.poll(overlay.sheetState).toEqual({ refused: true, shownMs: 0 });
  expect(await focused()).toMatchObject({ id });
  overlay.hideHint();
  await expect.poll(async () => (await screenshot()).find(isTick).count).toBe(0);
});

test("a compositor that freezes or dies is reported, and the next one is used", async () => {
  const { address, compositor, display, openTerminal, press, screenshot, startSway } =
    await onSway();
  const overlay = openOverlay(address);
  onTestFinished(() => overlay.close());
  const one = await openTerminal("one");
  compositor.child.kill("SIGSTOP");
  await expect(press("a", one.id)).rejects.toThrow(/does not answer/);
  compositor.child.kill("SIGCONT");
  await press("b", one.id);
  await expect.poll(one.typed).toBe("b");

  await compositor.stop();
  overlay.showHint("Lost", "failed", 60_000);
  await expect(press("c", null)).rejects.toThrow(/Wayland compositor/);
  rmSync(display.SWAYSOCK);
  await startSway();
  standBy(address, true);
  const two = await openTerminal("two");
  await expect(press("d", one.id)).rejects.toThrow(/lost the focus/);
  await press("e", two.id);
  await expect.poll(two.typed).toBe("e");
  overlay.showHint("Back", "done", 60_000);
  await expect.poll(async () => (await screenshot()).find(isTick).count).toBeGreaterThan(0);
});

test("sway lacks only pasting and docking, and weston says what it does not offer", async () => {
  const lacks = (display: object) =>
    Object.fromEntries(chooseDesktop("evdev", display, "linux").lacks);
  expect(Object.keys(lacks((await onSway()).display))).toEqual(["paste", "dock"]);

  const { address, display, startWeston } = waylandLogin();
  expect(lacks(display).keys).toMatch(/^Cannot connect to the Wayland compositor at .*wayland-1/);
  await startWeston();
  const lacking = lacks({ ...display, XDG_CURRENT_DESKTOP: "ubuntu:Weston" });
  expect(Object.keys(lacking)).toEqual(desktopFeatures);
  expect(lacking.overlay).toBe("Weston does not offer layer-shell");
  const overlay = openOverlay(address);
  onTestFinished(() => overlay.close());
  overlay.showHint("Unseen", "done", 60_000);
  await expect(typeText(address, "a", null)).rejects.toThrow(/no virtual keyboard/);
  await expect(focusedWindow(address)).rejects.toThrow(/does not list its windows/);
  await expect(readText(address, "clipboard")).rejects.toThrow(/does not show/);
});

test("a service that starts before its compositor types once that is there", async () => {
  const login = waylandLogin();
  const bindings = { "swipe-right": { action: "keys", keys: "super+x" } };
  const flickmux = new Instance({ env: login.display, gestures: { backend: "none", bindings } });
  await flickmux.serve();
  const draw = async () => (await flickmux.cli(["draw", "swipe-right"])).stderr;
  expect(await draw()).toMatch(/Cannot send keys on Wayland: Cannot connect/);
  await login.startSway("bindsym Mod4+x exec touch bound");
  await expect.poll(draw, { interval: 1000 }).toBe("");
  await expect.poll(() => existsSync(join(login.folder, "bound"))).toBe(true);
});

test("on GNOME, keys go through the portal while the user allows it, and selections through X", async () => {
  const login = waylandLogin();
  const x = await openDesktop();
  await login.startWeston();
  const bus = `unix:path=${join(scratchFolder(), "bus")}`;
  const env = {
    ...login.display,
    XDG_CURRENT_DESKTOP: "ubuntu:GNOME",
    DBUS_SESSION_BUS_ADDRESS: bus,
  };
  const bindings = {
    "swipe-right": { action: "keys", keys: "ctrl+t F5" },
    "swipe-left": { action: "text", text: "a" },
  };
  const flickmux = new Instance({ env, gestures: { backend: "none", cooldownMs: 0, bindings } });
  await flickmux
    .spawn("dbus-daemon", ["--session", `--address=${bus}`, "--print-address"])
    .stdout.next();
  const portal = flickmux.spawn("/usr/bin/python3", ["-u", resolve("test/support/portal.py")]);
  await portal.stdout.next();
  await flickmux.serve();
  const draw = async (gesture = "swipe-right") => (await flickmux.cli(["draw", gesture])).stderr;
  const answer = (word: string) => {
    portal.child.stdin.write(`${word}\n`);
    return portal.stdout.next((line) => line === word);
  };

  expect(await draw("swipe-left")).toMatch(/types no text/);
  for (const word of ["deny", "allow"]) {
    for (const _ of ["asks", "waits"]) expect(await draw()).toMatch(/Allow remote control/);
    await answer(word);
  }
  expect(await draw()).toBe("");
  await answer("close");
  expect(await draw()).toMatch(/Allow remote control/);
  await expect
    .poll(() => portal.stdout.items.join(" "))
    .toBe("ready dialog deny dialog allow +ffe3 +74 -74 -ffe3 +ffc2 -ffc2 close dialog");

  const gnome = chooseDesktop("evdev", { ...env, DISPLAY: x.display }, "linux");
  expect([...gnome.lacks.keys()]).toEqual([
    "overlay",
    "windows",
    "drawn",
    "manage",
    "paste",
    "dock",
  ]);
  flickmux.spawn("xclip", ["-quiet", "-display", x.display]).child.stdin.end("Größe");
  const selected = () => reach(gnome, "selection", (address) => readText(address, "selection"));
  await expect.poll(selected).toBe("Größe");
});
