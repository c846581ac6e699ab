import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openRig } from "../agents/rig/index.js";
import { scratchFolder, shellAgent } from "../support/instance.js";
import { hasFocus, holds, isGone, openPage, openPanel, shows, startPanel } from "./rig.js";

test("an agent is made with a name and a first prompt, renamed and closed", async () => {
  const { instance, service, page, prompt, terminal, tab, button, command, notice } =
    await openPanel();
  const dialog = page.getByRole("dialog");
  await button("New agent").click();
  await dialog.getByLabel("First prompt").fill("to begin with");
  await page.keyboard.press("Escape");
  await command("+");
  await holds(dialog.getByLabel("First prompt"), "to begin with");
  await dialog.getByRole("combobox", { name: "Agent" }).selectOption("two");
  await dialog.getByLabel("Name").fill("three");
  await button("Start").click();
  await shows(dialog.getByRole("alert"), "has that name already");
  await dialog.getByLabel("Name").fill("<b>helper");
  await button("Start").dblclick();
  await shows(terminal, "two: to begin with");
  await hasFocus(prompt);
  expect(await tab(/^<b>helper/).getAttribute("aria-current")).toBe("true");

  await command(",");
  service.child.kill("SIGKILL");
  await page.getByText("Disconnected").waitFor();
  await page.keyboard.type("reviewer\n");
  await shows(dialog.getByRole("alert"), "not connected");
  await instance.serve();
  await isGone(dialog.getByRole("alert"));
  await page.keyboard.press("Enter");
  await button("More for reviewer").click();
  await button("Close…").click();
  await page.keyboard.press("Enter");
  await isGone(dialog);
  await command("&");
  await button("Close").click();
  await shows(notice, "Closed reviewer");
  await isGone(tab("reviewer"));
  expect(await tab(/^(one|two|three|<b>)/).count()).toBe(3);
});

test("a fork of Claude Code begins with its conversation", async () => {
  const { instance, script, client } = await openRig("claude");
  const { page, button } = await openPage((await startPanel(instance)).url);
  await client.request("agent.ask", { agent: "claude", prompt: script(["said before the fork"]) });
  await button("More for Claude Code").click();
  await button("Fork its conversation…").click();
  await page.keyboard.type("twin\n");
  const twin = page.getByRole("region", { name: "Terminal of twin" });
  await twin.waitFor();
  const { agents } = await client.request("state.get", {});
  await client.request("agent.wait", { agent: agents.find(({ name }) => name === "twin").id });
  await shows(twin, "said before the fork");
});

