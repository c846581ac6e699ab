import { existsSync } from "node:fs";
import type { Sandbox } from "../config/sandbox.js";
import { findProgram, whyNotFound } from "../platform/find-program.js";
import { resolvePaths } from "../platform/paths.js";
import { refuse, toFailure } from "../protocol/errors.js";
import type { Address, Confinement, Program } from "./confinement.js";
import { hideSurroundings, vet, withoutWaysOut } from "./hidden.js";
import { revealInstallations } from "./installations.js";
import { Layout } from "./layout.js";
import { openProject } from "./project.js";
import { trailOf } from "./trail.js";

/** What a program needs besides its folder and what its sandbox's settings name. */
export interface Needs extends Omit<Confinement, keyof ReturnType<Layout["finish"]> | "network"> {
  /** The scripts that it is started with. */
  programs: string[];
  addTo(layout: Layout): void;
}

/**
 * Gives the program that runs a tool's command in a sandbox, with `program.cwd` as its folder.
 * `readable` is what else it needs, such as the folder of its manifest. Throws if the sandbox cannot start.
 */
export function confine(
  program: Program,
  sandbox: Sandbox,
  readable: string[] = [],
): Promise<Program> {
  return confineWith(program, sandbox, async () => ({
    ...{ variables: {}, lateVariables: [], reachable: [], hasTerminal: false, programs: [] },
    addTo(layout: Layout): void {
      for (const path of readable) layout.reveal(path);
    },
  }));
}

export async function confineWith(
  given: Program,
  sandbox: Sandbox,
  findNeeds: () => Promise<Needs>,
): Promise<Program> {
  try {
    if (process.platform !== "linux")
      refuse(
        'sandboxes need Linux. Run flickmux in WSL 2 or a virtual machine, or take "sandbox" out',
      );
    const { programs, addTo, reachable, ...needs } = await findNeeds();
    const argv = sandbox.image ? given.argv : await located(given);
    const program = { argv, cwd: trailOf(given.cwd).real, env: given.env };
    const layout = layoutFor(program, sandbox, addTo);
    if (!sandbox.image) revealInstallations(layout, [argv[0], ...programs], program.env.PATH);
    const listed = (sandbox.reach ?? []).map((one) => addressOf(`http://${one}`));
    const confinement: Confinement = {
      ...needs,
      ...layout.finish(),
      network: sandbox.network,
      reachable: [...reachable, ...listed],
    };
    const { enclose } = await (sandbox.image
      ? import("./container.js")
      : import("./bubblewrap.js"));
    return await enclose({ ...program, env: withoutWaysOut(given.env) }, confinement, sandbox);
  } catch (error) {
    return refuse(`its sandbox cannot start: ${toFailure(error).message}`);
  }
}

export function addressOf(url: string): Address {
  const { protocol, hostname, port } = new URL(url);
  const usual = protocol === "https:" ? 443 : 80;
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || usual) };
}

async function located(program: Program): Promise<Program["argv"]> {
  const [name, ...args] = program.argv;
  return [(await findProgram(name, program)) ?? refuse(whyNotFound(program.argv)), ...args];
}

function layoutFor(program: Program, sandbox: Sandbox, addTo: Needs["addTo"]): Layout {
  const { cwd, env } = program;
  const layout = new Layout();
  vet("its workspace", cwd, true, env);
  if (sandbox.image) layout.hideAll();
  hideSurroundings(layout, program);
  for (const access of ["readable", "writable"] as const)
    for (const path of sandbox[access]) {
      vet(`a "${access}" path`, path, access === "writable", env);
      if (!existsSync(path)) refuse(`${path} does not exist. Make it, or take it off "${access}"`);
      layout.grant(path, access);
    }
  openProject(layout, cwd);
  // They may be links into a workspace of dotfiles.
  const { agentsFile, gesturesFile, toolsDir } = resolvePaths();
  for (const file of [agentsFile, gesturesFile]) layout.guard(trailOf(file).real, "");
  layout.guard(trailOf(toolsDir).real);
  addTo(layout);
  // A resolver keeps this file in /run.
  layout.reveal("/etc/resolv.conf", { isInstallation: true });
  return layout;
}
