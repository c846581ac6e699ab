// Against native/test/fake_quartz, which is not macOS.
import { describe, expect, test } from "vitest";
import { click, press, release } from "../mouse-hook/process.js";
import { openOn, RIGHT } from "./behaviour.js";
import { appWindow, platform, rig, TYPE } from "./quartz-rig.js";

const editor = appWindow(1, "Editor", { x: 700 });
const browser = appWindow(2, "Browser");
const SCREEN = { width: 1440, height: 900 };
const [SHIFT, CONTROL, COMMAND, ARROW] = [0x20000, 0x40000, 0x100000, 0xa00000];

const keysOf = async (stage) =>
  (await stage.call("take")).filter(({ type }) => type === TYPE.keyDown);

describe("windows on a fake of macOS", () => {
  test.each(["", "shy"])(
    "a gesture names the focused window and the one drawn on (%s)",
    async (traits) => {
      const { arrange, mouse, next } = await openOn(platform);
      const dock = appWindow(3, "Dock", { ...SCREEN, layer: 20 });
      const veil = appWindow(4, "Veil", { layer: 3, traits: "invisible" });
      await arrange(dock, veil, { ...editor, traits }, browser);
      await mouse.draw(RIGHT);
      expect(await next()).toMatchObject({
        window: { id: 1, class: "Editor", instance: "program1", title: "Editor – окно" },
        drawnOn: { id: 2, class: "Browser", instance: "program2", title: "Browser – окно" },
      });
    },
  );

  test.each([
    ["an excluded application", { exclude: [{ class: "browser" }] }, {}],
    ["an excluded title", { exclude: [{ title: "Browser – окно" }] }, {}],
    [
      "an excluded application that is stuck",
      { exclude: [{ class: "program2" }] },
      { traits: "stuck" },
    ],
    ["a full screen beside a notch", { excludeFullScreen: true }, { traits: "fullScreen" }],
    ["a game's bare window", { excludeFullScreen: true }, { ...SCREEN, traits: "bare" }],
  ])("%s gets the untouched button", async (_, settings, more) => {
    const { arrange, mouse, take } = await openOn(platform, settings);
    await arrange(editor, { ...browser, ...more });
    await mouse.draw(RIGHT);
    expect(await take(2)).toEqual([press(3, 300, 300), release(3, 600, 300)]);
  });

  test.each([{}, { layer: -5, traits: "bare" }])(
    "a large window or the desktop is no full screen",
    async (more) => {
      const { arrange, mouse, next } = await openOn(platform, { excludeFullScreen: true });
      await arrange(editor, { ...browser, ...SCREEN, ...more });
      await mouse.draw(RIGHT);
      expect(await next()).toMatchObject({ name: "swipe-right" });
    },
  );

  test.each(["hung", "stuck"])("a %s application costs no click and no gesture", async (traits) => {
    const { arrange, mouse, take, next } = await openOn(platform);
    await arrange({ ...browser, traits }, editor);
    await mouse.click([50, 50], 3);
    expect(await take(2)).toEqual(click(3, 50, 50));
    await mouse.draw(RIGHT);
    expect(await next()).toMatchObject({ window: { class: "Browser", title: "" } });
  });

  test("each command reaches its window and no other", async () => {
    const { stage, arrange } = await rig();
    await arrange(editor, browser, appWindow(3, "Browser", { process: 2 }));
    for (const [command, after] of [
      ["maximise", ["1", "2", "3 zoomed"]],
      ["maximise", ["1", "2", "3"]],
      ["minimise", ["1", "2", "3 minimised"]],
      ["raise", ["3", "1", "2"]],
      ["close", ["1", "2"]],
    ]) {
      await stage.call("commandWindow", 3, command);
      expect(await stage.call("windows")).toEqual(after);
    }
    expect(await stage.call("focusedWindow")).toMatchObject({ id: 2, title: "Browser – окно" });
    await expect(stage.call("commandWindow", 3, "close")).rejects.toThrow("has closed");
    await arrange(editor, { ...browser, traits: "bare" });
    await expect(stage.call("commandWindow", 2, "close")).rejects.toThrow("does not let");
    await arrange(editor, { ...browser, traits: "hung" });
    await expect(stage.call("commandWindow", 2, "close")).rejects.toThrow("does not answer");
    expect(await stage.call("state")).toMatchObject({ objects: 0 });
  });

  test("selected and copied text is read, up to the limit", async () => {
    const { mac, stage, arrange } = await rig();
    const read = (source) => stage.call("readText", source);
    for (const traits of ["", "web", "shy"]) {
      await arrange({ ...editor, selection: "Größe 😀", traits }, { ...browser, selection: "no" });
      expect(await read("selection")).toBe("Größe 😀");
    }
    await arrange({ ...editor, selection: "中".repeat(350_000) });
    await expect(read("selection")).rejects.toThrow("more than 1 MiB");
    await expect(read("clipboard")).rejects.toThrow("pbpaste");
    mac.copy("Привет\n");
    expect(await read("clipboard")).toBe("Привет\n");
    mac.copy("x".repeat(2 ** 21));
    await expect(read("clipboard")).rejects.toThrow("more than 1 MiB");
    expect(await stage.call("state")).toMatchObject({ objects: 0 });
  });
});

