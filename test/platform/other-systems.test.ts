// What flickmux asks of macOS's and Windows's programs. Stand-ins take their place.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openUiohook } from "../../src/input/uiohook.js";
import { copyToClipboard, notify } from "../../src/platform/desktop.js";
import { isWindowed } from "../../src/platform/find-program.js";
import { loginEnvironment } from "../../src/platform/login-environment.js";
import { scratchFolder } from "../support/instance.js";
import { standIn } from "../support/stand-in.js";

function onMac() {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  const HOME = scratchFolder();
  return { HOME, PATH: HOME, SHELL: "/bin/sh" };
}

test("pbcopy and osascript are told that their text is UTF-8", async () => {
  const env = { ...onMac(), LC_ALL: "C" };
  const got = () => readFileSync(`${env.HOME}/got`, "utf8");
  standIn(env.HOME, "pbcopy", 'echo "$LC_ALL $(/bin/cat)" > ~/got');
  standIn(env.HOME, "osascript", 'echo "$LC_ALL $*" > ~/got');
  await copyToClipboard(env, "Grüße");
  expect(got()).toBe("en_US.UTF-8 Grüße\n");
  await notify(env, "Tür", "zu");
  expect(got()).toMatch(/^en_US.UTF-8 -e on run argv\n.* -- Tür zu\n$/s);
  // AppleScript reserves it.
  expect(got()).not.toMatch(/\bwords\b/);
});

test("uiohook is refused on macOS, where it would hang", async () => {
  onMac();
  await expect(openUiohook()).rejects.toThrow("uiohook hangs on macOS");
});

test("agents and commands on macOS get a locale where launchd gave none", async () => {
  const env = onMac();
  expect((await loginEnvironment(env)).env.LANG).toBe("en_US.UTF-8");
  expect((await loginEnvironment({ ...env, LANG: "de_DE.UTF-8" })).env.LANG).toBe("de_DE.UTF-8");
});

test("a Windows application is told from a console program", async () => {
  const prebuilds = "node_modules/node-pty/prebuilds/win32-x64/conpty";
  // The console's own host has windows.
  expect(await isWindowed(`${prebuilds}/OpenConsole.exe`)).toBe(true);
  const image = readFileSync(`${prebuilds}/OpenConsole.exe`);
  image.writeUInt16LE(3, image.indexOf("PE\0\0") + 92);
  const file = `${scratchFolder()}/tool.exe`;
  for (const content of [image, "not a program"]) {
    writeFileSync(file, content);
    expect(await isWindowed(file)).toBe(false);
  }
});
