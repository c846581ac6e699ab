import { resolve } from "node:path";
import * as z from "zod";
import { expandHome } from "./home.js";

const Paths = z
  .array(
    z
      .string()
      .min(1)
      .regex(/^[^\0]*$/, "a path cannot hold a null character")
      .refine((path) => !/^\$/.test(path), "variables are not expanded; ~ is your home folder"),
    'write a list, as in ["~/.cargo"]',
  )
  .max(100)
  .default([]);

const HostAndPort = z
  .string()
  .refine(
    (address) => /^[^\s/@?#]+:0*[1-9]\d*$/.test(address) && URL.canParse(`http://${address}`),
    'expected a host and a port, as in "127.0.0.1:11434" or "api.example.com:443"',
  );

const Sandbox = z
  .strictObject({
    network: z.boolean().default(false).describe("Whether it shares this machine's network."),
    reach: z
      .array(HostAndPort, 'write a list, as in ["api.example.com:443"]')
      .max(100)
      .optional()
      .describe("With no network: hosts and ports that it may connect to all the same."),
    writable: Paths.describe("Paths that it may change, besides its folder and its configuration."),
    readable: Paths.describe("Hidden paths, such as in your home folder, that it may read."),
    image: z.string().min(1).optional().describe("Runs it in a container of this image."),
    engine: z
      .enum(["podman", "docker"])
      .optional()
      .describe("Default: the first that is installed."),
    memory: z
      .string('expected a size such as "512m" or "4g"')
      .regex(/^[1-9]\d*[mg]$/i, 'expected a size such as "512m" or "4g"')
      .optional()
      .describe("A container's limit."),
    cpus: z.number().positive().max(1024).optional().describe("A container's limit."),
  })
  .superRefine((sandbox, context) => {
    const report = (field: string, message: string): void =>
      context.addIssue({ code: "custom", path: [field], message });
    for (const field of ["engine", "memory", "cpus"] as const)
      if (sandbox[field] && !sandbox.image) report(field, 'only a container has this: add "image"');
    // A container has a loopback of its own either way.
    if (sandbox.network && sandbox.reach && !sandbox.image)
      report("reach", 'with "network": true it reaches everything; take one of them out');
  });
/** Its paths are absolute. */
export type Sandbox = z.infer<typeof Sandbox>;

/** On an agent or a tool. */
export const SandboxSetting = z
  .union([z.boolean(), Sandbox], 'expected true, false or settings such as { "network": true }')
  .describe("Confines it to its folder. `true` is a sandbox with no network.");

/** Relative paths are from `folder`, which is that of the file with the setting. */
export function sandboxOf(
  setting: z.infer<typeof SandboxSetting> | undefined,
  folder: string = process.cwd(),
): Sandbox | null {
  if (!setting) return null;
  const sandbox = setting === true ? Sandbox.parse({}) : setting;
  const absolute = (paths: string[]): string[] =>
    paths.map((path) => resolve(folder, expandHome(path)));
  return { ...sandbox, writable: absolute(sandbox.writable), readable: absolute(sandbox.readable) };
}
