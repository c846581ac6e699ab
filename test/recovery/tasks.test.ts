import { expect, test } from "vitest";
import { startTeam } from "../support/team.js";

test("200 tasks with kills along the way each end once, and no prompt is sent twice", {
  timeout: 180_000,
}, async () => {
  const team = await startTeam();
  const { instance, prompts } = team;
  let { client, service } = team;
  const feeds = [team.events];
  const ids = ["a", "b", "c"];
  const started = [];
  // A dialog never ends, so the first kill of each kind hits a task however fast the others are.
  const promptOf = (n) => (n === 18 || n === 37 ? "dialog" : `job-${n}`);

  for (let batch = 0; batch < 10; batch++) {
    for (let n = batch * 20; n < batch * 20 + 20; n++) {
      const hops = [{ agent: ids[n % 3] }, { agent: ids[(n + 1) % 3] }];
      started.push((await client.request("task.start", { hops, prompt: promptOf(n) })).taskId);
    }
    // Wait for one of the first few, so that the kill falls in the middle of the rest.
    await client.request("task.wait", {
      task: started.at(-20 + (batch % 3)),
      card: started.at(-20 + (batch % 3)),
    });
    if (batch === 0) await team.stateWhere(({ agents }) => agents[0].state === "blocked");
    if (batch % 3 === 1) {
      if (batch === 1) await instance.cutPower(service);
      else service.child.kill("SIGKILL");
      await service.exited;
      const again = await instance.serve();
      ({ client, service } = again);
      feeds.push(again.events);
    } else {
      const { pid } = (await client.request("state.get", {})).agents[batch % 3];
      if (pid) process.kill(pid, "SIGKILL");
      await Promise.all(started.slice(-20).map((task) => client.request("task.wait", { task })));
    }
  }

  const { tasks } = await client.request("task.list", { limit: 1000 });
  expect(tasks.map(({ taskId }) => taskId).sort()).toEqual(started.toSorted());
  expect(new Set(tasks.map(({ status }) => status))).toEqual(
    new Set(["done", "failed", "interrupted"]),
  );
  const endings = feeds
    .flatMap(({ items }) => items)
    .filter(({ topic, payload }) => topic === "task.changed" && payload.status !== "running")
    .map(({ payload }) => payload);
  expect(new Set(endings.map(({ taskId }) => taskId)).size).toBe(endings.length);
  expect(tasks).toEqual(expect.arrayContaining(endings));
  expect(new Set(prompts()).size).toBe(prompts().length);
});
