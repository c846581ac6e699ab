import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { KEY } from "../../bench/desktop/index.js";
import { sendKeys, standBy, withKeyboard } from "../../bindings/keyboard.js";
import { KEY_NAMES, parseShortcuts } from "../../src/protocol/shortcuts.js";
import { launch, startOpenbox } from "../mouse-hook/programs.js";
import { openDesktop } from "../support/desktop.js";
import { runOn } from "../support/screenshot.js";

const PATIENCE = 15_000;
const MASKS = { shift: 1, lock: 2, ctrl: 4, alt: 8, super: 64 };
const MODIFIER_KEY = /^(Shift|Control|Alt|Meta|Super|Caps|ISO_Level3)_/;

function start(display: string, command: string, ...args: string[]) {
  const child = spawn(command, args, { env: { ...process.env, DISPLAY: display } });
  onTestFinished(() => void child.kill());
  return child;
}

/** A window that reads keys through Xlib, as applications do. */
async function openWindow(display: string) {
  let log = "";
  const xev = start(display, "xev", "-geometry", "1280x800+0+0");
  xev.stdout.setEncoding("utf8").on("data", (text) => {
    log += text;
  });
  await vi.waitFor(() => expect(log).toContain("VisibilityNotify"), PATIENCE);
  const id = Number(/Outer window is (\w+),/.exec(log)?.[1]);
  const presses = () =>
    [...log.matchAll(/KeyPress.*\n.*\n\s+state (\w+).*keysym \w+, (\w+)\)/g)]
      .filter(([, , name = ""]) => !MODIFIER_KEY.test(name))
      .map(([, state, name]) => {
        const held = Object.entries(MASKS).filter(([, mask]) => Number(state) & mask);
        return [...held.map(([modifier]) => modifier), name].join("+");
      });
  const typed = (text: string) =>
    vi.waitFor(() => expect(presses().join(" ")).toBe(text), PATIENCE);
  return { id, presses, typed };
}

/** A window manager shows a window before it gives it the focus. */
function focused(display: string, id: number) {
  const active = async () => String(await runOn(display, "xprop", "-root", "_NET_ACTIVE_WINDOW"));
  return vi.waitFor(async () => expect(await active()).toContain(id.toString(16)), PATIENCE);
}

async function open(...layout: string[]) {
  const desktop = await openDesktop();
  const { display } = desktop;
  if (layout.length > 0) await runOn(display, "setxkbmap", ...layout);
  const window = await openWindow(display);
  const send = (text: string, id: number | null = null) =>
    sendKeys(display, parseShortcuts(text), id);
  async function tap(code: number) {
    await desktop.key(code, true);
    await desktop.key(code, false);
  }
  return { desktop, display, window, send, tap };
}

describe("parseShortcuts", () => {
  test.each([
    ["Ctrl+Shift+T", ["ctrl", "shift"], "t"],
    ["Control+T", ["ctrl"], "t"],
    ["D", ["shift"], "d"],
    ["alt+left", ["alt"], "Left"],
    [" super+F5 ", ["super"], "F5"],
    ["ctrl++", ["ctrl"], "+"],
    ["+", [], "+"],
  ])("reads %s", (text, modifiers, key) => {
    expect(parseShortcuts(text)).toEqual([{ modifiers, key }]);
  });

  test.each([
    ["crtl+b", 'Unknown modifier "crtl" in "crtl+b". Did you mean "ctrl"?'],
    ["alt+Lefft", 'Did you mean "Left"?'],
    ["ctrl+", 'Unknown key "ctrl+"'],
    ["ctrl + b", 'Unknown key "ctrl"'],
    ["constructor", "Unknown key"],
    ["中", "a Latin character"],
    [" ", "No keys"],
    ["a ".repeat(33), "At most 32"],
  ])("refuses %s", (text, message) => {
    expect(() => parseShortcuts(text)).toThrow(message);
  });
});

describe("a keyboard that stands by", () => {
  const ready = (display) => {
    standBy(display, true);
    return withKeyboard(async () => {});
  };

  test("heeds keys that were pressed meanwhile", async () => {
    const { desktop, display, window, send, tap } = await open();
    await ready(display);
    await send("ctrl+a");
    await ready(display);
    await desktop.key(KEY.shift, true);
    await send("b");
    await ready(display);
    await tap(KEY.capsLock);
    await send("c");
    await window.typed("ctrl+a b c");
  });

  test.each([false, true])("notices a locker (window manager: %s)", async (managed) => {
    const desktop = await (managed ? startOpenbox() : openDesktop());
    const { display } = desktop;
    const { id } = await openWindow(display);
    if (managed) await focused(display, id);
    await ready(display);
    // i3lock closes this descriptor once the screen is locked.
    const locker = launch(desktop, "i3lock", ["--nofork"], { XSS_SLEEP_LOCK_FD: "1" });
    await once(locker.child.stdout.resume(), "end");
    await expect(sendKeys(display, parseShortcuts("a"), null)).rejects.toThrow(
      "holds the keyboard",
    );
  });

  test("notices that the focus has moved", async () => {
    const { display } = await startOpenbox();
    const first = await openWindow(display);
    await focused(display, first.id);
    await ready(display);
    await focused(display, (await openWindow(display)).id);
    await expect(sendKeys(display, parseShortcuts("a"), first.id)).rejects.toThrow(
      "lost the focus",
    );
  });
});

