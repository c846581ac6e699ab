// kitty and xterm on a private display.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { sendKeys } from "../../bindings/keyboard.js";
import { parseShortcuts } from "../../src/protocol/shortcuts.js";
import { run, startOpenbox } from "../mouse-hook/programs.js";
import { scratchFolder } from "./instance.js";
import { runOn } from "./screenshot.js";

export const themes = {
  light: { foreground: "#102030", background: "#ffffff" },
  dark: { foreground: "#dddddd", background: "#101418" },
};

const commandLines = {
  kitty: ({ foreground, background, cols, rows, socket }) => [
    ...["--config", "NONE", "--listen-on", `unix:${socket}`],
    ...Object.entries({
      foreground,
      background,
      font_size: 9,
      cursor_blink_interval: 0,
      remember_window_size: "no",
      initial_window_width: `${cols}c`,
      initial_window_height: `${rows}c`,
      allow_remote_control: "yes",
      placement_strategy: "top-left",
    }).flatMap(([name, value]) => ["-o", `${name}=${value}`]),
  ],
  xterm: ({ foreground, background, cols, rows }) => [
    ...["-fg", foreground, "-bg", background, "-geometry", `${cols}x${rows}`],
    ...["-fa", "DejaVu Sans Mono", "-fs", "9", "-xrm", "*disallowedWindowOps: 20,21", "-e"],
  ],
};

export async function openTerminalDesktop() {
  const desktop = await startOpenbox();
  const property = (...args) => run(desktop, "xprop", args);
  /** openbox goes on naming the last window after that has closed. */
  function focusedId() {
    const id = /0x\w+/.exec(property("-root", "_NET_ACTIVE_WINDOW"))?.[0];
    return property("-root", "_NET_CLIENT_LIST").includes(id) ? id : "0x0";
  }

  /** Resolves once its window has the focus. */
  async function open(name, argv, { env, cwd, theme = "light", cols = 80, rows = 24 }) {
    const socket = join(scratchFolder(), "kitty");
    const before = focusedId();
    const args = commandLines[name]({ ...themes[theme], cols, rows, socket });
    // Only the terminal gets the display, so that no mouse hook starts on it.
    const inner = ["env", "-u", "DISPLAY", ...argv];
    const child = spawn(name, [...args, ...inner], {
      cwd,
      env: { ...env, DISPLAY: desktop.display },
      stdio: "ignore",
    });
    const exited = once(child, "exit");
    const close = () => {
      child.kill();
      return exited;
    };
    onTestFinished(close);
    await expect.poll(() => ![before, "0x0"].includes(focusedId())).toBe(true);
    const id = focusedId();
    const { display } = desktop;
    return {
      id,
      /** The next window may get the same id. */
      close: () => close().then(() => expect.poll(focusedId).not.toBe(id)),
      press: (keys) => sendKeys(display, parseShortcuts(keys), null),
      title: () => /"(.*)"/.exec(property("-id", id, "WM_NAME"))?.[1],
      clipboard: () =>
        runOn(display, "xclip", "-o", "-selection", "clipboard").then(String, () => ""),
      /** kitty only. */
      text: async (...flags) =>
        String(await runOn(display, "kitty", "@", "--to", `unix:${socket}`, "get-text", ...flags)),
    };
  }
  return { desktop, open };
}
