import { expect, test, vi } from "vitest";
import { twoTeams } from "./relay-rig.js";

// Each test takes two services through many turns. The limit only bounds a failure.
vi.setConfig({ testTimeout: 180_000 });

test("a hop goes on through a restart of either service, and after a stop here is only collected", async () => {
  const rig = await twoTeams();
  const { near, far, here, there, start, ending, gate, network, farPrompts, nearPrompts } = rig;
  const relay = near.spawnCli(["relay", "--via", "a@box,b,b@box", "gate restart"]);
  const open = await gate(far, "gate restart");
  expect((await near.cli(["restart"])).code).toBe(0);
  expect((await far.cli(["restart"])).code).toBe(0);
  await open();
  expect(await relay.exited).toBe(0);
  expect(relay.stdout.items).toEqual(["far b: near b: far a: gate restart"]);

  const stopped = await start("a@box,b", "gate stop");
  const held = await start("b@box", "hold");
  const openStopped = await gate(far, "gate stop");
  await expect.poll(farPrompts).toContain("far b hold");
  network.cut();
  await here("task.cancel", { task: held.taskId });
  await near.cli(["stop"]);
  await openStopped();
  network.mend();
  await near.start();
  expect(await ending(stopped)).toMatchObject({
    status: "interrupted",
    reply: "far a: gate stop",
    message: "not sent: the service ended first",
  });
  const statuses = async () => (await there("task.list")).tasks.map(({ status }) => status).sort();
  await expect.poll(statuses).toEqual(["cancelled", "done", "done", "done"]);
  expect(nearPrompts()).toHaveLength(1);
  const { stdout } = await near.cli(["tasks", "continue", stopped.taskId]);
  expect(stdout).toBe("near b: far a: gate stop");
  expect(farPrompts()).toHaveLength(4);
});
