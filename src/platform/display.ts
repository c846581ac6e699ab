import type { Display } from "../protocol/methods.js";

/** The variables that say which desktop this process runs on. */
export function currentDisplay(): Display {
  const { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_SESSION_TYPE } = process.env;
  return { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_SESSION_TYPE };
}

/** Makes `env` point at this desktop and no other. */
export function applyDisplay(env: NodeJS.ProcessEnv, display: Display): void {
  for (const name of Object.keys(currentDisplay()) as (keyof Display)[]) {
    const value = display[name];
    if (value) env[name] = value;
    else delete env[name];
  }
}
