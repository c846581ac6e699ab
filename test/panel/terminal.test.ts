import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shellAgent, statusAgent } from "../support/instance.js";
import { hasFocus, holds, isGone, openPanel, partsOf, shows } from "./rig.js";

const styleOf = (locator, name) =>
  locator.evaluate((element, name) => getComputedStyle(element)[name], name);

test("the terminal is live, takes keys, and changes colour with the agent", async () => {
  const { page, terminal, tab, client } = await openPanel({
    agents: [shellAgent("one"), shellAgent("two", "exec sh")],
  });
  const colour = () => styleOf(page.locator(".screen"), "borderTopColor");
  await shows(terminal, "I am one");
  expect(await colour()).toBe("rgb(135, 215, 255)");

  await tab("two").click();
  await shows(terminal, "I am two");
  expect(await terminal.innerText()).not.toContain("I am one");
  await expect.poll(colour).toBe("rgb(255, 175, 95)");
  await terminal.click({ force: true });
  await page.keyboard.type("echo $((6 * 7))好; seq 200000; echo the-$((1 + 1))nd\n");
  await shows(terminal, "the-2nd");

  const size = () => client.request("terminal.read", { agent: "two" });
  const before = await size();
  await page.setViewportSize({ width: 900, height: 600 });
  await expect.poll(async () => (await size()).cols).toBeLessThan(before.cols);
  await expect.poll(() => terminal.locator("> div").count()).toBe((await size()).rows);
});

test("only the service answers queries, and two pages do not fight over the size", async () => {
  const queries = String.raw`\033[?1004h\033[c\033[>c\033[5n\033[6n\033[?6n\033[4$p\033[?7$p\033P$qm\033\\\033]11;?\007\033]4;1;?\007`;
  const script = `read go; stty raw -echo; printf '${queries}asked'; exec cat > heard`;
  const { instance, page, url, terminal, command, client } = await openPanel({
    agents: [shellAgent("one", script)],
  });
  await shows(terminal, "I am one");
  await command("t");
  await page.keyboard.press("Enter");
  await shows(terminal, "asked");

  const other = partsOf(await page.context().newPage());
  await other.page.setViewportSize({ width: 800, height: 500 });
  await other.page.goto(url);
  await shows(other.terminal, "asked");
  const cols = async () => (await client.request("terminal.read", { agent: "one" })).cols;
  const narrow = await cols();

  await page.keyboard.type("#");
  const heard = () => readFileSync(instance.file("heard"), "utf8");
  await expect.poll(heard).toMatch(/#$/);
  // Each answer by its last byte: DA1, DA2, DSR, two cursor reports, two modes and DECRQSS.
  const answers = heard().split("\x1b").slice(1);
  expect(answers.map((answer) => answer.at(-1)).join("")).toBe("ccnRRyym#");
  await expect.poll(cols).toBeGreaterThan(narrow);
});

test("a prompt has several lines, Enter in an IME sends nothing, and history comes back", async () => {
  const { page, prompt, terminal, send, client, nextEvent, stateWhere } = await openPanel();
  await hasFocus(prompt);
  await page.keyboard.type("first");
  await page.keyboard.press("Shift+Enter");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", {
    text: "ni",
    selectionStart: 2,
    selectionEnd: 2,
  });
  await devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter" });
  await devtools.send("Input.insertText", { text: "你" });
  await holds(prompt, "first\n你");
  await stateWhere(({ drafts }) => drafts.one === "first\n你");
  expect((await client.request("history.list", {})).sessions).toEqual([]);

  await page.keyboard.press("Enter");
  expect((await nextEvent("turn.changed")).payload.prompt).toBe("first\n你");
  await holds(prompt, "");
  await send("second");
  await shows(terminal, "one: second");

  await page.reload();
  for (const [key, text] of [
    ["ArrowUp", "second"],
    ["ArrowUp", "first\n你"],
    ["ArrowDown", "second"],
    ["ArrowDown", ""],
  ]) {
    await prompt.press(key);
    await holds(prompt, text);
  }
  await page.keyboard.type("mine");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await page.keyboard.type("!");
  await stateWhere(({ drafts }) => drafts.one === "mine!");
});

