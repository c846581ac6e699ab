import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Instance, isRunning, shellAgent } from "./support/instance.js";

async function start(prepare) {
  const instance = new Instance();
  prepare?.(instance);
  const service = await instance.serve();
  const actionOf = async (gesture) => {
    await instance.cli(["draw", gesture]);
    return (await service.nextEvent("gesture.handled")).payload.action;
  };
  return { instance, actionOf, ...service };
}

test.each([
  ["in place", "gestures.json", false],
  ["by rename", "gestures.json", true],
  ["by rename behind a symlink", "dotfiles/mine.json", true],
])("gestures.json reloads when saved %s, time after time", async (_, file, byRename) => {
  const { instance, actionOf, nextEvent } = await start((instance) => {
    if (file === "gestures.json") return;
    mkdirSync(instance.file("dotfiles"));
    instance.write(file, {});
    symlinkSync(file, instance.file("gestures.json"));
  });
  for (const action of ["agent.next", "agent.previous", "agent.next"]) {
    instance.write(byRename ? `${file}~` : file, { bindings: { circle: action } });
    if (byRename) renameSync(instance.file(`${file}~`), instance.file(file));
    await nextEvent("gestures.changed");
    expect(await actionOf("circle")).toBe(action);
  }
});

test("a bad file is reported and leaves the last good one running", async () => {
  const { instance, client, stateWhere, nextEvent } = await start((instance) =>
    instance.write("gestures.json", { bindings: { "swipe-right": "agent.previous" } }),
  );
  instance.write("gestures.json", '{\n"bindings": { "swipe-rihgt": "agent.next" } }');
  const { configProblems } = await stateWhere((state) => state.configProblems.length);
  expect(configProblems[0]).toMatch(/gestures.json:2:\d+: .*did you mean "swipe-right"/);
  expect((await instance.cli(["status"])).stdout).toContain(configProblems[0]);
  const check = await instance.cli(["config", "check"]);
  expect(check).toMatchObject({ code: 1, stdout: expect.stringContaining(configProblems[0]) });

  const points = [0, 100, 200].map((x) => [x, 0, x]);
  await client.request("stroke.submit", { points });
  expect((await nextEvent("gesture.handled")).payload.action).toBe("agent.previous");

  rmSync(instance.file("gestures.json"));
  await stateWhere((state) => state.configProblems.length === 0);
  expect((await instance.cli(["config", "check"])).code).toBe(0);
});

test("agents.json reloads, and an agent that is running is never dropped", async () => {
  const { instance, client, stateWhere } = await start();
  const { pid } = await client.request("agent.switch", { agent: "two" });
  instance.write("agents.json", {
    agents: [shellAgent("new"), { ...shellAgent("one"), name: "一" }],
  });
  const state = await stateWhere(({ agents }) => agents[0].id === "new");
  expect(state.agents.map(({ name }) => name)).toEqual(["new", "一", "two"]);
  expect(state).toEqual(await client.request("state.get", {}));
  expect(isRunning(pid)).toBe(true);
});

test("the generated files match the schemas", () => {
  expect(() => execFileSync(process.execPath, ["scripts/generate.mjs", "--check"])).not.toThrow();
});
