import * as z from "zod";
import { ListedTool, ReadyTool, ToolArguments, ToolResult } from "../tools.js";
import { caller, empty, request } from "./request.js";

const name = z.string().max(200);

/** With a worktree as `workspace`, each is about that worktree's manifests. */
export const toolMethods = {
  "tool.list": {
    summary: "The user's and the repository's tools. An agent gets only those that are ready.",
    request: request({
      servers: z.boolean().nullish().describe("Also start the user's MCP servers, and ask them."),
      caller,
    }),
    response: z.object({
      tools: z.array(ListedTool),
      problems: z.array(z.string()).describe("One for each broken manifest or server."),
    }),
  },
  "tool.run": {
    summary: "Runs a tool, and answers at its end. It is not for agents.",
    request: request({ name, arguments: ToolArguments.nullish(), caller }),
    response: ToolResult,
  },
  "tool.approve": {
    summary: "Lets a repository's tool run as it is now. Only the user can.",
    request: request({
      name,
      digest: z.string().describe("That of the `review` that the user has read."),
      caller,
    }),
    response: empty,
  },
  "tool.revoke": {
    summary: "Takes back every approval of a repository's tool.",
    request: request({ name }),
    response: z.object({ revoked: z.boolean().describe("False if there was none.") }),
  },
  "tool.offer": {
    summary: "The manifests that are ready, for a caller that runs them itself.",
    request: request({
      version: z.string().nullish().describe("Wait until they have another version, or an hour."),
    }),
    response: z.object({ tools: z.array(ReadyTool), version: z.string() }),
  },
  "tool.get": {
    summary: "One of those, checked now. Ask before each run.",
    request: request({ name }),
    response: ReadyTool,
  },
};
