import { expect, onTestFinished, test } from "vitest";
import { ModelServer } from "../agents/rig/model-server.js";
import { drive } from "../support/driver.js";
import { Instance } from "../support/instance.js";
import { echo, giveTools, notesServer, shellTool } from "./tool-rig.js";

test("a model agent calls manifests and a user's MCP server, which comes back after it dies", async () => {
  const model = await new ModelServer().start();
  onTestFinished(() => model.stop());
  const instance = new Instance();
  instance.write("agents.json", {
    notifications: false,
    agents: [{ id: "local", kind: "model", baseUrl: `${model.url}/v1`, model: "scripted" }],
    mcpServers: { notes: notesServer, missing: { command: "no-such-program" } },
  });
  giveTools(instance, { ...echo, readOnly: true });
  const { client, ask, status, screen, turnWhere } = await drive(instance, "local");
  const results = () =>
    model.requests.items
      .at(-1)
      .messages.filter(({ role }) => role === "tool")
      .map(({ text }) => text);
  const offered = () => model.requests.items.at(-1).body.tools.map((tool) => tool.function.name);
  const allow = async (tool) => {
    await expect.poll(async () => (await status()).request?.text ?? "").toContain(tool);
    const { id } = (await status()).request;
    await client.request("permission.answer", { agent: "local", request: id, allow: true });
  };

  const add = { tool: "notes__add", input: { a: 1, b: 2 } };
  model.when("first", [{ tool: "echo", input: { text: "a b" } }], [add], ["Done."]);
  expect(await ask("first")).toMatchObject({ status: "done", reply: "Done." });
  expect(results()).toEqual([expect.stringContaining('"words":["a b"]'), '{"sum":3}']);
  await expect.poll(screen).toContain("no-such-program");

  const die = offered().find((name) => name.startsWith("notes__die"));
  giveTools(instance, shellTool("later", "echo added since"));
  await expect.poll(() => ask("anything new?").then(offered)).toContain("later");
  model.when(
    "second",
    [{ tool: "later", input: {} }],
    [{ tool: die, input: {} }],
    [add],
    ["Done."],
  );
  await ask("second");
  await allow("later");
  await allow(die);
  await turnWhere(({ prompt, status }) => prompt === "second" && status === "done");
  expect(results().slice(-3)).toEqual([
    expect.stringContaining("added since"),
    expect.stringContaining("Out of luck."),
    '{"sum":3}',
  ]);
});
