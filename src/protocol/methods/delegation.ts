import * as z from "zod";
import { AgentStatus } from "../state.js";
import { request } from "./request.js";

export const delegationMethods = {
  "delegation.list": {
    summary: "The agents that take delegated work.",
    request: request({}),
    response: z.object({
      workspace: z.string(),
      agents: z.array(
        AgentStatus.pick({ id: true, name: true, kind: true, state: true, worktree: true }),
      ),
      version: z.string().describe("It stands for their ids and names."),
    }),
  },
  "delegation.watch": {
    summary: "Answers when that list has another version, or after an hour. It opens no workspace.",
    request: request({ version: z.string() }),
    response: z.object({ changed: z.boolean() }),
  },
};
