import * as z from "zod";
import { machineName } from "./addresses.js";

export const MachineName = z
  .string()
  .regex(machineName, "use 2 to 32 letters, digits, - and _, with a letter first");

export const Allowance = z
  .enum(["ask", "keys", "actions"])
  .describe("What the other machine may do here: ask agents, type into them, or run actions.");
export type Allowance = z.infer<typeof Allowance>;

/** Another machine whose flickmux this one has joined. */
export const RemoteStatus = z.object({
  name: z.string(),
  destination: z.string(),
  state: z
    .enum(["connecting", "connected", "unreachable"])
    .describe("Requests wait while it is `connecting`, which lasts 5 s at most."),
  problem: z.string().nullable().describe("Why it is out of reach, and what to do."),
  version: z.string().nullable().describe("Of its flickmux."),
  allow: z.array(Allowance),
});
export type RemoteStatus = z.infer<typeof RemoteStatus>;

export const RemoteStatuses = z.array(RemoteStatus).describe("The other machines, if any.");

/** A machine that has joined this one. */
export const Joiner = z.object({ name: z.string(), connected: z.boolean() });
export type Joiner = z.infer<typeof Joiner>;
