import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { modelAgent, script, scriptedServer } from "../chat/model-rig.js";
import { joined } from "../remotes/rig.js";
import { statusAgent } from "../support/instance.js";
import { checkout } from "../support/repository.js";
import { holds, isGone, openPage, shows, startPanel } from "./rig.js";

test("a project of another machine is worked in, lost and found again", async () => {
  const server = await scriptedServer();
  const agents = [statusAgent("one")];
  const { near, far, client, workspace, cut, mend, untilBox } = await joined({
    near: { agents },
    far: { agents: [...agents, modelAgent("model", server)] },
  });
  const project = checkout(far, far.project);
  project.write({ "a.txt": "before\n" });
  const { url } = await startPanel(near, ["--no-open", "-w", "box:app"]);
  const { page, prompt, terminal, sidebar, notice, button, send, view } = await openPage(url);
  const [title, banner] = [page.getByRole("heading", { level: 1 }), page.getByRole("alert")];
  await shows(title, "box:app");

  // A turn there, its review, and from that the editor.
  await send("gate");
  await shows(terminal, "at the gate");
  project.write({ "a.txt": "after\n" });
  process.kill((await client.request("state.get", { workspace })).agents[0].pid, "SIGUSR2");
  await page.getByRole("link", { name: /^\d files? \+/ }).click();
  await shows(page.getByRole("region", { name: "Diff" }), "after");
  await page.getByRole("region", { name: "Diff" }).getByRole("link").first().click();
  const text = page.locator(".cm-content");
  await text.press("End");
  await page.keyboard.type(" all");
  await page.keyboard.press("Control+s");
  await expect.poll(() => project.read("a.txt")).toBe("after all\n");

  await view("Terminal");
  await button("Sidebar").click();
  await shows(sidebar, "gate");
  await prompt.fill("kept");
  await cut();
  await untilBox("unreachable");
  await shows(banner, "box is out of reach");
  await shows(sidebar.getByRole("link", { name: "box:app" }), "out of reach");
  await send("kept through the cut");
  await shows(notice, "Not sent: there is no link to box");
  await page.reload();
  await holds(prompt, "kept through the cut");
  await view("Overview");
  await shows(page.getByRole("region", { name: "box:app" }), "out of reach");

  // What happens there meanwhile shows once the link is back.
  await view("Usage");
  await shows(page.getByRole("region", { name: "Usage" }), "box is out of reach");
  await view("Files");
  project.write({ "meanwhile.txt": "" });
  await mend();
  await isGone(banner);
  await page.getByRole("treeitem", { name: "meanwhile.txt" }).waitFor();
  const there = await far.observe(far.project);
  await there.stateWhere(({ drafts }) => drafts.one === "kept through the cut");
  await view("Terminal");
  await holds(prompt, "kept through the cut");
  await prompt.press("Enter");
  await shows(terminal, "one: kept through the cut");

  mkdirSync(far.file("api"));
  await button("Open a folder").click();
  await page.keyboard.type("box:~/api\n");
  await shows(title, "box:api");
  await page.locator(".xterm-screen").click();
  await page.keyboard.type("typed\n");
  await shows(terminal, "one: typed");

  // A question in the first project is answered from this one.
  const call = { tool: "run", input: { command: "touch allowed" } };
  const asked = { workspace, agent: "model", prompt: script(server, [call], ["Done."]) };
  const outcome = client.request("agent.ask", { ...asked, waitOnDialog: true });
  await view("Overview");
  const entry = page.getByRole("article", { name: "model in box:app" });
  await entry.getByRole("button", { name: "Approve" }).click();
  expect([(await outcome).reply, project.read("allowed")]).toEqual(["Done.", ""]);
  await button("box:app").click();
  await shows(title, "box:app");
  await view("Usage");
  await shows(page.getByRole("region", { name: "Usage" }), "model-model");
  await view("Gestures");
  await shows(page.getByRole("main"), "swipe-right");
});
