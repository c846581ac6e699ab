import { join } from "node:path";
import * as z from "zod";
import { isStandIn } from "../platform/stand-in.js";
import { parseJsonc, readText } from "./jsonc.js";

export const projectFileName = ".flickmux.json";

const Pattern = z
  .string()
  .min(1)
  .refine(
    (path) => !/^([/~]|[A-Za-z]:)|\\|\0/.test(path) && !path.split("/").includes(".."),
    "give a path inside the project, from its root and with / between folders",
  );

/** It comes with a repository, so it is nobody's word until the user has approved it. */
export const ProjectFile = z.strictObject({
  $schema: z.string().optional(),
  copy: z
    .array(Pattern, 'write a list, as in [".env"]')
    .max(100)
    .default([])
    .describe("Ignored files and folders that each new worktree gets a copy of. * is a wildcard."),
  setUp: z
    .string('write one command line, as in "npm ci"')
    .regex(/\S/, "the command is empty")
    .max(2000)
    .regex(
      /^[^\p{C}\u00a0\u2028\u2029]*$/u,
      "a command is one line, with no hidden characters or no-break spaces",
    )
    .optional()
    .describe("A shell command to run in each new worktree, once the user has approved it."),
});
export type ProjectFile = z.infer<typeof ProjectFile>;

export function loadProjectFile(workspace: string): ProjectFile {
  const file = join(workspace, projectFileName);
  return parseJsonc(file, isStandIn(file) ? "" : (readText(file) ?? ""), ProjectFile);
}
