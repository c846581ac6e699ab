import { afterAll, describe, expect, test } from "vitest";
import { BUTTON, startDesktop } from "../../bench/desktop/index.js";
import { KEY_NAMES } from "../../src/protocol/shortcuts.js";
import { click } from "../mouse-hook/process.js";
import { screenshot } from "../support/screenshot.js";
import { openOn, RIGHT } from "./behaviour.js";
import { fromHex, toHex, useWine } from "./wine/desk.js";

const CF_RIFF = 11;
const CF_UNICODETEXT = 13;

describe("keys, windows and the clipboard on Windows", () => {
  const rig = useWine();
  const characters = async (typed) => String.fromCharCode(...(await typed("char")).flat());
  const presses = async (typed) =>
    (await typed("key")).filter(([, , down]) => down === "1").map(([, key]) => Number(key));

  test("shortcuts arrive with their own modifiers, and not with those that are held", async () => {
    const { stage, typed, key } = await rig();
    await key("shift", true);
    await stage.call("sendKeys", "ctrl+b n N ? Enter", null);
    await key("shift", false);
    expect(await characters(typed)).toBe("\x02nN?\r");
  });

  test("every named key is a different one", async () => {
    const { stage, typed } = await rig();
    // Windows keeps the press of Print to itself.
    const names = KEY_NAMES.filter((name) => name !== "Print");
    for (const name of names) await stage.call("sendKeys", name, null);
    const keys = await presses(typed);
    expect(new Set(keys).size).toBe(names.length);
    expect(keys[names.indexOf("F12")]).toBe(0x7b);
  });

  test("nothing is typed for a key that the layout lacks, or into another window", async () => {
    const { stage, typed, ask, send } = await rig();
    await expect(stage.call("sendKeys", "a ñ", null)).rejects.toThrow('no key for "ñ"');
    const id = Number((await ask("foreground"))[1]);
    await stage.call("sendKeys", "x", id);
    await send("app other 0 0 100 100");
    await expect(stage.call("sendKeys", "y", id)).rejects.toThrow("lost the focus");
    expect(await characters(typed)).toBe("x");
  });

  test("text arrives whatever the layout lacks, and whatever is held", async () => {
    const { stage, typed, key } = await rig();
    await key("ctrl", true);
    await stage.call("typeText", "Grüße, ẞ: Привет, мир!\t😀𝄞\nend", null);
    await key("ctrl", false);
    expect(await characters(typed)).toBe("Grüße, ẞ: Привет, мир!\t😀𝄞\rend");
  });

  test("the clipboard's text is read, up to the limit", async () => {
    const { stage, send } = await rig();
    const read = () => stage.call("readText", "clipboard");
    await send(`copy ${CF_RIFF} 00ff10`);
    expect(await read()).toBe("");
    await send(`copy ${CF_UNICODETEXT} ${toHex("Größe, да 😀\0left over")}`);
    expect(await read()).toBe("Größe, да 😀");
    await send(`copy ${CF_UNICODETEXT} ${toHex("中".repeat(350_000))}`);
    await expect(read()).rejects.toThrow("more than 1 MiB");
  });

  test("the window drawn on is raised, resized, minimised and closed, and no other", async () => {
    const { stage, mouse, send, ask, next } = await openOn({ backend: "windows", lacks: [], rig });
    await send("app editor 700 0 200 200");
    await mouse.draw(RIGHT);
    const { window, drawnOn } = await next();
    expect([window.instance, drawnOn.instance]).toEqual(["editor", "main"]);

    for (const [command, state] of [
      ["raise", "normal"],
      ["maximise", "maximised"],
      ["maximise", "normal"],
      ["minimise", "minimised"],
      ["raise", "normal"],
      ["close", "closed"],
    ]) {
      await stage.call("commandWindow", drawnOn.id, command);
      await expect.poll(() => ask(`state ${drawnOn.id}`)).toEqual([state]);
      if (command === "raise") expect(await stage.call("focusedWindow")).toEqual(drawnOn);
    }
    expect(await ask(`state ${window.id}`)).toEqual(["normal"]);
    await expect(stage.call("commandWindow", drawnOn.id, "close")).rejects.toThrow("has closed");
  });

  test("a dialog can be closed, and until then its owner cannot", async () => {
    const { stage, send, ask } = await rig();
    const owner = await stage.call("focusedWindow");
    await send("dialog question");
    const dialog = await stage.call("focusedWindow");
    expect(dialog.instance).toBe("question");
    await expect(stage.call("commandWindow", owner.id, "close")).rejects.toThrow("a dialog open");
    await stage.call("commandWindow", dialog.id, "close");
    await expect.poll(() => ask(`state ${dialog.id}`)).toEqual(["closed"]);
  });

  async function openChat(name: string) {
    const desk = await rig();
    await desk.send(`app ${name} 0 0 100 100`);
    await desk.send("app editor 200 0 100 100");
    await desk.send(`copy ${CF_UNICODETEXT} ${toHex("mine")}`);
    await desk.send(`copy ${CF_RIFF} 00ff10`);
    return {
      ...desk,
      async expectAsBefore() {
        expect(fromHex((await desk.ask(`clipboard ${CF_UNICODETEXT}`))[0])).toBe("mine");
        expect(await desk.ask(`clipboard ${CF_RIFF}`)).toEqual(["00ff10"]);
        expect((await desk.ask("foreground"))[0]).toBe("editor");
      },
    };
  }

  test("a desktop agent gets the text and Enter, and the clipboard and focus come back", async () => {
    const { stage, typed, expectAsBefore } = await openChat("chat");
    await stage.call("pasteInto", { class: "desk", title: "CHAT" }, "two\nlines 中😀");
    const pasted = (await typed("pasted")).map(([window, hex]) => [window, fromHex(hex)]);
    expect(pasted).toEqual([["chat", "two\r\nlines 中😀"]]);
    expect(await typed("key")).toContainEqual(["chat", "13", "1"]);
    await expectAsBefore();
  });

  test("a window that does not take the text gets no Enter", async () => {
    const { stage, typed, expectAsBefore } = await openChat("deaf");
    await expect(stage.call("pasteInto", { class: "deaf" }, "text")).rejects.toThrow(
      "did not take the text",
    );
    expect(await presses(typed)).not.toContain(13);
    await expectAsBefore();
  });
});

