import { expect, test, vi } from "vitest";
import { twoTeams } from "./relay-rig.js";

// Each test takes two services through many turns. The limit only bounds a failure.
vi.setConfig({ testTimeout: 180_000 });

/** Of each of `coder`'s turns. */
const [input, output] = [33_000, 500];

test("usage and budgets count each machine's turns once, and say which machine is missing", async () => {
  const { near, far, workspace, here, start, ending, network } = await twoTeams({ coder: true });
  const usage = (...words) => near.json(["usage", ...words]);
  const budget = { tokens: 2 * (input + output) };
  const task = await ending(await start("coder@box,coder,coder@box", "hello", { budget }));
  expect(task.message).toContain("used 67,000 tokens");
  expect(task).toMatchObject({ overBudget: true, turns: 2 });
  await here("task.continue", { task: task.taskId });
  expect((await ending(task)).status).toBe("done");
  const own = await far.json(["relay", "--via", "coder", "its own"]);

  const all = await usage("--all");
  expect(all).toMatchObject({ turns: 4, inputTokens: 4 * input, outputTokens: 4 * output });
  const turnsBy = (rows, key) => rows.map((row) => [row[key], row.usage.turns]);
  expect(turnsBy(all.byWorkspace, "workspace")).toEqual([
    [workspace, 3],
    [near.project, 1],
  ]);
  expect(turnsBy(all.byAgent, "agentId")).toEqual([
    ["coder@box", 3],
    ["coder", 1],
  ]);
  expect(turnsBy(all.byTask, "taskId")).toEqual([
    [task.taskId, 3],
    [own.taskId, 1],
  ]);
  expect(all.missing).toBeUndefined();
  expect((await here("usage.get", { workspace, all: true })).turns).toBe(4);
  expect((await here("usage.get", { task: own.taskId })).turns).toBe(1);
  expect((await here("usage.get", { turn: task.cards[0].id })).byWorkspace).toMatchObject([
    { workspace },
  ]);
  expect((await here("usage.get")).turns).toBe(1);
  expect((await usage("--task", task.taskId.slice(0, 8))).turns).toBe(3);
  expect((await usage("coder@box")).turns).toBe(3);

  const unmeasured = await ending(await start("mute@box,coder", "hello", { budget }));
  expect(unmeasured.message).toContain("no record of the tokens of 1 turn");

  network.freeze();
  expect(await here("usage.get", { task: task.taskId })).toMatchObject({
    turns: 1,
    missing: [{ machine: "box" }],
  });
  network.cut();
  const { stdout } = await near.cli(["usage", "--all"]);
  expect(stdout).toMatch(/^Total +1 /m);
  expect(stdout).toContain("The sums leave out box.");
});
