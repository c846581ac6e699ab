import type { Confinement } from "../confinement.js";
import { isShown, mountsFor } from "./mounts.js";

/** They describe this machine, its shell or the engine, and the image has its own or none. */
const ofThisMachine =
  /^(?:PATH|SHELL|SHLVL|PWD|OLDPWD|HOSTNAME|_|NODE_OPTIONS|FLICKMUX_NODE|container|(?:LD|DOCKER|CONTAINERS?|SSH|DBUS|NVM|CONDA)_.*)$/;
const shellName = /^[A-Za-z_]\w*$/;

/** What a variable's name begins with on its way in. */
export const carrier = "FLICKMUX_IN_";

/** The variables that mean something in a container. One that names a path out of its sight does not. */
export function variablesFor(env: NodeJS.ProcessEnv, confinement: Confinement): NodeJS.ProcessEnv {
  const mounts = mountsFor(confinement, null);
  const { variables, statedVariables = [], hasTerminal } = confinement;
  const makesSense = (name: string, value = ""): boolean => {
    // The host sets it for its terminal.
    if (name === "TERM") return !hasTerminal;
    if (name === "HOME" || statedVariables.includes(name)) return true;
    // A key may begin with a slash too.
    const isPath = value.startsWith("/") && !/KEY|SECRET|TOKEN|PASSWORD|^FLICKMUX_/.test(name);
    return !ofThisMachine.test(name) && (!isPath || isShown(value, mounts));
  };
  const kept = Object.entries(env).filter(([name, value]) => makesSense(name, value));
  return { ...Object.fromEntries(kept), ...variables };
}

/**
 * The engine takes values from its client's environment, which keeps them off the command line.
 * Under their own names they would act on the client too, outside: HOME, say, or NODE_OPTIONS.
 */
export function carried(variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(variables)
      .filter(([name, value]) => shellName.test(name) && value !== undefined)
      .map(([name, value]) => [carrier + name, value]),
  );
}
