import * as z from "zod";
import { limits } from "../protocol/limits.js";
import { Allowance, MachineName } from "../protocol/remotes.js";

export const RemoteSettings = z.strictObject({
  destination: z
    .string()
    .regex(/^[^\s-]\S*$/, "expected what ssh takes: a host, user@host or ssh://user@host:port")
    .describe("As ssh takes it, such as a host of your ssh configuration."),
  sshArgs: z.array(z.string()).default([]).describe("More options for ssh."),
  command: z
    .string()
    .min(1)
    .optional()
    .describe("What runs flickmux in that machine's shell. Default: the one on its PATH."),
  allow: z.array(Allowance).default([]),
  as: MachineName.optional().describe("What it calls this machine. Default: the host's name."),
});
export type RemoteSettings = z.infer<typeof RemoteSettings>;

export const Remotes = z
  .record(MachineName, RemoteSettings)
  .refine((all) => Object.keys(all).length <= limits.remotes, `at most ${limits.remotes} machines`)
  .default({})
  .describe("Other machines, by name. `flickmux remote add` writes these.");
export type Remotes = z.infer<typeof Remotes>;