describe("the overlay on Windows", () => {
  let xvfb;
  afterAll(() => xvfb?.stop());
  const rig = useWine(async () => {
    xvfb = await startDesktop({ bare: true });
    return { display: xvfb.display };
  });
  async function find(stage, matches) {
    // Wine paints a new window only when its thread next reads messages, which any call makes it do.
    await stage.call("overlay", "extendTrail", [], false);
    return (await screenshot(xvfb.display)).find(matches);
  }
  const isBlue = ([red, , blue]) => blue > 180 && red < 60;

  test("the trail is drawn across its tiles, takes no click or focus, and leaves no window", async () => {
    const { stage, mouse, take, ask } = await rig();
    await stage.call("overlay", "extendTrail", [100, 256, 0, 400, 256, 16], true);
    await stage.call("overlay", "extendTrail", [600, 256, 32], false);
    await expect
      .poll(() => find(stage, isBlue))
      .toMatchObject({ left: 98, right: 603, top: 254, bottom: 259 });

    await mouse.click([300, 256], BUTTON.left);
    expect(await take(2)).toEqual(click(BUTTON.left, 300, 256));
    expect((await ask("foreground"))[0]).toBe("main");

    await stage.call("overlay", "clearTrail");
    await expect.poll(() => ask("overlays")).toEqual(["0"]);
  });

  test("the hint shows its text in the middle, and moves away from the pointer", async () => {
    const { stage, mouse, ask } = await rig();
    const text = () => find(stage, (colour) => colour.every((channel) => channel > 220));
    await mouse.move([100, 100]);
    await stage.call("overlay", "showHint", "Next agent", "pending", 60_000);
    await expect.poll(async () => (await text()).width).toBeGreaterThan(60);
    const low = await text();
    expect(low.top).toBeGreaterThan(600);
    expect(Math.abs((low.left + low.right) / 2 - 640)).toBeLessThan(20);

    await mouse.move([640, low.top]);
    await stage.call("overlay", "showHint", "Next agent", "done", 60_000);
    await expect.poll(async () => (await text()).top).toBeLessThan(200);

    await stage.call("overlay", "hideHint");
    await expect.poll(() => ask("overlays")).toEqual(["0"]);
  });
});
