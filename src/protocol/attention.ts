import * as z from "zod";

/** A question of an agent's that flickmux can answer with yes or no. */
export const PermissionRequest = z.object({
  id: z.string().describe("Another request, even one with the same text, has another id."),
  text: z.string().describe("All that would be allowed, with nothing left out."),
});
export type PermissionRequest = z.infer<typeof PermissionRequest>;

/** An agent that needs the user. */
export const AttentionEntry = z.object({
  workspace: z.string(),
  agentId: z.string(),
  name: z.string(),
  reason: z.enum(["blocked", "failed", "replied"]),
  since: z.number(),
  text: z.string().describe("The start of what it asks or said, on one line."),
  request: PermissionRequest.optional(),
});
export type AttentionEntry = z.infer<typeof AttentionEntry>;

export const Attention = z
  .array(AttentionEntry)
  .describe("Of all workspaces: blocked agents, then failures, then replies, each oldest first.");
