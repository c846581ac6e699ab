import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sendKeys } from "../../bindings/keyboard.js";
import { pasteInto } from "../../src/desktop/paste.js";
import { parseShortcuts } from "../../src/protocol/shortcuts.js";
import { launch, PATIENT } from "../mouse-hook/programs.js";
import { openPasteDesktop } from "../support/paste.js";

// Pastes that succeed need an application with a text box: see test/desktop/paste.test.ts.

const CTRL_V = ["Control_L", "v"];

async function open() {
  const desktop = await openPasteDesktop();
  const chat = await desktop.openWindow("Chat one");
  const editor = await desktop.openWindow("Editor");
  const paste = (title = "chat", text = "the card") => pasteInto(desktop.display, { title }, text);
  /** Resolves after Ctrl+V, with the message that the paste will end with. */
  async function beginPaste(text?: string) {
    const outcome = paste("chat", text).then(() => "sent", String);
    await expect.poll(chat.keys, PATIENT).toEqual(CTRL_V);
    return { outcome };
  }
  /** A last key shows that the focused window has printed all earlier ones. */
  async function expectOnlyKeysIn(window) {
    await sendKeys(desktop.display, parseShortcuts("z"), window.id);
    await expect.poll(window.keys, PATIENT).toEqual(["z"]);
  }
  return { desktop, chat, editor, paste, beginPaste, expectOnlyKeysIn };
}

function servingThreads() {
  return readdirSync("/proc/self/task")
    .map((task) => readFileSync(`/proc/self/task/${task}/status`, "utf8"))
    .filter((status) => status.includes("flickmux-clip"));
}

describe.runIf(process.platform === "linux")("pasteInto", () => {
  test("types nothing without exactly one window, or with a text past the limit", async () => {
    const { desktop, chat, editor, paste, expectOnlyKeysIn } = await open();
    const second = await desktop.openWindow("Chat two");
    await expect(paste("mail")).rejects.toThrow('No window has "mail" in the title');
    await expect(paste("chat")).rejects.toThrow('2 windows have "chat" in the title');
    await expect(pasteInto(desktop.display, { class: "Mail", title: "one" }, "a")).rejects.toThrow(
      'No window has the class "Mail" and "one" in the title',
    );
    await expect(pasteInto(desktop.display, {}, "a")).rejects.toThrow("a class or a title");
    await expect(paste("one", "中".repeat(2 ** 19))).rejects.toThrow("At most 1 MiB");
    await expectOnlyKeysIn(second);
    expect([chat.keys(), editor.keys()]).toEqual([[], []]);
  });

  test("types nothing into a screen locker", async () => {
    const { desktop, chat, paste } = await open();
    // i3lock closes this descriptor once the screen is locked.
    const locker = launch(desktop, "i3lock", ["--nofork"], { XSS_SLEEP_LOCK_FD: "1" });
    await once(locker.child.stdout.resume(), "end");
    await expect(paste()).rejects.toThrow(/screen locker.*no keys were sent/);
    expect(chat.keys()).toEqual([]);
  });

  test("types nothing if the clipboard is too large to put back", async () => {
    const { desktop, editor, paste, expectOnlyKeysIn } = await open();
    await desktop.copy(Buffer.alloc(2 ** 24 + 1), "image/bmp");
    await expect(paste()).rejects.toThrow("more than the 16 MiB");
    expect((await desktop.read("image/bmp")).length).toBe(2 ** 24 + 1);
    await expectOnlyKeysIn(editor);
  });

  test("does not take another program's read for the window's, and gives everything back", async () => {
    const { desktop, chat, editor, beginPaste, expectOnlyKeysIn } = await open();
    const image = randomBytes(3_000_000);
    await desktop.copy(image, "image/png");
    const text = "“你好”".repeat(80_000);
    const { outcome } = await beginPaste(text);
    expect(String(await desktop.read()) === text).toBe(true);
    expect(await outcome).toContain("did not take the text");
    await expectOnlyKeysIn(editor);
    expect(chat.keys()).toEqual(CTRL_V);
    expect(String(await desktop.read("TARGETS"))).toBe("TARGETS\nTIMESTAMP\nimage/png\n");
    expect((await desktop.read("image/png")).equals(image)).toBe(true);

    expect(servingThreads()).toHaveLength(1);
    await desktop.copy("newer");
    await expect.poll(servingThreads, PATIENT).toEqual([]);
  });

  test("stops when the focus moves, leaves it there, and restores an empty clipboard", async () => {
    const { desktop, chat, beginPaste, expectOnlyKeysIn } = await open();
    const { outcome } = await beginPaste();
    const popup = await desktop.openWindow("Popup");
    expect(await outcome).toContain("lost the focus, so Enter was not pressed");
    await expectOnlyKeysIn(popup);
    expect(chat.keys()).toEqual(CTRL_V);
    await expect(desktop.read("TARGETS")).rejects.toThrow("not available");
  });

  test("leaves no program waiting that reads the clipboard as it changes hands", async () => {
    const { desktop, beginPaste } = await open();
    await desktop.copy("older");
    const { outcome } = await beginPaste("中".repeat(300_000));
    const readUntilRestored = async () => {
      while (String(await desktop.read().catch(() => "")) !== "older");
    };
    await Promise.all([readUntilRestored(), readUntilRestored()]);
    expect(await outcome).toContain("did not take the text");
  });

  test("keeps what the user copies meanwhile", async () => {
    const { desktop, beginPaste } = await open();
    await desktop.copy("older");
    const { outcome } = await beginPaste();
    await desktop.copy("newer");
    expect(await outcome).toContain("took the clipboard, so Enter was not pressed");
    expect(String(await desktop.read())).toBe("newer");
  });
});
