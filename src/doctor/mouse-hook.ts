import type { GesturesConfig } from "../config/gestures.js";
import { InputProcess } from "../input/input-process.js";
import type { MouseHookStatus } from "../input/messages.js";
import { currentDisplay } from "../platform/display.js";
import { builtWithout, rebuildCommand } from "../platform/installation.js";
import { toFailure } from "../protocol/errors.js";
import { describeHeld } from "../protocol/held-button.js";
import type { InputStatus } from "../protocol/state.js";
import { type Finding, failure, ok, warning } from "./finding.js";

export async function checkAddon(): Promise<Finding> {
  try {
    const { hasXcb } = await import("../input/display.js");
    const missing = builtWithout().join(" ");
    if (process.platform !== "linux" || (hasXcb && !missing)) return ok("addon", "It loads.");
    const install = missing
      ? `Install them (on Debian or Ubuntu: sudo apt-get install ${missing})`
      : "Install the headers that docs/install.md lists";
    return warning(
      "addon",
      hasXcb
        ? `It was built without some optional packages: ${missing}.`
        : "It was built without the xcb headers, so it has no x11 back end and no trail.",
      `${install}, then: ${rebuildCommand()}; flickmux restart`,
    );
  } catch (error) {
    return refused("addon", toFailure(error).message, "Install flickmux again.");
  }
}

/** `running` is the service's hook. If that is on, a second one would only meet it as a rival. */
export async function checkMouseHook(
  config: GesturesConfig,
  running: InputStatus | undefined,
): Promise<Finding> {
  if (running?.paused) return warning("hook", "Gestures are paused.", "flickmux resume");
  if (running?.heldButton) {
    const { problem, fix } = describeHeld(running.heldButton);
    return warning("hook", problem, fix);
  }
  if (running && running.backend !== "none") return describe(running);

  const here = await tryMouseHook(config);
  if (!running || here.backend === "none") return describe(here);
  return failure(
    "hook",
    `It would work from this terminal, but the service's is off: ${running.reason}`,
    "flickmux start",
  );
}

/** Takes the button for a moment, in the way the service does. */
async function tryMouseHook(config: GesturesConfig): Promise<MouseHookStatus> {
  let status: MouseHookStatus = {
    backend: "none",
    reason: "The input process crashed.",
    lacks: [],
  };
  const input = new InputProcess({ gestures: "inproc://doctor" }, (notice) => {
    if (notice.type === "status") status = notice.status;
  });
  await input.call("configure", config, currentDisplay()).catch(() => {});
  await input.stop();
  return status;
}

function describe({ backend, reason, lacks }: MouseHookStatus): Finding {
  if (backend !== "none") {
    return ok(
      "hook",
      [`${backend} (${reason})`, ...lacks.map(({ message }) => message)].join("\n"),
    );
  }
  if (reason === "set in gestures.json") return ok("hook", "Switched off in gestures.json.");
  return refused(
    "hook",
    reason,
    "Run flickmux from your desktop session. docs/platforms.md says what each back end needs.",
  );
}

/** The addon and the back ends say what went wrong, and then in further sentences what to do. */
function refused(check: string, reason: string, usualFix: string): Finding {
  const [message = reason, fix] = reason.split(/(?<=\.)\s+(?=[A-Z])(.*)/s);
  return failure(check, message, fix ?? usualFix);
}
