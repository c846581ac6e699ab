import { spawn } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { launch, PATIENT, run, startOpenbox } from "../mouse-hook/programs.js";
import { runOn } from "./screenshot.js";

/** A desktop under openbox, with its clipboard and focus as other programs see them. */
export async function openPasteDesktop() {
  const desktop = await startOpenbox();
  const { display } = desktop;
  const read = (target = "UTF8_STRING") =>
    runOn(display, "xclip", "-selection", "clipboard", "-out", "-target", target);
  const focused = () =>
    Number(/0x\w+/.exec(run(desktop, "xprop", ["-root", "_NET_ACTIVE_WINDOW"])));

  async function copy(content: string | Buffer, target = "UTF8_STRING") {
    const args = ["-selection", "clipboard", "-quiet", "-target", target];
    const owner = spawn("xclip", ["-display", display, ...args], {
      stdio: ["pipe", "ignore", "ignore"],
    });
    onTestFinished(() => void owner.kill("SIGKILL"));
    owner.stdin.end(content);
    await expect
      .poll(async () => (await read(target)).equals(Buffer.from(content)), PATIENT)
      .toBe(true);
    return owner;
  }

  /** Takes the focus, notes keys, and never reads the clipboard. */
  async function openWindow(title: string) {
    let log = "";
    const { child } = launch(desktop, "xev", ["-name", title, "-geometry", "200x200"]);
    child.stdout.on("data", (text) => {
      log += text;
    });
    const id = () => Number(/Outer window is (\w+),/.exec(log)?.[1] ?? -1);
    await expect.poll(() => focused() === id(), PATIENT).toBe(true);
    const keys = () =>
      [...log.matchAll(/KeyPress.*\n.*\n.*keysym \w+, (\w+)\)/g)].map(([, key]) => key);
    return { id: id(), keys };
  }

  return { ...desktop, read, copy, focused, openWindow };
}
