import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { openRig } from "../rig/index.js";

const reply = 'def f():\n    return "好" & <b>\n\n- it\'s exact';

/** How each CLI's model calls one of flickmux's tools. */
const mcpCall = {
  claude: (name, input) => ({ tool: `mcp__flickmux__${name}`, input }),
  codex: (name, input) => ({ namespace: "mcp__flickmux", tool: name, input }),
  pi: (name, input) => ({ tool: `mcp__flickmux__${name}`, input }),
};

/** The user's own standing permission for the tools, without which each call opens a dialog. */
const allowing = {
  claude: ["--allowedTools", "mcp__flickmux"],
  codex: ["-c", 'mcp_servers.flickmux.default_tools_approval_mode="approve"'],
  pi: [],
};

async function delegate(caller, target, thinkMs) {
  const adjust = (entry) => ({ ...entry, args: [...entry.args, ...allowing[caller]] });
  const rig = await openRig(caller, { others: [target], adjust });
  await rig.turn();
  // The newest marker in a request decides, and the caller's requests hold both.
  const part = rig.script([reply.slice(0, 9), () => delay(thinkMs), reply.slice(9)]);
  const plan = rig.script([mcpCall[caller](`ask_${target}`, { prompt: part })], ["Passed on."]);
  expect(await rig.ask(plan)).toMatchObject({ status: "done", reply: "Passed on." });

  const { messages } = rig.model.requests.items.findLast(({ marker }) => marker === plan);
  expect(messages.findLast(({ role }) => role === "tool").text).toContain(reply);
  const { tasks } = await rig.client.request("task.list", {});
  const { task } = await rig.client.request("task.get", { task: tasks[0].taskId });
  expect(task.cards).toMatchObject([{ from: caller, to: target, status: "done", reply }]);
}

test.each([
  ["claude", "codex"],
  ["pi", "codex"],
  ["codex", "claude"],
])("%s asks %s over MCP and gets its exact reply", (caller, target) => delegate(caller, target, 0));

test.each(["claude", "codex"])(
  "%s starts another agent over MCP, and asks it in the same turn",
  async (kind) => {
    const adjust = (entry) => ({ ...entry, args: [...entry.args, ...allowing[kind]] });
    const rig = await openRig(kind, { adjust });
    await rig.turn();
    const call = mcpCall[kind];
    const [agent, prompt] = [`${kind}-2`, rig.script([reply])];
    // Codex reads the list of tools only at its start.
    const ask =
      kind === "codex" ? call("ask", { agent, prompt }) : call(`ask_${agent}`, { prompt });
    const plan = rig.script([call("new_agent", { agent: kind })], [ask], ["Passed on."]);
    expect(await rig.ask(plan)).toMatchObject({ status: "done", reply: "Passed on." });
    const { messages } = rig.model.requests.items.findLast(({ marker }) => marker === plan);
    expect(messages.findLast(({ role }) => role === "tool").text).toContain(reply);
  },
);

test("Pi gets Codex's reply after its default tool timeout of 60 s has passed", () =>
  delegate("pi", "codex", 65_000));
