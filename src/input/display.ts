import { once } from "node:events";
import { connect } from "node:net";
import { checkDisplay } from "../../bindings/mouse-hook.js";

/** This build can ask X11 about windows, draw on it and type into it. */
export const hasXcb: boolean = checkDisplay !== undefined;

export function displayName(): string {
  const display = process.env.DISPLAY;
  if (!display) {
    throw new Error("There is no display: DISPLAY is not set. Start flickmux from your desktop.");
  }
  return display;
}

/** Rejects unless an X server answers at this display. */
export async function reachDisplay(display: string): Promise<void> {
  if (checkDisplay) return checkDisplay(display);

  // Without xcb, only the socket can be tried, and not the authorisation.
  const [, host, number] = /^(.*):(\d+)(?:\.\d+)?$/.exec(display) ?? [];
  const socket =
    host && host !== "unix"
      ? connect(6000 + Number(number), host)
      : connect(`/tmp/.X11-unix/X${number}`);
  try {
    await once(socket, "connect");
  } catch (cause) {
    throw new Error(
      `Cannot connect to X display ${display}. Check that DISPLAY is that of your desktop.`,
      { cause },
    );
  } finally {
    socket.destroy();
  }
}
