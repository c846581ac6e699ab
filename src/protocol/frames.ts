import * as z from "zod";
import type { Failure } from "./errors.js";

export const RequestId = z.union([z.string(), z.int()]);
export type RequestId = z.infer<typeof RequestId>;

export const RequestFrame = z.object({
  type: z.literal("request"),
  id: RequestId,
  method: z.string(),
  payload: z.unknown().optional(),
});

const chunk = {
  agentId: z.string(),
  offset: z.int().describe("UTF-8 bytes of `data` sent on this stream before this frame."),
  data: z.string(),
};

export const TerminalChunk = z.discriminatedUnion("kind", [
  z
    .object({ kind: z.literal("screen"), cols: z.int(), rows: z.int(), ...chunk })
    .describe("A whole screen, to be written to a terminal that was reset to this size."),
  z.object({ kind: z.literal("output"), ...chunk }),
]);
export type TerminalChunk = z.infer<typeof TerminalChunk>;

/** What the service sends on `control`. `id` is nil when a request was too broken to have one. */
export type ServiceFrame =
  | { type: "response"; id: RequestId; payload: unknown }
  | { type: "error"; id: RequestId | null; payload: Failure }
  | { type: "stream"; id: RequestId; payload: TerminalChunk }
  | { type: "ping" };
