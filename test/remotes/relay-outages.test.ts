import { expect, test, vi } from "vitest";
import { twoTeams } from "./relay-rig.js";

// Each test takes two services through many turns. The limit only bounds a failure.
vi.setConfig({ testTimeout: 180_000 });

const waiting = "waiting for the link to box";

test("a link that is cut in mid-turn brings the exact reply once, and a cancel when it returns", async () => {
  const rig = await twoTeams();
  const { near, far, here, there, start, ending, gate, cut, mend, farPrompts, nearPrompts } = rig;
  const relay = near.spawnCli(["relay", "--via", "a@box,b", "gate cut"]);
  const open = await gate(far, "gate cut");
  await cut();
  await relay.stderr.next((line) => line.endsWith(waiting));
  await open();
  await mend();
  expect(await relay.exited).toBe(0);
  expect(relay.stdout.items).toEqual(["near b: far a: gate cut"]);
  expect(nearPrompts()).toEqual(["near b far a: gate cut"]);

  const messageOf = async ({ taskId }) => (await here("task.get", { task: taskId })).task.message;
  const held = await start("b@box,b", "hold");
  await expect.poll(() => messageOf(held)).toContain("May I?");
  const cancelled = await start("a,a@box", "gate cancelled");
  const openCancelled = await gate(near, "gate cancelled");
  const later = await start("a,a@box", "later");
  await cut();
  await openCancelled();
  for (const task of [cancelled, later])
    await expect.poll(() => messageOf(task)).toBe(`not sent yet: ${waiting}`);
  for (const { taskId } of [held, cancelled])
    expect((await here("task.cancel", { task: taskId })).status).toBe("cancelled");
  await mend();
  expect((await ending(later)).reply).toBe("far a: near a: later");
  const statuses = async () => (await there("task.list")).tasks.map(({ status }) => status);
  await expect.poll(statuses).toEqual(["done", "cancelled", "done"]);
  expect(farPrompts()).toEqual(["far a gate cut", "far b hold", "far a near a: later"]);
});

test("a frozen link sends nothing twice, and a machine that stays away ends its cards truly", async () => {
  const { near, far, here, start, ending, gate, network, untilBox, mend, farPrompts } =
    await twoTeams();
  const running = await start("a@box,b", "gate frozen");
  const open = await gate(far, "gate frozen");
  network.freeze();
  // These two are written to a link that passes nothing, and arrive when it has been given up.
  const doubtful = await start("b@box", "in doubt");
  const timedOut = await start("writer@box", "late", { timeoutSeconds: 1 });
  await open();
  await untilBox("unreachable");
  await expect(start("a,a@box", "new")).rejects.toThrow("box is out of reach");
  expect((await ending(timedOut)).message).toBe(
    "box was out of reach until its time ran out. It may have arrived there",
  );
  const again = await here("task.continue", { task: timedOut.taskId });
  expect(again.status).toBe("running");
  await here("task.cancel", { task: timedOut.taskId });
  await mend();
  expect((await ending(running)).reply).toBe("near b: far a: gate frozen");
  expect((await ending(doubtful)).reply).toBe("far b: in doubt");
  expect(farPrompts()).toEqual(["far a gate frozen", "far b in doubt"]);

  const orphan = await start("b@box,a", "hold");
  await expect
    .poll(async () => (await here("task.get", { task: orphan.taskId })).task.message)
    .toContain("May I?");
  near.configure({ remotes: {} });
  await here("config.reload");
  expect(await ending(orphan)).toMatchObject({
    status: "failed",
    message: "box has been removed. It was sent, and its reply goes to the history there",
  });
});
