import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { withNode } from "../platform/node.js";
import { refuse } from "../protocol/errors.js";
import type { Enclose } from "./confinement.js";
import { engineFor } from "./container/engine.js";
import { type Launch, relaysFor } from "./container/relays.js";
import { runArguments } from "./container/run-arguments.js";
import { carried, variablesFor } from "./container/variables.js";

const launcher = fileURLToPath(new URL("./container/launch.js", import.meta.url));

/** Runs a program in a container of `sandbox.image`, with Podman or Docker. */
export const enclose: Enclose = async (program, confinement, sandbox) => {
  if (process.platform === "win32" || (confinement.hasTerminal && process.platform !== "linux")) {
    refuse(
      "Here a container runs in a virtual machine, which flickmux's sockets do not reach. Run flickmux itself on Linux, or in WSL.",
    );
  }
  const name = `flickmux-${randomUUID().slice(0, 13)}`;
  const launch: Launch = { name, folder: `/tmp/${name}`, relays: relaysFor(confinement) };
  const engine = await engineFor(sandbox, program.env);
  const variables = carried(variablesFor(program.env, confinement));
  const words = runArguments({ engine, launch, program, confinement, sandbox, variables });
  return {
    argv: [...withNode(launcher), JSON.stringify(launch), engine.program, ...words],
    cwd: program.cwd,
    env: { ...engine.env, ...variables },
  };
};
