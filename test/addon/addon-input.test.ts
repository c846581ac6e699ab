// What the fuzzers found at the addon's own entry points, behind the typed wrappers.
import { expect, onTestFinished, test } from "vitest";
import { addon } from "../../bindings/load.js";
import { Recognizer } from "../../bindings/recognizer.js";
import { SETTINGS } from "../fuzz/arguments.mjs";
import { openDesktop } from "../support/desktop.js";

const native = addon as any;
const endless = new Array(2 ** 32 - 1);

test("a recognizer's properties cannot be read out of another native object", () => {
  const recognizer = new Recognizer({ portable: true });
  const listener = new native.Listener(SETTINGS, recognizer, "");
  expect(Reflect.get(recognizer, "threshold", listener)).toBe(0.5);
  expect(Reflect.get(recognizer, "simd", listener)).toBe("portable");
});

test.each(["modifierSets", "chords", "exclude"])("an endless list of %s is refused", (key) => {
  expect(() => new native.Listener({ ...SETTINGS, [key]: endless }, new Recognizer(), "")).toThrow(
    `${key} must be a list of at most 100000 items`,
  );
});

test("an endless list of shortcuts or of their modifiers is refused", async () => {
  const { display } = await openDesktop();
  for (const shortcuts of [endless, [{ key: "a", modifiers: endless }]]) {
    expect(() => native.sendKeys(display, shortcuts, null)).toThrow(/must be a list of at most/);
  }
});

test("a hint is not read past the end of a narrower array", async () => {
  const overlay = new native.Overlay((await openDesktop()).display);
  onTestFinished(() => overlay.close());
  expect(() => overlay.showHint(new Uint8Array(99), 0)).toThrow(/Uint32Array/);
});
