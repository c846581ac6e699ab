import { existsSync, readFileSync } from "node:fs";
import { Instance, shellAgent, statusAgent } from "./instance.js";

/** Three scripted agents that take delegated work and log each prompt, and a shell that does not. */
export async function startTeam({ more = [], ...settings } = {}, instance = new Instance()) {
  const log = instance.file("prompts.log");
  const member = (id) => ({ ...statusAgent(id), delegable: true, env: { PROMPT_LOG: log } });
  const agents = [...["a", "b", "c"].map(member), shellAgent("shell"), ...more];
  instance.write("agents.json", { agents, ...settings });
  const service = await instance.serve();
  return {
    ...service,
    instance,
    prompts: () => (existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : []),
    taskEnds: async () =>
      (
        await service.events.next(
          ({ topic, payload }) => topic === "task.changed" && payload.status !== "running",
        )
      ).payload,
  };
}
