import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { KEY } from "../../bench/desktop/index.js";
import { PATIENT, run } from "../mouse-hook/programs.js";
import { statusAgent } from "../support/instance.js";
import { launchChromium } from "./browser.js";
import { openOffice } from "./office.js";

const mixed = "Grüße, ÄÖÜ zy YZ @{[]}\\|~^`´ €\tПривет, Ёж! 中文 🙂 e\u0301\nend";
/** More different characters than a keyboard has spare keys. */
const many = String.fromCodePoint(...Array.from({ length: 70 }, (_, n) => 0x4e00 + 7 * n));

test.each(["us", "de", "ru", "ru,us", "us dvorak"])(
  "text arrives whole in xterm on the layout %s",
  async (layout) => {
    const bindings = { "swipe-right": { action: "text", text: mixed } };
    const office = await openOffice({ bindings }, { layout: layout.split(" ") });
    const editor = await office.openXterm("Editor", "left");
    const keymap = () => run(office.desktop, "xmodmap", ["-pke"]).match(/=$/gm).length;
    const spare = keymap();
    expect((await office.swipe("left")).outcome).toBe("done");
    await office.tap(KEY.capsLock);
    await office.swipe("left");
    await editor.gets(mixed.replace("\n", "\r").repeat(2));
    expect(keymap()).toBe(spare);
  },
);

test("a held modifier does not turn text into shortcuts", async () => {
  const office = await openOffice({
    bindings: { "ctrl+swipe-right": { action: "text", text: many } },
  });
  const editor = await office.openXterm("Editor", "left");
  await office.key(KEY.ctrl, true);
  await office.swipe("left");
  await editor.gets(many);
});

test("an application that gets to its keys late still reads the right characters", async () => {
  const office = await openOffice({ bindings: { "swipe-right": { action: "text", text: many } } });
  const editor = await office.openXterm("Editor", "left");
  editor.child.kill("SIGSTOP");
  await office.mouse.draw(office.path("left"));
  // The stall is what is being tested.
  await delay(1200).finally(() => editor.child.kill("SIGCONT"));
  await editor.gets(many);
});

test("text stops when its window loses the focus", async () => {
  const text = `\n${"more\n".repeat(800)}`;
  const office = await openOffice({ bindings: { "swipe-right": { action: "text", text } } });
  await office.openXterm("Editor", "left", "read line");
  expect(await office.swipe("left")).toMatchObject({
    outcome: "refused",
    message: expect.stringMatching(/lost the focus, so sending stopped after \d+ of 4001/),
  });
});

const error = "TypeError: «naïve» is {clipboard} $(not) 中文";
const PAGE = `<!doctype html><meta charset="utf-8"><title>Build log</title>
<textarea id="box" autofocus></textarea>
<pre style="position: fixed; inset: 100px 0 0; margin: 0; user-select: all">${error}</pre>
<script>
  box.onkeyup = () => fetch("/typed", { method: "POST", body: box.value });
  // A page that is busy gets to its keys late.
  box.oninput = () => { for (const end = Date.now() + 15; Date.now() < end; ); };
  document.onselectionchange = () => fetch("/selected", { method: "POST", body: getSelection() });
</script>`;

test("in a browser, text is typed, and one stroke sends the selected error to an agent", async () => {
  const office = await openOffice(
    {
      bindings: {
        "swipe-left": { action: "keys", keys: "End" },
        "swipe-right": { action: "text", text: `Grüße Привет 🙂 ${many}` },
        "swipe-up": { action: "prompt", agent: "coder", prompt: "In {title}: {selection}" },
      },
    },
    { layout: ["de"], agents: [statusAgent("coder")] },
  );
  const heard = {};
  const server = createServer(async (request, response) => {
    const body = await bodyOf(request);
    if (body.length >= (heard[request.url] ?? "").length) heard[request.url] = body;
    response.setHeader("content-type", "text/html").end(PAGE);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  launchChromium(office.desktop, `http://127.0.0.1:${server.address().port}/`);
  // Chromium drops the keys that come before a page's first paint.
  const hearsKeys = () => office.swipe("nowhere", "left").then(() => heard["/typed"]);
  await expect.poll(hearsKeys, { timeout: 60_000 }).toBe("");

  await office.swipe("nowhere");
  await expect.poll(() => heard["/typed"], PATIENT).toBe(`Grüße Привет 🙂 ${many}`);

  await office.mouse.click([300, 500], 1);
  await expect.poll(() => heard["/selected"], PATIENT).toContain(error);
  expect((await office.swipe("nowhere", "up")).outcome).toBe("done");
  const { payload } = await office.events.next(
    ({ topic, payload }) => topic === "turn.changed" && payload.status === "done",
  );
  expect(payload.reply).toBe(`coder: In Build log - Chromium: ${error}`);
}, 120_000);
