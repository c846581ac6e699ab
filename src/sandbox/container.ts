import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { withNode } from "../platform/node.js";
import { refuse } from "../protocol/errors.js";
import type { Enclose } from "./confinement.js";
import { engineFor } from "./container/engine.js";
import { type Launch, relaysFor } from "./container/relays.js";
import { runArguments } from "./container/run-arguments.js";
import { carried, variablesFor } from "./container/variables.js";
import { findLauncher, guardOptions } from "./launcher.js";

const launcher = fileURLToPath(new URL("./container/launch.js", import.meta.url));

/** Runs a program in a container of `sandbox.image`, with Podman or Docker. */
export const enclose: Enclose = async (program, confinement, sandbox) => {
  const { mounts, guardedLinks } = confinement;
  if (guardedLinks.length > 0) {
    refuse(
      `${guardedLinks[0]} is a link, which a container cannot keep from being changed. Put what it leads to in its place, or take "image" out to use bubblewrap`,
    );
  }
  const name = `flickmux-${randomUUID().slice(0, 13)}`;
  const launch: Launch = {
    name,
    folder: `/tmp/${name}`,
    relays: relaysFor(confinement),
    guarded: mounts.filter(({ guard }) => guard).map(({ path }) => path),
    holder: [findLauncher(), "outside", ...mounts.flatMap(guardOptions), "--"],
  };
  const engine = await engineFor(sandbox, program.env);
  const variables = carried(variablesFor(program.env, confinement));
  const words = runArguments({ engine, launch, program, confinement, sandbox, variables });
  return {
    argv: [...withNode(launcher), JSON.stringify(launch), engine.program, ...words],
    cwd: program.cwd,
    env: { ...engine.env, ...variables },
  };
};
