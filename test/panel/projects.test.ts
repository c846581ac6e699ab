import { mkdirSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { Instance, scratchFolder, statusAgent } from "../support/instance.js";
import { hasFocus, holds, isGone, openPage, openPanel, shows, startPanel } from "./rig.js";

const title = (page) => page.getByRole("heading", { level: 1 });

test("a project is opened by ~, has its own drafts, and is closed for good", async () => {
  const home = realpathSync(scratchFolder());
  const workspace = `${home}/proj`;
  mkdirSync(workspace);
  const instance = new Instance({ agents: [statusAgent("one")], env: { HOME: home } });
  const { client } = await instance.serve();
  const { url } = await startPanel(instance);
  const { page, prompt, sidebar, notice, button, send, tab } = await openPage(url);
  await prompt.fill("at home");
  await button("Sidebar").click();
  await button("Open a folder").click();
  await page.keyboard.type("~/proj/missing\n");
  await shows(notice, "not the absolute path of a folder");
  await sidebar.getByRole("textbox", { name: "Folder" }).fill("~/proj");
  await page.keyboard.press("Enter");
  await shows(title(page), "proj");
  await holds(prompt, "");
  await page.goBack();
  await holds(prompt, "at home");
  await sidebar.getByRole("link", { name: "proj" }).click();
  await holds(prompt, "");
  await page.reload();
  await shows(title(page), "proj");

  await send("dialog");
  await shows(tab("one"), "needs you");
  await button("Sidebar").click();
  await button("Close proj").click();
  await button("Close").click();
  const warning = page.getByRole("dialog").getByRole("alert");
  await expect.poll(() => warning.innerText()).toBe("Still at work in proj: one.");
  await button("Interrupt and close").click();
  await shows(notice, "Closed proj");
  await holds(prompt, "at home");
  await send("still here");
  await shows(page.locator(".xterm-rows"), "one: still here");
  const { workspaces } = await client.request("workspace.list", {});
  expect(workspaces.map(({ folder }) => folder)).not.toContain(workspace);

  await prompt.fill("at home");
  await page.goto(`${url}&workspace=${workspace}/missing`);
  await page.getByRole("alert").getByRole("link").click();
  await holds(prompt, "at home");
});

test.each(["chromium", "firefox"])(
  "attention takes a page in %s to another project, and no key or draft goes along",
  async (browser) => {
    const { instance, service, page, prompt, terminal, notice, command, client, view } =
      await openPanel({ browser });
    const [here, there] = [instance.home, scratchFolder()].map((folder) => realpathSync(folder));
    const draftsIn = async (workspace) => (await client.request("state.get", { workspace })).drafts;
    const screenOf = async (workspace, agent) =>
      (await client.request("terminal.read", { workspace, agent })).data;
    const waiting = page.getByRole("button", { name: /waiting$/ });
    await prompt.fill("for here");
    await client.request("turn.start", { workspace: there, agent: "one", prompt: "dialog" });
    await client.request("agent.ask", { workspace: there, agent: "two", prompt: "news" });
    await shows(waiting, "2 waiting");

    await command("t");
    await page.keyboard.type("half a line");
    await command("a");
    await shows(title(page), basename(there));
    await shows(page.getByRole("alert"), "May I?");
    await hasFocus(prompt);
    await page.keyboard.type("for there");
    await expect.poll(() => draftsIn(there)).toEqual({ one: "for there" });
    expect(await draftsIn(here)).toEqual({ one: "for here" });
    await command("t");
    await page.keyboard.type("yes\n");
    await shows(terminal, "answered yes");
    expect((await screenOf(here, "one")).trim()).toBe("half a line");

    // As a gesture does, from whatever view.
    await view("Trace");
    await client.request("action.run", { workspace: null, action: "workspace.next" });
    await shows(terminal, "half a line");
    await holds(prompt, "for here");
    await shows(waiting, "1 waiting");
    await waiting.click();
    await shows(terminal, "two: news");
    await shows(waiting, "0 waiting");
    await command("u");
    await shows(notice, "Undone");
    await shows(terminal, "half a line");

    // Within the project on show too.
    await client.request("agent.ask", { workspace: here, agent: "two", prompt: "nearby" });
    await view("Overview");
    await client.request("action.run", { workspace: here, action: "agent.attention" });
    await shows(terminal, "two: nearby");

    await command(")");
    await shows(terminal, "answered yes");
    service.child.kill("SIGKILL");
    await shows(page.getByRole("alert"), "flickmux start");
    await page.keyboard.type(", meanwhile");
    const next = await instance.serve();
    await isGone(page.getByRole("alert"));
    const drafts = async () =>
      (await next.client.request("state.get", { workspace: there })).drafts;
    await expect.poll(drafts).toEqual({ one: "for there, meanwhile" });
  },
);
