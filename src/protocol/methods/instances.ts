import * as z from "zod";
import { AgentId, AgentName } from "../names.js";
import { AgentStatus } from "../state.js";
import { caller, empty, request } from "./request.js";

export const instanceMethods = {
  "agent.new": {
    summary: "Starts another instance of a definition. The active agent stays the same.",
    request: request({
      definition: z.string().describe("Its id in agents.json, or one of its instances."),
      id: AgentId.nullish().describe("Default: the definition's, with a number."),
      name: AgentName.nullish(),
      prompt: z.string().nullish().describe("Queued as by `turn.start`."),
      fork: z.string().nullish().describe("The agent whose conversation it begins with."),
      worktree: z.boolean().nullish().describe("In a git worktree and branch of its own."),
      skipSetUp: z.boolean().nullish().describe("Do not run the workspace's set-up command."),
      caller,
    }),
    response: AgentStatus.extend({
      cwd: z.string(),
      turnId: z.string().optional().describe("Of the prompt."),
    }),
  },
  "agent.close": {
    summary:
      "Ends an instance and removes it, with its worktree and branch. A definition's own instance only stops.",
    request: request({
      agent: z.string(),
      force: z.boolean().nullish().describe("Also if it has uncommitted or unmerged work."),
      caller,
    }),
    response: z.object({
      id: z.string(),
      removed: z.boolean(),
      message: z.string().describe("What was done, in words."),
    }),
  },
  "agent.rename": {
    summary: "Gives an agent a name, by which requests can also name it. Its id stays.",
    request: request({ agent: z.string(), name: AgentName, caller }),
    response: AgentStatus,
  },
  "agent.merge": {
    summary: "Merges an instance's branch into the workspace's. On a conflict, nothing changes.",
    request: request({
      agent: z.string(),
      commit: z.string().min(1).nullish().describe("First commit its changes, with this message."),
    }),
    response: z.object({ branch: z.string(), into: z.string(), commits: z.int() }),
  },
  "setUp.get": {
    summary: "The command that the workspace wants run in each new worktree.",
    request: request({}),
    response: z.object({ command: z.string().nullable(), approved: z.boolean() }),
  },
  "setUp.approve": {
    summary: "Records that the user has read this set-up command, and allows it in this workspace.",
    request: request({ command: z.string(), caller }),
    response: empty,
  },
};