describe("keys on a fake of macOS", () => {
  test("shortcuts follow the layout, also after it has changed", async () => {
    const { mac, stage } = await rig();
    const pressed = async (keys) => {
      await stage.call("sendKeys", keys, null);
      return (await keysOf(stage)).map(({ code, flags }) => [code, flags]);
    };
    expect(await pressed("cmd+a ? ctrl+Left")).toEqual([
      [0x00, COMMAND],
      [0x2c, SHIFT],
      [0x7b, CONTROL | ARROW],
    ]);
    mac.useLayout("french");
    expect(await pressed("cmd+a cmd+1")).toEqual([
      [0x0c, COMMAND],
      [0x12, COMMAND | SHIFT],
    ]);
    mac.useLayout("russian");
    expect(await pressed("cmd+w ctrl+a")).toEqual([
      [0x0d, COMMAND],
      [0x00, CONTROL],
    ]);
    await expect(pressed("Enter a")).rejects.toThrow('no key for "a"');
    await expect(pressed("Enter Mute")).rejects.toThrow("cannot press Mute");
    expect(await stage.call("take")).toEqual([]);
    expect(await stage.call("state")).toMatchObject({ objects: 0 });
  });

  test("modifiers go down and come up, and our own panic chord is only keys", async () => {
    const { stage, mouse, next } = await openOn(platform);
    await stage.call("sendKeys", "ctrl+alt+shift+Escape", null);
    await mouse.draw(RIGHT);
    expect(await next()).toMatchObject({ name: "swipe-right" });
    const events = (await stage.call("take")).filter(({ type }) => type !== TYPE.moved);
    expect(events.map(({ code }) => code)).toEqual([59, 58, 56, 53, 53, 59, 58, 56]);
    expect(events.map(({ flags }) => flags >> 17)).toEqual([2, 6, 7, 7, 7, 5, 1, 0]);
  });

  test("text needs no key in the layout", async () => {
    const { stage } = await rig();
    await stage.call("typeText", "Grüße, Привет, 世界 😀\nend", null);
    const typed = (await keysOf(stage)).map(({ text, code }) => text || `<${code}>`);
    expect(typed).toEqual([..."Grüße, Привет, 世界 😀", "<36>", ..."end"]);
  });

  test("nothing is typed into another window, a password field or the lock screen", async () => {
    const { stage, arrange } = await rig();
    await arrange(editor, browser);
    await expect(stage.call("sendKeys", "a", 2)).rejects.toThrow("lost the focus");
    // As when the application in front has no window.
    await stage.call("arrange", [editor], 9);
    await expect(stage.call("sendKeys", "a", 1)).rejects.toThrow("lost the focus");
    await stage.call("set", "secure", true);
    await expect(stage.call("typeText", "a", null)).rejects.toThrow("A password field");
    await stage.call("set", "locked", true);
    await expect(stage.call("sendKeys", "a", null)).rejects.toThrow("locked");
    expect(await stage.call("take")).toEqual([]);
  });
});
