import { expect, test } from "vitest";
import { newCard } from "../../src/tasks/chain.js";
import { openStore } from "../support/store.js";
import { isGone, openPanel, pointAt, shows } from "./rig.js";

/** A control that has just been scrolled under the pointer takes no click. */
async function scrollAndClick(control) {
  await control.hover();
  await control.click();
}

/** 120 tasks, each in a session of its own. */
function writeHistory(instance) {
  const { database, history, cards } = openStore(instance.file("history.db"));
  const workspace = instance.home;
  database.transaction(() => {
    for (let number = 1; number <= 120; number++) {
      const [id, prompt, reply] = [
        `old-${number}.`,
        `job ${number}: 登录 a race`,
        "a condition 错误",
      ];
      const ended = { status: "done", reply, evidence: "hook", createdAt: 1, endedAt: 2 };
      const rest = { origin: "delegated", handOff: null, message: null, steps: [], startedAt: 1 };
      history.makeCurrent({ id, workspace, agentId: "gone", nativeId: null, createdAt: 1 });
      history.saveTurn({ id, sessionId: id, prompt, ...ended, ...rest });
      const order = { workspace, from: "user", to: "gone", prompt };
      cards.save([{ ...newCard(order, { maxTurns: 5, taskId: id }, id), ...ended }]);
    }
  });
  database.close();
}

test("every task, session and hit can be reached, and the hits stay true", async () => {
  const { page, view, button, sidebar, client, instance } = await openPanel({
    prepare: writeHistory,
  });
  async function showAll(links, more) {
    for (const count of [50, 100]) {
      await expect.poll(() => links.count()).toBe(count);
      await scrollAndClick(button(more));
    }
    await expect.poll(() => links.count()).toBe(120);
    await isGone(button(more));
    await scrollAndClick(links.last());
    await shows(page.getByRole("article"), "job 1:");
  }
  await view("Trace");
  await showAll(
    page.getByRole("navigation", { name: "Tasks" }).getByRole("link"),
    "Show more tasks",
  );
  await button("Sidebar").click();
  const links = sidebar.getByRole("region", { name: "Sessions" }).getByRole("link");
  await showAll(links, "Show more sessions");

  const search = sidebar.getByRole("searchbox");
  await search.fill("错误 登录");
  await shows(links.first().locator("mark").first(), "登录");
  await search.fill("race condition");
  await showAll(links, "Show more hits");
  expect(await links.last().locator("mark").allInnerTexts()).toEqual(["race", "condition"]);

  // One hit comes and one goes, both above the one that is aimed at.
  const hasStayed = await pointAt(links.filter({ hasText: "job 118:" }));
  await client.request("agent.ask", { agent: "one", prompt: "a race condition" });
  await client.request("history.delete", { session: "old-120." });
  await links.filter({ hasText: "one: a race condition" }).waitFor();
  await isGone(links.filter({ hasText: "job 120:" }));
  await hasStayed();
  await search.hover();
  await shows(links.first(), "one: a race condition");

  const words = ["history", "search", "condition", "race"];
  expect((await instance.cli(words)).stderr).toContain("There are more");
  expect((await instance.json([...words, "--limit", "2000"])).hits).toHaveLength(120);
});
