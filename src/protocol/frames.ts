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
  seq: z.int().optional().describe("The number of the agent's last output that it holds."),
};

export const Alert = z.object({
  alert: z.enum(["bell", "notification", "clipboard"]),
  data: z.string().describe("The escape sequence, checked and fit for a real terminal."),
});
export type Alert = z.infer<typeof Alert>;

export const TerminalChunk = z.discriminatedUnion("kind", [
  z
    .object({ kind: z.literal("screen"), cols: z.int(), rows: z.int(), ...chunk })
    .describe("A whole screen, to be written to a terminal that was reset to this size."),
  z.object({ kind: z.literal("output"), ...chunk }),
]);
export type TerminalChunk = z.infer<typeof TerminalChunk>;

/** What else a stream brings, to a viewer that has asked for it. An alert's `data` takes credit. */
export const TerminalNews = z.discriminatedUnion("kind", [
  z
    .object({
      kind: z.literal("layout"),
      focus: z.string().describe("The agent that keys are for."),
      panes: z.array(z.string()).describe("The agents that the screens after it are of."),
    })
    .describe("With `panes`."),
  Alert.extend({ kind: z.literal("alert"), agentId: z.string() }).describe("With `alerts`."),
  z
    .object({
      kind: z.literal("bypass"),
      agentId: z.string(),
      socket: z.string(),
      ticket: z.string(),
      stamped: z.boolean().optional().describe("Keys go with their stamp, and may be sent again."),
    })
    .describe("With `bypass`, after keys."),
]);
export type TerminalNews = z.infer<typeof TerminalNews>;

/** What the service sends on `control`. `id` is nil when a request was too broken to have one. */
export type ServiceFrame =
  | { type: "response"; id: RequestId; payload: unknown }
  | { type: "error"; id: RequestId | null; payload: Failure }
  | { type: "stream"; id: RequestId; payload: TerminalChunk | TerminalNews }
  | { type: "ping" };
