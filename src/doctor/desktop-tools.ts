import { desktopTools } from "../platform/desktop.js";
import { type Finding, ok, warning } from "./finding.js";

export function* checkDesktopTools(env: NodeJS.ProcessEnv): Generator<Finding> {
  const { notifier, clipboard } = desktopTools(env);
  yield notifier
    ? ok("notifier", `${notifier}.`)
    : warning(
        "notifier",
        "notify-send is not installed, so nothing calls you to an agent that is out of view.",
        "Install it. On Debian and Ubuntu it is in libnotify-bin.",
      );

  if (clipboard) {
    yield ok("clipboard", `${clipboard}.`);
    return;
  }
  const loss =
    "so `reply.copy` fails, and a selection is copied only where the terminal takes OSC 52.";
  const tools = env.WAYLAND_DISPLAY ? "wl-clipboard" : "xclip or xsel";
  yield env.WAYLAND_DISPLAY || env.DISPLAY
    ? warning("clipboard", `No clipboard tool is installed, ${loss}`, `Install ${tools}.`)
    : warning(
        "clipboard",
        `There is no display, ${loss}`,
        "Run it on a desktop that has xclip, xsel or wl-copy.",
      );
}