test("each agent's draft survives switches and a reload, and fast typing loses nothing", async () => {
  const { page, prompt, tab, client, stateWhere } = await openPanel();
  const text = "the quick brown fox ".repeat(8);
  await prompt.pressSequentially(text);
  await tab("two").click();
  await holds(prompt, "");
  await prompt.fill("for two");
  await page.reload();
  await holds(prompt, "for two");
  await tab("one").click();
  await holds(prompt, text);

  await stateWhere(({ drafts }) => drafts.one === text && drafts.two === "for two");
  await client.request("draft.set", { agent: "one", text: "from elsewhere" });
  await holds(prompt, "from elsewhere");
});

test("a refused prompt stays in the box", async () => {
  const { prompt, notice, send } = await openPanel();
  await send("\x07");
  await shows(notice, "empty");
  await holds(prompt, "\x07");
});

test("a dialog is pointed out, and a click withdraws only the prompt that it was aimed at", async () => {
  const { page, terminal, send, button, tab, client } = await openPanel();
  await send("dialog");
  await shows(page.getByRole("alert"), "May I?");
  await shows(tab("one"), "needs you");
  for (const text of ["later 1", "later 2", "later 3", "later 4", "later 5"]) await send(text);
  const queue = page.getByRole("list", { name: "Queued prompts" });
  const queued = async () => (await client.request("turn.queue", { agent: "one" })).turns;
  const prompts = async () => (await queued()).map(({ prompt }) => prompt);
  const rows = () => queue.getByRole("listitem").count();
  const click = async (clickCount) => {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
  await expect.poll(rows).toBe(5);
  await page.clock.install();
  await button("Withdraw").last().hover();
  await click(1);
  await expect.poll(rows).toBe(4);
  await isGone(page.locator("[aria-disabled]"));
  await click(2);
  // Whoever goes on clicking means it, though the browser goes on counting.
  await page.clock.fastForward(700);
  await click(3);
  await expect.poll(rows).toBe(3);

  // The row under the pointer goes by itself, just before a slow click.
  await page.clock.pauseAt(Date.now() + 60_000);
  await client.request("turn.withdraw", { agent: "one", turnId: (await queued()).at(-1).id });
  await expect.poll(rows).toBe(2);
  await page.mouse.down();
  await page.clock.resume();
  await isGone(page.locator("[aria-disabled]"));
  await page.mouse.up();
  await send("later 6");
  await expect.poll(prompts).toEqual(["later 1", "later 2", "later 6"]);
  for (const left of [2, 1, 0]) {
    await button("Withdraw").last().click();
    await expect.poll(rows).toBe(left);
  }
  await isGone(queue);

  await button("Answer in the terminal").click();
  await page.keyboard.type("yes\n");
  await shows(terminal, "answered yes");
  await send("last");
  await shows(terminal, "one: last");
  expect(await terminal.innerText()).not.toContain("later");
});

test("a failure is marked as one, and an agent that exited shows its last words until it is restarted", async () => {
  const { page, terminal, send, button, tab, client, stateWhere } = await openPanel();
  await client.request("agent.ask", { agent: "two", prompt: "error" });
  await shows(tab("two"), "failed");

  await client.request("agent.ask", { agent: "one", prompt: "last words" });
  await send("exit");
  await shows(page.getByRole("alert"), "code 3");
  await tab("two").click();
  await shows(terminal, "two: error");
  await tab("one").click();
  await shows(page.getByRole("alert"), "code 3");
  await shows(terminal, "one: last words");
  const [card, screen] = await Promise.all(
    [page.getByRole("alert"), terminal].map((part) => part.boundingBox()),
  );
  expect(card.y + card.height).toBeLessThanOrEqual(screen.y);
  await button("Restart").click();
  await stateWhere(({ agents }) => agents[0].state === "idle");
  await isGone(page.getByRole("alert"));
  await send("again");
  await shows(terminal, "one: again");
});

test("it reconnects after a crash of the service, with what was typed meanwhile", async () => {
  const { instance, service, panelProcess, page, prompt, terminal, send } = await openPanel();
  await send("before");
  await shows(terminal, "one: before");
  service.child.kill("SIGKILL");
  await shows(page.getByRole("alert"), "flickmux start");
  await send("meanwhile");
  await holds(prompt, "meanwhile");

  const { stateWhere } = await instance.serve();
  await stateWhere(({ drafts }) => drafts.one === "meanwhile");
  await isGone(page.getByRole("alert"));
  await prompt.press("Enter");
  await shows(terminal, "one: meanwhile");

  panelProcess.child.kill();
  await shows(page.getByRole("alert"), "flickmux panel");
});

test("keys that are typed all through a restart arrive once each, in order", async () => {
  const { instance, page, terminal } = await openPanel({
    agents: [shellAgent("one", "stty -echo -icanon; exec cat >typed")],
  });
  await shows(terminal, "I am one");
  await page.locator(".terminal-box").click();
  let [typed, isOver] = ["", false];
  const restart = instance.cli(["restart"]).finally(() => (isOver = true));
  for (let n = 0; !isOver; n++) {
    await page.keyboard.type(`${n} `);
    typed += `${n} `;
  }
  expect((await restart).code).toBe(0);
  await expect.poll(() => readFileSync(instance.file("typed"), "utf8")).toBe(typed);
  await isGone(page.getByRole("alert"));
});

test("the theme follows the system until one is chosen, and turns every colour but an emoji's", async () => {
  // The last colour is cut in two, as a program's output may be anywhere.
  const colours = String.raw`\033[7mreversed\033[0m \033[38;5;231mnumbered \033[38:2::255:255:255mcolons \033[0m🟨\033[38;5;38;48;2;0;`;
  const { page, terminal, button, client } = await openPanel({
    agents: [shellAgent("one", `stty -echo; printf '${colours}'; read go; echo '0;0mexact'; cat`)],
  });
  const background = () => styleOf(page.locator("body"), "backgroundColor");
  const word = (text, name = "color") => styleOf(terminal.getByText(text), name);
  await expect.poll(background).toBe("rgb(23, 26, 32)");
  await expect.poll(() => word("colons")).toBe("rgb(255, 255, 255)");

  await page.emulateMedia({ colorScheme: "light" });
  await expect.poll(background).toBe("rgb(243, 244, 247)");
  await expect.poll(() => word("colons")).toBe("rgb(0, 0, 0)");
  expect(await word("numbered")).toBe("rgb(0, 0, 0)");
  // On nearly black, a grey needs this much for a contrast of 4.5.
  expect(Number(/\d+/.exec(await word("reversed")))).toBeGreaterThan(125);
  await client.request("terminal.write", { agent: "one", data: "\r" });
  await expect.poll(() => word("exact", "backgroundColor")).toBe("rgb(255, 255, 255)");
  const filters = await terminal.getByText("🟨").evaluate((emoji) => {
    const all = [];
    for (let at = emoji; at; at = at.parentElement) all.push(getComputedStyle(at).filter);
    return [...new Set(all)];
  });
  expect(filters).toEqual(["none"]);

  await button("Dark theme").click();
  await expect.poll(() => word("exact", "backgroundColor")).toBe("rgb(0, 0, 0)");
  await page.reload();
  await expect.poll(background).toBe("rgb(23, 26, 32)");
});

test("a resize keeps the line that is being read, however far back and however it wraps", async () => {
  const { page, terminal, prompt, client } = await openPanel({
    agents: [shellAgent("one", `read go; seq -f 'line %g ${"long ".repeat(22)}' 1500; exec cat`)],
  });
  await shows(terminal, "I am one");
  await terminal.click({ force: true });
  await page.keyboard.press("Enter");
  await shows(terminal, "line 1500");
  const top = async () => Number(/^line (\d+)/.exec(await terminal.innerText())?.[1]);
  while (!((await top()) < 900)) await page.keyboard.press("Shift+PageUp");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const reading = await top();

  const rows = () => terminal.locator("> div").count();
  for (const resize of [
    () => page.setViewportSize({ width: 700, height: 500 }),
    () => page.setViewportSize({ width: 1300, height: 700 }),
    () => prompt.fill("a\ntaller\ninput"),
  ]) {
    const before = await rows();
    await resize();
    await expect.poll(rows).not.toBe(before);
    await expect.poll(top).toBe(reading);
  }
  await client.request("terminal.write", { agent: "one", data: "more\r" });
  await terminal.click({ force: true });
  await page.keyboard.type("!");
  await expect.poll(() => terminal.innerText()).toMatch(/more\s+more\s+!/);
});

test("clicks, the wheel and Tab are not typing, and a line that is can be erased", async () => {
  const { page, prompt, terminal, send, tab, button, command } = await openPanel({
    agents: [
      shellAgent("mouse", String.raw`printf '\033[?1000h'; stty raw -echo; exec cat -v`),
      shellAgent("full", String.raw`printf '\033[?1049hfull screen\n'; exec cat`),
      statusAgent("plain"),
    ],
  });
  await shows(terminal, "I am mouse");
  await terminal.click({ force: true });
  await shows(terminal, "^[[M");
  await send("after a click");
  await shows(terminal, "after a click");

  await tab("full").click();
  await shows(terminal, "full screen");
  await terminal.hover({ force: true });
  await page.mouse.wheel(0, -300);
  for (let press = 0; press < 6; press++) await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Tab");
  await command("t");
  await page.keyboard.type("by hand");
  await expect.poll(() => terminal.innerText()).toMatch(/^\s*full screen\nby hand\s*$/);

  await tab("plain").click();
  await page.getByRole("region", { name: "Terminal of plain" }).waitFor();
  await page.keyboard.press("ArrowUp");
  await shows(terminal, "^[[A");
  await send("held up");
  await button("Erase that").click();
  await shows(terminal, "plain: held up");
  await hasFocus(prompt);
});

test("copying uses the browser's clipboard, also with Caps Lock, and a paste of any size is explained", async () => {
  const osc52 = String.raw`\033]52;c;${Buffer.from("from 代理").toString("base64")}\007`;
  const { instance, page, prompt, terminal, notice, command, client } = await openPanel({
    agents: [
      statusAgent("one"),
      shellAgent("two", `read go; stty raw -echo; printf '${osc52}'; exec cat >pasted`),
    ],
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await client.request("agent.ask", { agent: "one", prompt: "worth keeping" });
  await client.request("agent.ask", { agent: "one", prompt: "error" });
  await hasFocus(prompt);
  await command("Y");
  await expect.poll(clipboard).toBe("one: worth keeping");

  await terminal
    .getByText("error")
    .first()
    .dblclick({ force: true, position: { x: 9, y: 5 } });
  await page.keyboard.press("Control+C");
  await expect.poll(clipboard).toBe("error");
  await terminal
    .getByText("worth")
    .first()
    .dblclick({ force: true, position: { x: 9, y: 5 } });
  await page.keyboard.press("Control+Shift+C");
  await expect.poll(clipboard).toBe("worth");
  // Or the next Ctrl+C would copy, where it is meant to interrupt.
  await isGone(page.locator(".xterm-selection div"));

  await command("N");
  await shows(terminal, "I am two");
  await page.keyboard.press("Enter");
  await expect.poll(clipboard).toBe("from 代理");

  const paste = (unit, times) =>
    page.evaluate(
      ([unit, times]) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", unit.repeat(times));
        const options = { clipboardData, bubbles: true, cancelable: true };
        return document.activeElement.dispatchEvent(new ClipboardEvent("paste", options));
      },
      [unit, times],
    );
  // As JSON, it is too much for one frame.
  await paste('"""\\😀', 800_000);
  const pasted = () => readFileSync(instance.file("pasted"), "utf8");
  await expect.poll(() => pasted() === '"""\\😀'.repeat(800_000)).toBe(true);
  await paste("x", 9 * 2 ** 20);
  await shows(notice, "Not pasted. It is 9 MB, and a terminal takes 8 MB at once.");

  await prompt.fill("kept");
  expect(await paste("好", 2 ** 21)).toBe(false);
  await shows(notice, "Not pasted. It is 6 MB, and a prompt holds 1 MB.");
  await holds(prompt, "kept");
});
