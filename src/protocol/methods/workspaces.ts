import * as z from "zod";
import { Attention } from "../attention.js";
import { variableText } from "../display.js";
import { RemoteStatuses } from "../remotes.js";
import { AgentStatus } from "../state.js";
import { caller, request } from "./request.js";

export const workspaceMethods = {
  "workspace.open": {
    summary:
      "Offers the environment that the workspace's agents and commands get, over the login one. It is kept in memory only.",
    request: request({
      environment: z
        .record(variableText, variableText)
        .nullish()
        .describe("It is never sent to another machine."),
      caller,
    }),
    response: z.object({
      accepted: z
        .boolean()
        .describe("False if an agent offers it, or agents are running with an earlier offer."),
    }),
  },
  "workspace.list": {
    summary: "The workspaces in use, with their agents, and the attention queue.",
    request: request({}),
    response: z.object({
      workspaces: z.array(
        z.object({ folder: z.string(), activeAgent: z.string(), agents: z.array(AgentStatus) }),
      ),
      current: z.string().describe("The one that a gesture acts on."),
      attention: Attention,
      remotes: RemoteStatuses.optional(),
    }),
  },
  "workspace.close": {
    summary:
      "Stops its agents and takes it off the list. Its instances, worktrees and history are kept.",
    request: request({
      force: z.boolean().nullish().describe("Also if agents are at work."),
      caller,
    }),
    response: z.object({ folder: z.string() }),
  },
};
