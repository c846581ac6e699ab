import { displayVariables } from "../protocol/display-variables.js";
import { usualName } from "./programs.js";

/** Enough to find programs and reach the desktop. */
const alwaysPassed = [
  "PATH",
  "HOME",
  "USER",
  "LANG",
  ...displayVariables,
  "FLICKMUX_HOME",
  // For Windows. Node itself adds SYSTEMROOT, TEMP, USERPROFILE and a few more.
  "PATHEXT",
  "COMSPEC",
  "APPDATA",
  "LOCALAPPDATA",
];

/** What a user's command gets of `env`. Keys and tokens stay out unless they are named. */
export function passedVariables(env: NodeJS.ProcessEnv, named: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(
    [...alwaysPassed, ...named].map((name) => [name, env[usualName(name)]]),
  );
}
