import { expect, test } from "vitest";
import { GesturesFile, resolveGestures, triggerFor } from "../../src/config/gestures.js";
import { describeLacks } from "../../src/desktop/needs.js";
import { chooseBackend } from "../../src/input/choose-backend.js";
import { openDesktop } from "../support/desktop.js";
import { Instance } from "../support/instance.js";

test.each([
  ["linux", { DISPLAY: ":1" }, "x11"],
  ["linux", { DISPLAY: ":1", WAYLAND_DISPLAY: "wayland-0" }, "evdev"],
  ["linux", { XDG_SESSION_TYPE: "wayland" }, "evdev"],
  ["linux", { XDG_SESSION_TYPE: "tty" }, "none"],
  ["win32", { DISPLAY: ":1" }, "windows"],
  ["darwin", { DISPLAY: ":1" }, "quartz"],
] as const)("auto on %s with %j is %s", (platform, display, backend) => {
  expect(chooseBackend("auto", display, platform).backend).toBe(backend);
});

test.each([
  ["win32", "auto", "right"],
  ["win32", "uiohook", "middle"],
  ["linux", "uiohook", "right"],
] as const)("the trigger on %s with %s is %s", (platform, backend, trigger) => {
  expect(triggerFor(GesturesFile.parse({ backend }), platform)).toBe(trigger);
});

test("a lacking feature names the settings that need it", () => {
  const config = resolveGestures(
    GesturesFile.parse({
      exclude: ["blender"],
      trail: false,
      bindings: { "ctrl+circle": "undo", circle: { action: "keys", keys: "a", class: "firefox" } },
    }),
  );
  const lacks = new Map([
    ["windows", null],
    ["modifiers", null],
    ["overlay", "it has no screen"],
    ["keys", null],
  ] as const);
  expect(describeLacks(lacks, config).map(({ message }) => message)).toEqual([
    "It cannot tell windows apart. No effect: exclude, excludeFullScreen, the window rule on circle.",
    "It cannot see modifier keys. No effect: ctrl+circle.",
    "It cannot draw on the screen: it has no screen.",
    "It cannot send keys. No effect: the keys on circle.",
  ]);
});

test("status says which back end runs, why, and what it cannot do", async () => {
  const { display } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display }, gestures: { backend: "uiohook" } });
  await instance.serve();
  expect((await instance.cli(["status"])).stdout).toContain(
    "Mouse hook: uiohook (set in gestures.json).\n  It cannot keep the button from the application.\nWorkspace",
  );
});

test("a named back end that cannot start does not fall back, and keys are refused", async () => {
  const instance = new Instance({ gestures: { backend: "x11" } });
  const { client } = await instance.serve();
  const why = /DISPLAY is not set/;
  expect((await client.request("state.get", {})).input).toMatchObject({
    backend: "none",
    reason: expect.stringMatching(why),
  });
  await expect(client.request("action.run", { action: "keys", keys: "a" })).rejects.toThrow(why);
});