test("a worktree runs only the set-up that was shown, and its work is never lost unasked", async () => {
  const repo = realpathSync(scratchFolder());
  const git = (...args) => execFileSync("git", args, { cwd: repo, stdio: "pipe" });
  const setUp = (command) =>
    writeFileSync(`${repo}/.flickmux.json`, JSON.stringify({ setUp: command }));
  git("init", "-b", "main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  writeFileSync(`${repo}/file`, "first\n");
  git("add", "file");
  git("commit", "-m", "First");
  const { page, url, button, command, notice, client } = await openPanel({
    agents: [shellAgent("one")],
  });
  await page.goto(`${url}&workspace=${repo}`);
  const dialog = page.getByRole("dialog");
  const problem = dialog.getByRole("alert");
  async function openForm() {
    await button("New agent").click();
    await dialog.getByLabel("git worktree").check();
  }
  async function start(id) {
    await button("Start").click();
    await button(`More for ${id.replace("-", " ")}`).waitFor();
    const { agents } = await client.request("state.get", { workspace: repo });
    return agents.find((agent) => agent.id === id).worktree.folder;
  }

  setUp("echo shown > file");
  await openForm();
  await shows(dialog, "echo shown > file");
  const skipped = await start("one-2");
  expect(readFileSync(`${skipped}/file`, "utf8")).toBe("first\n");

  await openForm();
  await dialog.getByLabel("Allow this command").check();
  setUp("echo swapped > file");
  await button("Start").click();
  await shows(problem, "not the set-up command");
  await shows(dialog, "echo swapped > file");
  expect(await dialog.getByLabel("Allow this command").isChecked()).toBe(false);
  expect((await client.request("setUp.get", { workspace: repo })).approved).toBe(false);
  await dialog.getByLabel("Allow this command").check();
  const folder = await start("one-3");

  await command("&");
  await button("Close").press("Enter");
  await expect.poll(() => problem.innerText()).toBe("one 3 has uncommitted changes (file).");
  await hasFocus(button("Cancel"));
  await button("Merge…").click();
  await button("Merge").click();
  await expect.poll(() => problem.innerText()).toMatch(/uncommitted changes: file\.$/);
  await dialog.getByLabel("Commit message").fill("Swap");
  await button("Merge").click();
  await shows(notice, "Merged 1 commit");
  expect(readFileSync(`${repo}/file`, "utf8")).toBe("swapped\n");
  await command("&");
  await button("Close").click();
  await shows(notice, "Closed one 3");
  expect(existsSync(folder)).toBe(false);

  writeFileSync(`${skipped}/file`, "otherwise\n");
  await button("More for one 2").click();
  await button("Merge its branch…").click();
  await page.keyboard.type("Otherwise\n");
  await shows(problem, "conflict with main: file");
  await button("Cancel").click();
  await command("&");
  await button("Close").dblclick();
  await shows(problem, "uncommitted changes");
  expect(existsSync(skipped)).toBe(true);
  await button("Discard and close").click();
  await shows(notice, "Closed one 2");
  expect(existsSync(skipped)).toBe(false);
});

test.each(["chromium", "firefox"])(
  "side by side in %s, each agent is live at its own size, and keys go to the marked one",
  async (browser) => {
    const { page, prompt, button, command, client, stateWhere } = await openPanel({
      browser,
      agents: ["one", "two", "three"].map((id) => shellAgent(id)),
    });
    const pane = (name) => page.getByRole("region", { name: `Terminal of ${name}` });
    const marked = () =>
      page
        .locator(".screen[aria-current=true]", { has: page.locator(".keys-here:visible") })
        .evaluateAll((all) => all.map((one) => one.ariaLabel));
    const read = (agent) => client.request("terminal.read", { agent });
    async function fillsItsPane(name) {
      const [screen, box] = await Promise.all(
        [".xterm-screen", ".terminal-box"].map((part) => pane(name).locator(part).boundingBox()),
      );
      const [right, below] = [box.width - screen.width, box.height - screen.height];
      return right >= 0 && right < 40 && below >= 0 && below < 20;
    }
    await hasFocus(prompt);
    await button("Side by side").click();
    await shows(pane("two"), "I am two");
    await command("|");
    await shows(pane("three"), "I am three");
    for (const name of ["one", "two", "three"])
      await expect.poll(() => fillsItsPane(name)).toBe(true);
    expect(await marked()).toEqual([]);

    await pane("two").click();
    await page.keyboard.type("to two");
    await expect.poll(marked).toEqual(["Terminal of two"]);
    expect(await prompt.getAttribute("placeholder")).toBe("Message two");
    await pane("one").click({ button: "right" });
    await page.keyboard.type("!");
    await command("n");
    await expect.poll(marked).toEqual(["Terminal of three"]);
    await page.keyboard.type("to three");
    await client.request("terminal.write", { agent: "one", data: "from outside" });
    const texts = { one: "from outside", two: "to two!", three: "to three" };
    for (const [name, text] of Object.entries(texts)) {
      await shows(pane(name), text);
      expect((await read(name)).data.trim()).toBe(`I am ${name}\n${text}`);
    }

    await page.setViewportSize({ width: 800, height: 600 });
    await isGone(pane("one"));
    await shows(pane("three"), "No room for 3");
    await page.setViewportSize({ width: 1366, height: 768 });
    await button("Hide three").click();
    await stateWhere(({ panes }) => `${panes}` === "one,two");
    await expect.poll(marked).toEqual(["Terminal of one"]);
    await command("x");
    await isGone(pane("one"));
    await expect.poll(() => fillsItsPane("two")).toBe(true);
    await shows(pane("two"), "to two!");
  },
);
