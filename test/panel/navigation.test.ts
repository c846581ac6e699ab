import { expect, test } from "vitest";
import { shellAgent } from "../support/instance.js";
import { hasFocus, holds, isGone, openPanel, pathOf, shows } from "./rig.js";

test("with no hook, a right-drag acts once, with a notice and undo", async () => {
  const { page, prompt, notice, draw, drag, button, gestures, stateWhere, client, command } =
    await openPanel();
  await hasFocus(prompt);
  await draw(pathOf("swipe-right"));
  await shows(notice, "swipe-right");
  await shows(notice, "→ two");
  await button("Undo").click();
  await shows(notice, "Undone");
  await stateWhere(({ activeAgent }) => activeAgent === "one");

  // None of these three is a gesture: one is cancelled, one is a click, one is drawn in a pause.
  await drag(pathOf("swipe-right"));
  await page.keyboard.press("Escape");
  await page.mouse.up({ button: "right" });
  await page.mouse.click(600, 300, { button: "right" });
  await shows(notice, "Shift+right-click");
  await command("z");
  await button("Resume").waitFor();
  await draw(pathOf("swipe-right"));
  await button("Resume").click();
  await isGone(button("Resume"));

  await draw(pathOf("swipe-left"));
  await shows(notice, "→ three");
  const drawn = () => gestures.items.map(({ payload }) => [payload.name, payload.source]);
  await expect.poll(drawn).toEqual([
    ["swipe-right", "submitted"],
    ["swipe-left", "submitted"],
  ]);

  // Undo would now reverse something else.
  await client.request("agent.switch", { agent: "two" });
  await isGone(button("Undo"));
});

test("a notice goes away by itself", async () => {
  const { page, prompt, notice, command } = await openPanel();
  await page.clock.install();
  await hasFocus(prompt);
  await command("u");
  await shows(notice, "nothing to undo");
  await page.clock.fastForward("20:00");
  await expect.poll(() => notice.innerText()).toBe("");
});

test("swipe-up submits only while the input has focus", async () => {
  const { prompt, terminal, notice, draw } = await openPanel();
  await prompt.fill("by gesture");
  await prompt.press("Tab");
  await draw(pathOf("swipe-up"));
  await shows(notice, "only in a front end");
  await holds(prompt, "by gesture");

  await prompt.focus();
  await draw(pathOf("swipe-up"));
  await shows(terminal, "one: by gesture");
  await holds(prompt, "");
});

test("a circle opens the menu, for mouse and keyboard", async () => {
  const { page, prompt, menu, draw, stateWhere } = await openPanel();
  await hasFocus(prompt);
  await draw(pathOf("circle"));
  await menu.getByRole("button", { name: "three" }).click();
  await stateWhere(({ activeAgent, panel }) => activeAgent === "three" && !panel.menu);

  await draw(pathOf("circle"));
  await hasFocus(menu.getByRole("button", { name: "three" }));
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await stateWhere(({ activeAgent, panel }) => activeAgent === "two" && !panel.menu);
  await hasFocus(prompt);

  await draw(pathOf("circle"));
  await menu.waitFor();
  await page.keyboard.press("Escape");
  await isGone(menu);
  await stateWhere(({ panel }) => !panel.menu);
  expect(await prompt.inputValue()).toBe("");
});

test("the keyboard alone reaches every view, and leaves the terminal", async () => {
  const { page, prompt, terminal, sidebar, notice, command, stateWhere } = await openPanel();
  await hasFocus(prompt);
  await command("3");
  await shows(terminal, "I am three");
  await command("t");
  await page.keyboard.type("typed");
  await shows(terminal, "typed");
  await command("e");
  await hasFocus(prompt);
  await command("n");
  await shows(notice, "→ one");
  await command("u");
  await shows(notice, "Undone");
  await stateWhere(({ activeAgent }) => activeAgent === "three");
  await command("l");
  await sidebar.waitFor();
  await command("v");
  await shows(page.getByRole("main"), "Nothing to trace yet");

  await command("g");
  const pad = page.getByRole("button", { name: "Drawing pad" });
  await pad.waitFor();
  while (!(await pad.evaluate((one) => one === document.activeElement))) {
    await page.keyboard.press("Tab");
  }
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(page.getByRole("region", { name: "Result" }), "Recognised as l-shape");
  await command("e");
  await hasFocus(prompt);
  await expect.poll(() => terminal.innerText()).toMatch(/^I am three\s+typed\s*$/);
});

