import { expect, test } from "vitest";
import { joined } from "./rig.js";

test("both ends notice a frozen link, and keys that it delivers late reach no one", async () => {
  const { far, client, workspace, network, untilBox, mend } = await joined();
  const there = (await far.observe(far.project)).client;
  const type = (data) => client.request("terminal.write", { workspace, agent: "far1", data });
  await client.request("agent.send", { agent: "far1@box", text: "first " });

  network.freeze();
  await expect(type("late ")).rejects.toMatchObject({ code: "unreachable" });
  await untilBox("connecting", "unreachable");
  await expect
    .poll(async () => (await there.request("remote.list", {})).joiners)
    .toEqual([{ name: "laptop", connected: false }]);

  await mend();
  await type("last");
  const screen = async () =>
    (await there.request("terminal.read", { agent: "far1", format: "text" })).data;
  await expect.poll(screen).toContain("last");
  expect(await screen()).not.toContain("late");
});
