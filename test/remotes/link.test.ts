import { expect, test } from "vitest";
import { joined } from "./rig.js";

test("a far agent is typed into and read, before and after a cut and a restart there", async () => {
  const { near, far, client, workspace, cut, mend, nextEvent, untilBox } = await joined();
  const screen = async () =>
    (await client.request("terminal.read", { workspace, agent: "far1", format: "text" })).data;
  await client.request("agent.switch", { workspace, agent: "far2" });
  await client.request("agent.switch", { workspace, agent: "far1" });
  expect((await nextEvent("agent.switched")).workspace).toBe(workspace);
  await expect.poll(screen).toContain("I am far1");

  await cut();
  await mend();
  expect((await near.cli(["send", "far1@box", "after the cut"])).stderr).toBe("");
  await expect.poll(screen).toContain("after the cut");

  const restarted = far.cli(["restart"]);
  await untilBox("connecting");
  expect((await restarted).code).toBe(0);
  await untilBox("connected");
  expect(await screen()).toContain("after the cut");
});
