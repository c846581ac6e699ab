import * as z from "zod";

export const AgentId = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,48}$/, "use up to 48 letters, digits, - and _")
  .refine((id) => id !== "auto" && id !== "user", "that id has a meaning of its own");

export const AgentName = z
  .string()
  .min(1)
  .max(80)
  .regex(/^\P{Cc}*$/u, "a name is one line, with no control characters");
