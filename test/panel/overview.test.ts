import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellCall } from "../agents/rig/clis.js";
import { openRig } from "../agents/rig/index.js";
import { scratchFolder } from "../support/instance.js";
import { isGone, openPage, openPanel, pointAt, shows, startPanel } from "./rig.js";

test("the overview follows every project, and a click goes to the agent that waits", async () => {
  const { page, view, client, terminal } = await openPanel();
  const root = scratchFolder();
  const [shop, blog] = ["shop", "blog"].map((name) => join(root, name, "api"));
  const queue = page.getByRole("region", { name: "Waiting for you" });
  const projects = page.getByRole("region", { name: "Projects" });
  const entry = (name) => queue.getByRole("article", { name });
  const order = () =>
    queue.getByRole("article").evaluateAll((all) => all.map((one) => one.ariaLabel));
  const ask = (workspace, agent, prompt) =>
    client.request("agent.ask", { workspace, agent, prompt });
  await view("Overview");
  await shows(queue, "No agent needs you");

  for (const folder of [shop, blog]) mkdirSync(folder, { recursive: true });
  await ask(shop, "one", "<b>ready");
  await ask(blog, "one", "error");
  await shows(projects, "9 agents in 3 projects");
  await shows(entry("one in shop/api"), "one: <b>ready");
  await shows(entry("one in blog/api"), "failed");

  // The head comes and a row goes, both above the row that is aimed at.
  const hasStayed = await pointAt(queue.getByRole("article").filter({ hasText: "ready" }));
  await ask(shop, "two", "dialog");
  await client.request("workspace.close", { workspace: blog });
  await isGone(entry("one in blog/api"));
  await shows(projects, "6 agents in 2 projects");
  await shows(entry("two in api"), "May I?");
  await hasStayed();
  await page.getByRole("heading", { name: "Projects" }).hover();
  await expect.poll(order).toEqual(["two in api", "one in api"]);

  const project = projects.getByRole("region", { name: "api" });
  await client.request("agent.new", { workspace: shop, definition: "one", name: "reviewer" });
  await shows(project.getByRole("button", { name: "reviewer" }), "idle");
  await shows(project.getByRole("button", { name: "two" }), "needs you");

  await entry("two in api").getByRole("button").click();
  await page.getByRole("heading", { name: "api" }).waitFor();
  await shows(terminal, "dialog");
  await view("Overview");
  await project.getByRole("button", { name: "one" }).click();
  await shows(terminal, "one: <b>ready");
  await view("Overview");
  await expect.poll(order).toEqual(["two in api"]);
});

test("Claude Code: a request is shown whole and answered, and never one that took its place", async () => {
  const { instance, client, script, stateWhere, events } = await openRig("claude");
  const { page, view, button } = await openPage((await startPanel(instance)).url);
  const queue = page.getByRole("region", { name: "Waiting for you" });
  async function asks(command) {
    const prompt = script([shellCall.claude(command)], ["Over."]);
    await client.request("turn.start", { agent: "claude", prompt });
    const isOpen = ({ agents }) => agents[0].request?.text.includes(command.slice(0, 7));
    const { request } = (await stateWhere(isOpen)).agents[0];
    await expect.poll(() => queue.locator("pre").allTextContents()).toEqual([request.text]);
    const isOver = ({ payload }) => payload.prompt === prompt && payload.endedAt;
    return { request, ended: () => events.next(isOver) };
  }
  await view("Overview");

  const first = await asks("touch a");
  await button("Approve").click({ trial: true });
  await button("Approve").hover();
  const denial = { agent: "claude", request: first.request.id, allow: false };
  await client.request("permission.answer", denial);
  const second = await asks("touch b");
  await shows(queue, "No longer waiting");
  // The pointer is where Approve was, and the new one has had time to settle.
  await expect.poll(() => button("Approve").isEnabled()).toBe(true);
  await page.mouse.down();
  await page.mouse.up();
  await button("Deny").click();
  await second.ended();

  const third = await asks(`touch c\n${"true\n".repeat(30)}touch '<b>好'`);
  await button("Approve").click();
  expect((await third.ended()).payload.status).toBe("done");
  const made = ["a", "b", "c", "<b>好"].filter((name) => existsSync(instance.file(name)));
  expect(made).toEqual(["c", "<b>好"]);
});
