import { expect, test } from "vitest";
import { GesturesFile, resolveGestures } from "../../src/config/gestures.js";
import { confirmMsOf } from "../../src/gestures/action-traits.js";
import { chooseBinding } from "../../src/gestures/bindings.js";
import { mouseHookSettings } from "../../src/input/mouse-hook-settings.js";

const candidates = [
  { label: "anywhere" },
  { label: "browser", class: "Firefox" },
  { label: "docs", class: "firefox", title: "文档" },
  { label: "front end", focus: "window" },
  { label: "its input", focus: "input" },
];
const windowOf = (name, title = "") => ({ id: 1, class: name, instance: "main", title });

test.each([
  ["anywhere", null, "none"],
  ["anywhere", windowOf("xterm", "文档"), "none"],
  ["browser", windowOf("FIREFOX"), "none"],
  ["docs", windowOf("firefox", "我的文档"), "input"],
  ["front end", windowOf("firefox"), "window"],
  ["its input", null, "input"],
])("the most specific binding wins: %s", (label, window, focus) => {
  expect(chooseBinding(candidates, { window }, focus).label).toBe(label);
  expect(chooseBinding(candidates.toReversed(), { window }, focus).label).toBe(label);
});

test("the hook is told only of modifiers and chords that are bound", () => {
  const bindings = { "Shift + Ctrl+circle": "undo", rocker: "undo", "wheel-up": null };
  expect(mouseHookSettings(resolveGestures(GesturesFile.parse({ bindings })))).toMatchObject({
    modifierSets: [[], ["ctrl", "shift"]],
    chords: ["wheel-down", "rocker", "double-click"],
  });
});

test("a front end's bindings do not apply to a stroke that is aimed at another window", () => {
  const scene = { window: windowOf("xterm"), drawnOn: { ...windowOf("firefox"), id: 2 } };
  expect(chooseBinding(candidates, scene, "input").label).toBe("its input");
  expect(chooseBinding(candidates, { ...scene, target: "drawn" }, "input").label).toBe("browser");
});

test.each([
  [undefined, "panel.submit", 200],
  [undefined, { action: "keys", keys: "a" }, 0],
  [undefined, { action: "keys", keys: "a", confirmMs: 400 }, 400],
  [undefined, null, 0],
  [200, { action: "keys", keys: "a" }, 200],
  [200, null, 200],
  [0, "panel.submit", 0],
])("with confirmMs %s in the file, Esc takes %j back for %i ms", (confirmMs, circle, ms) => {
  const config = resolveGestures(GesturesFile.parse({ confirmMs, bindings: { circle } }));
  expect(confirmMsOf(config.bindings.get("circle")?.[0], config)).toBe(ms);
  expect(mouseHookSettings(config).confirmMs).toBeGreaterThanOrEqual(ms);
});

test.each([
  ["a\u001b[2J", "control characters"],
  ["half \ud83d", "control characters"],
  ["x".repeat(4097), "4096"],
])("text that cannot be typed is refused", (text, message) => {
  const { error } = GesturesFile.safeParse({ bindings: { circle: { action: "text", text } } });
  expect(error.message).toContain(message);
});
