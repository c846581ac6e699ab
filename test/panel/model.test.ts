import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modelAgent, script, scriptedServer } from "../chat/model-rig.js";
import { openPanel, shows } from "./rig.js";

test("a model agent's conversation shows as text, and its edit is approved by its diff", async () => {
  const server = await scriptedServer();
  const { page, send, terminal, view, button, instance } = await openPanel({
    agents: [modelAgent("local", server)],
  });
  instance.write("a.txt", "old\n");
  const edit = { tool: "edit", input: { path: "a.txt", old_text: "old", new_text: "<b>new" } };
  await send(script(server, ["I will edit it.", edit], ["It is edited."]));
  await shows(terminal, "I will edit it.");
  await shows(terminal, "+<b>new");

  await view("Overview");
  await shows(page.locator(".permission"), "-old\n    +<b>new");
  await button("Approve").click();
  await view("Terminal");
  await shows(terminal, "It is edited.");
  expect(readFileSync(instance.file("a.txt"), "utf8")).toBe("<b>new\n");
});