describe("sendKeys", () => {
  test("drops keys whose turn comes after their deadline", async () => {
    const { display, window, send } = await open();
    const first = send("a b c");
    const late = sendKeys(display, parseShortcuts("x"), null, performance.now());
    await expect(late).rejects.toThrow("nothing was done");
    await Promise.all([first, send("d")]);
    await window.typed("a b c d");
  });

  test("types calls in order, and leaves nothing pressed", async () => {
    const { display, window, send, tap } = await open();
    await Promise.all([send("ctrl+b %", window.id), send("Ctrl+Shift+T alt+Left super+F5")]);
    await tap(KEY.a);
    await window.typed("ctrl+b shift+percent shift+ctrl+T alt+Left super+F5 a");
    const state = await runOn(display, "xinput", "query-state", "Virtual core XTEST keyboard");
    expect(String(state)).toMatch(/=up/);
    expect(String(state)).not.toMatch(/=down/);
  });

  test("every named key is a different key", async () => {
    const { window, send } = await open();
    await Promise.all(KEY_NAMES.map((name) => send(name)));
    await vi.waitFor(() => expect(new Set(window.presses()).size).toBe(KEY_NAMES.length), PATIENCE);
  });

  test("a held modifier and CapsLock do not leak in, and CapsLock stays on", async () => {
    const { desktop, window, send, tap } = await open();
    await tap(KEY.capsLock);
    await desktop.key(KEY.shift, true);
    await send("ctrl+b n");
    await desktop.key(KEY.shift, false);
    await tap(KEY.a);
    await window.typed("ctrl+b n lock+A");
  });

  test("follows a layout that moves keys and needs AltGr", async () => {
    const { window, send } = await open("fr");
    await send("ctrl+a 1 @ é");
    await window.typed("ctrl+a shift+1 at eacute");
  });

  test("borrows another of the user's layouts, and switches back", async () => {
    const { window, send, tap } = await open("ru,us");
    await send("ctrl+b n");
    await tap(KEY.a);
    await window.typed("ctrl+b n Cyrillic_ef");
  });

  test("sends nothing if one key is not on the layout", async () => {
    const { window, send } = await open();
    await expect(send("a é")).rejects.toThrow('has no "é" key');
    await send("z");
    await window.typed("z");
  });

  test("sends nothing to another window, with no window manager", async () => {
    const { display, window, send } = await open();
    const other = await openWindow(display);
    await expect(send("a", window.id)).rejects.toThrow("lost the focus, so no keys were sent");
    await send("z", other.id);
    await other.typed("z");
  });

  test("under a window manager, stops when a shortcut moves the focus", async () => {
    const { display } = await openDesktop();
    const openbox = start(display, "openbox", "--startup", "echo ready");
    await new Promise((resolve) => openbox.stdout.once("data", resolve));
    const first = await openWindow(display);
    // The first key changes the keymap, and openbox has no key grabs while it takes that in.
    await sendKeys(display, parseShortcuts("shift+F12"), null);
    const second = await openWindow(display);
    await focused(display, second.id);
    await expect(sendKeys(display, parseShortcuts("a"), first.id)).rejects.toThrow("no keys");
    // Openbox closes the window on alt+F4. Shift+F12 is harmless however long that takes.
    const closing = ["b", "alt+F4", ...Array(600).fill("shift+F12"), "c"].flatMap(parseShortcuts);
    await expect(sendKeys(display, closing, second.id)).rejects.toThrow("sending stopped after");
    await focused(display, first.id);
    await sendKeys(display, parseShortcuts("z"), first.id);
    await vi.waitFor(() => expect(first.presses()).toContain("z"), PATIENCE);
    expect(second.presses()[0]).toBe("b");
    expect(first.presses().filter((name) => name !== "shift+F12")).toEqual(["z"]);
  });

  test("sends nothing while a menu holds the keyboard", async () => {
    const { display, send } = await open();
    const openbox = start(display, "openbox", "--startup", "echo ready");
    await new Promise((resolve) => openbox.stdout.once("data", resolve));
    await focused(display, (await openWindow(display)).id);
    // Openbox opens the focused window's menu on alt+Space.
    await send("alt+Space");
    await vi.waitFor(() => expect(send("F12")).rejects.toThrow("holds the keyboard"), PATIENCE);
  });

  test("rejects when there is no display", async () => {
    await expect(sendKeys("no display", parseShortcuts("a"), null)).rejects.toThrow(
      "Cannot connect",
    );
  });
});
