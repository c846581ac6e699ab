import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sendKeys } from "../../bindings/keyboard.js";
import { pasteInto } from "../../src/desktop/paste.js";
import { parseShortcuts } from "../../src/protocol/shortcuts.js";
import { PATIENT } from "../mouse-hook/programs.js";
import { Instance } from "../support/instance.js";
import { openPasteDesktop } from "../support/paste.js";
import { launchChromium } from "./browser.js";

// Like a chat, it sends what is in the box on Enter.
const PAGE = `<!doctype html><meta charset="utf-8"><title>Test chat</title>
<textarea id="box" autofocus></textarea>
<script>
  box.onkeyup = () => fetch("/ready");
  box.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    fetch("/sent", { method: "POST", body: box.value });
    box.value = "";
  };
  document.oncopy = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", "剪贴板");
    event.clipboardData.setData("text/html", "<b>剪贴板</b>");
  };
</script>`;
const WINDOW = { class: "chromium", title: "test chat" };
const PROMPT = `请检查 "引号"、'单引号' 和 “弯引号” 🙂\n\t$(echo no) \`x\` <b>&amp;</b> C:\\new`;

async function openChat(script = "") {
  const desktop = await openPasteDesktop();
  const sent: string[] = [];
  let ready = false;
  const server = createServer(async (request, response) => {
    ready ||= request.url === "/ready";
    if (request.url === "/sent") sent.push(await text(request));
    response.setHeader("content-type", "text/html").end(`${PAGE}<script>${script}</script>`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  launchChromium(desktop, `http://127.0.0.1:${server.address().port}/`);
  // Chromium drops the keys that come before a page's first paint.
  const hearsKeys = () => sendKeys(desktop.display, parseShortcuts("End"), null).then(() => ready);
  await expect.poll(hearsKeys, { timeout: 60_000, interval: 200 }).toBe(true);
  return { desktop, sent };
}

test("pastes arrive in order, up to 1 MiB, and every clipboard format is put back", async () => {
  const { desktop, sent } = await openChat();
  async function clipboard() {
    const targets = String(await desktop.read("TARGETS")).split("\n");
    const formats = {};
    for (const target of targets.filter((name) => /\/|STRING|TEXT/.test(name))) {
      formats[target] = await desktop.read(target);
    }
    return formats;
  }
  await sendKeys(desktop.display, parseShortcuts("ctrl+c"), null);
  await expect.poll(async () => String(await desktop.read()), PATIENT).toBe("剪贴板");
  const before = await clipboard();
  expect(String(before["text/html"])).toContain("<b>剪贴板</b>");
  const editor = await desktop.openWindow("Editor");

  const largest = `${"你好 word ".repeat(5)}ok.\n`.repeat(2 ** 14);
  expect(Buffer.byteLength(largest)).toBe(2 ** 20);
  const texts = [PROMPT, "second", largest];
  await Promise.all(texts.map((each) => pasteInto(desktop.display, WINDOW, each)));
  expect(desktop.focused()).toBe(editor.id);
  expect(await clipboard()).toEqual(before);
  await expect.poll(() => sent.length, { timeout: 90_000 }).toBe(3);
  expect(sent.slice(0, 2)).toEqual([PROMPT, "second"]);
  expect(sent[2] === largest).toBe(true);
  expect(editor.keys()).toEqual([]);
}, 180_000);

test("a page that stalls in the middle of a paste gets the text, and other programs do not", async () => {
  const { desktop, sent } = await openChat(`box.onpaste = (event) => {
    event.clipboardData.getData("text/plain");
    for (const end = Date.now() + 1000; Date.now() < end; );
  };`);
  await desktop.copy("private");
  const editor = await desktop.openWindow("Editor");
  const pasted = pasteInto(desktop.display, WINDOW, PROMPT);
  await expect.poll(desktop.focused, PATIENT).not.toBe(editor.id);
  await expect.poll(desktop.focused, PATIENT).toBe(editor.id);
  expect(await desktop.read().then(String, () => "")).not.toBe(PROMPT);
  await pasted;
  await expect.poll(() => sent, PATIENT).toEqual([PROMPT]);
}, 120_000);

test("a card for a desktop agent reaches its text box unchanged, and the clipboard stays", async () => {
  const { desktop, sent } = await openChat();
  await desktop.copy("mine");
  const editor = await desktop.openWindow("Editor");
  const instance = new Instance({ env: { DISPLAY: desktop.display } });
  const agents = [{ id: "chat", kind: "desktop", window: WINDOW }];
  instance.write("agents.json", { agents, mailbox: "mail" });
  await instance.serve();

  instance.write("mail/outboxes/script.json", { to: "chat", prompt: PROMPT });
  await expect.poll(() => sent, PATIENT).toEqual([expect.stringContaining(PROMPT)]);
  await expect.poll(desktop.focused, PATIENT).toBe(editor.id);
  await expect.poll(() => desktop.read().then(String), PATIENT).toBe("mine");
  expect(editor.keys()).toEqual([]);
}, 120_000);
