import { expect, onTestFinished, test } from "vitest";
import { ModelServer } from "../agents/rig/model-server.js";
import { giveTools, shellTool } from "../chat/tool-rig.js";
import { secret, setStage } from "./stage.js";

test("a manifest's command is held by its own sandbox, by its agent's, and by both", async () => {
  const model = await new ModelServer().start();
  onTestFinished(() => model.stop());
  // As root, bubblewrap does not start inside itself.
  const stage = setStage({ unprivileged: process.getuid() === 0 });
  const command = ["sh", "{manifestDir}/look.sh"];
  giveTools(
    stage.instance,
    shellTool("open", "", { command, readOnly: true }),
    shellTool("boxed", "", { command, readOnly: true, sandbox: true }),
    shellTool("unmade", "touch ran", { sandbox: { writable: ["missing"] } }),
  );
  stage.instance.write("tools/look.sh", `cat ${stage.home}/.ssh/id_test; echo x >> made; echo end`);
  const local = { id: "local", kind: "model", baseUrl: `${model.url}/v1`, model: "scripted" };
  await stage.start([{ ...local, sandbox: true }]);

  const run = (name) => stage.client.request("tool.run", { name });
  expect((await run("open")).stdout).toBe(`${secret}end\n`);
  expect((await run("boxed")).stdout).toBe("end\n");
  await expect(run("unmade")).rejects.toThrow("unmade was not run, as its sandbox cannot start");
  expect(stage.read("app/ran")).toBeNull();

  model.when("turn1x", [{ tool: "open", input: {} }], [{ tool: "boxed", input: {} }], ["Done."]);
  expect(await stage.ask("local", "turn1x")).toMatchObject({ status: "done" });
  const results = model.requests.items.at(-1).messages.filter(({ role }) => role === "tool");
  const confined = expect.stringContaining('"stdout":"end\\n"');
  expect(results.map(({ text }) => text)).toEqual([confined, confined]);
  expect(stage.read("app/made")).toBe("x\n".repeat(4));
});