test("an l-shape opens the sidebar: states, unseen replies, sessions and search", async () => {
  const { page, prompt, sidebar, draw, button, client } = await openPanel();
  await hasFocus(prompt);
  await draw(pathOf("l-shape"));
  const agent = (name) => sidebar.getByRole("button", { name });
  await shows(agent("one"), "idle");
  await shows(agent("two"), "stopped");
  await client.request("agent.ask", { agent: "two", prompt: "about the 数据库" });
  await client.request("agent.ask", { agent: "one", prompt: "about parsers" });
  await shows(agent("two"), "replied");
  await expect.poll(() => page.title()).toMatch(/^●/);
  await agent("two").click();
  await shows(agent("two"), "idle");

  const sessions = sidebar.getByRole("region", { name: "Sessions" });
  await expect.poll(() => sessions.getByRole("link").count()).toBe(2);
  await sessions.getByRole("searchbox").fill("nowhere");
  await shows(sessions, "Nothing in this workspace");
  await sessions.getByRole("searchbox").fill("数据");
  await sessions.locator("mark").first().click();
  await shows(page.getByRole("region", { name: "Session", exact: true }), "two: about the 数据库");

  await button("Delete").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await shows(sessions, "Nothing in this workspace");
});

test("after any click or a stray key, typing goes where it went before", async () => {
  const { page, prompt, terminal, tab, button, view, command } = await openPanel();
  await hasFocus(prompt);
  await tab("three").click();
  await shows(terminal, "I am three");
  await page.keyboard.type("a");
  for (const click of [
    () => button(/theme$/).click(),
    () => button("Sidebar").dblclick(),
    () => view("Terminal"),
    () => page.getByRole("heading", { level: 1 }).click(),
  ]) {
    await click();
    await page.keyboard.type(" a");
  }
  await tab("one").focus();
  await page.keyboard.type("!");
  await holds(prompt, "a a a a a!");
  expect(await button("Sidebar").getAttribute("aria-expanded")).toBe("true");

  await command("t");
  await tab("two").click();
  await page.getByRole("region", { name: "Terminal of two" }).waitFor();
  await isGone(terminal.getByText("I am three"));
  await page.keyboard.type("by keys\n");
  await shows(terminal, "two: by keys");
});

test("every tab of twenty shows at 800×600, and nothing is wider than a phone", async () => {
  const agents = Array.from({ length: 20 }, (_, number) => shellAgent(`agent-${number}`));
  const { page, terminal, menu } = await openPanel({
    agents,
    viewport: { width: 800, height: 600 },
  });
  await shows(terminal, "I am agent-0");
  const hidden = (selector) =>
    page.locator(selector).evaluateAll((all) =>
      all.flatMap((one) => {
        const { right, bottom } = one.getBoundingClientRect();
        return one.contains(document.elementFromPoint(right - 6, bottom - 6)) ? [] : one.outerHTML;
      }),
    );
  expect(await hidden("header :is(button, a)")).toEqual([]);

  // A press on a dialog's own edge, where its scroll bar is, is not one beside it.
  await page.keyboard.press("Control+]");
  const { x, y, width } = await menu.boundingBox();
  await page.mouse.click(Math.ceil(x + width) - 1, y + 100);
  expect(await menu.count()).toBe(1);
  await page.mouse.click(x + width + 20, y + 100);
  await isGone(menu);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await hidden("header > button, header a, .composer button")).toEqual([]);
});
