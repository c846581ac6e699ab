import * as z from "zod";

const Paths = z.array(z.string().min(1)).max(100).default([]);

const Sandbox = z.strictObject({
  network: z.boolean().default(false).describe("Whether it can reach other machines."),
  writable: Paths.describe("Paths that it may change, besides its folder and its configuration."),
  readable: Paths.describe("Paths in your home folder that it may read."),
  image: z.string().min(1).optional().describe("Runs it in a container of this image."),
  engine: z.enum(["podman", "docker"]).optional().describe("Default: the first that is installed."),
  memory: z
    .string()
    .regex(/^[1-9]\d*[mg]$/i, 'expected a size such as "512m" or "4g"')
    .optional(),
  cpus: z.number().positive().max(1024).optional(),
});
export type Sandbox = z.infer<typeof Sandbox>;

/** On an agent or a tool. */
export const SandboxSetting = z
  .union([z.boolean(), Sandbox])
  .describe("Confines it to its folder. `true` is a sandbox with no network.");

export function sandboxOf(setting: z.infer<typeof SandboxSetting> | undefined): Sandbox | null {
  return setting === true ? Sandbox.parse({}) : setting || null;
}
