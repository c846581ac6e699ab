import type { Sandbox } from "../config/sandbox.js";
import { refuse } from "../protocol/errors.js";
import type { Program } from "./confinement.js";

/**
 * Gives the program that runs a tool's command in a sandbox, with `program.cwd` as its folder.
 * `readable` is what else it needs, such as the folder of its manifest. Throws if the sandbox cannot start.
 */
export async function confine(
  _program: Program,
  _sandbox: Sandbox,
  _readable: string[] = [],
): Promise<Program> {
  return refuse("This build has no sandbox to run it in.");
}
