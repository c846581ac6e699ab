import { expect, test } from "vitest";
import { echo, giveTools } from "../../chat/tool-rig.js";
import { openRig } from "../rig/index.js";

test("Claude Code calls a manifest's tool", async () => {
  const adjust = (entry) => ({
    ...entry,
    args: [...entry.args, "--allowedTools", "mcp__flickmux"],
  });
  const rig = await openRig("claude", { adjust });
  giveTools(rig.instance, echo);
  await rig.turn();
  const call = { tool: "mcp__flickmux__echo", input: { text: "a b; $HOME" } };
  expect(await rig.ask(rig.script([call], ["Done."]))).toMatchObject({ status: "done" });
  const { messages } = rig.model.requests.items.at(-1);
  expect(messages.findLast(({ role }) => role === "tool").text).toContain('"words":["a b; $HOME"]');
});
