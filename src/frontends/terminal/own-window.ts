import { isOverSsh } from "../../platform/display.js";

/** The terminal's window as `focus.set` takes it: its id, null for none here, or else unknown. */
export function ownWindow(env: NodeJS.ProcessEnv): number | null | undefined {
  if (isOverSsh(env)) return null;
  // A multiplexer hands on the WINDOWID of whichever terminal started it.
  if (isInMultiplexer(env) || env.WAYLAND_DISPLAY) return undefined;
  return /^[1-9]\d{0,9}$/.test(env.WINDOWID ?? "") ? Number(env.WINDOWID) : undefined;
}

/** A multiplexer's pane may be anywhere in its window. */
export function fillsOwnWindow(env: NodeJS.ProcessEnv): boolean {
  return !isOverSsh(env) && !isInMultiplexer(env);
}

function isInMultiplexer(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.TMUX || env.STY || env.ZELLIJ);
}
