import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shellAgent } from "../support/instance.js";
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

test("a dialog is pointed out, and a queued prompt can be withdrawn", async () => {
  const { page, terminal, send, button, tab } = await openPanel();
  await send("dialog");
  await shows(page.getByRole("alert"), "May I?");
  await shows(tab("one"), "needs you");
  await send("later");
  const queue = page.getByRole("list", { name: "Queued prompts" });
  await shows(queue, "later");
  await button("Withdraw").click();
  await isGone(queue);

  await button("Answer in the terminal").click();
  await page.keyboard.type("yes\n");
  await shows(terminal, "answered yes");
  await send("last");
  await shows(terminal, "one: last");
  expect(await terminal.innerText()).not.toContain("later");
});

test("an agent that exited says why, and restarts", async () => {
  const { page, terminal, send, button, stateWhere } = await openPanel();
  await send("exit");
  await shows(page.getByRole("alert"), "code 3");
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

test("the theme follows the system until one is chosen", async () => {
  const { page, button } = await openPanel();
  const inverted = async () => (await styleOf(page.locator(".terminal-box"), "filter")) !== "none";
  const background = () => styleOf(page.locator("body"), "backgroundColor");
  const looks = () => Promise.all([background(), inverted()]);
  await expect.poll(looks).toEqual(["rgb(23, 26, 32)", false]);
  await page.emulateMedia({ colorScheme: "light" });
  await expect.poll(looks).toEqual(["rgb(243, 244, 247)", true]);
  await button("Dark theme").click();
  await page.reload();
  await expect.poll(looks).toEqual(["rgb(23, 26, 32)", false]);
});
