import { commandWindow, focusedWindow, type WindowCommand } from "../../bindings/desktop.js";
import { sendKeys, typeText } from "../../bindings/keyboard.js";
import type { Binding } from "../config/gestures.js";
import { type DesktopAction, isOnDesktop } from "../gestures/action-traits.js";
import { aimsAtDrawn, type Scene, targetOf } from "../gestures/bindings.js";
import { refuse } from "../protocol/errors.js";
import { parseShortcuts } from "../protocol/shortcuts.js";
import type { Desktop } from "./desktops.js";
import { reach } from "./reach.js";

/** Behind a paste or a long text, an action would come as a surprise, or after a lock. */
const patienceMs = 3000;

const windowCommands = {
  close: ["close", "Closed"],
  minimise: ["minimise", "Minimised"],
  minimize: ["minimise", "Minimized"],
  maximise: ["maximise", "Resized"],
  maximize: ["maximise", "Resized"],
  raise: ["raise", "Raised"],
} as const;

/** Performs the action, and says what came of it. With no scene, it goes to whatever has the focus. */
export async function act(
  desktop: Desktop | null,
  binding: Binding & DesktopAction,
  scene?: Scene,
): Promise<string> {
  const target = scene ? targetOf(binding, scene) : null;
  // With no window, keys may still be for the desktop's own shortcuts.
  if (scene && !target && aimsAtDrawn(binding, scene)) {
    await reach(desktop, "drawn", () => refuse("The stroke did not begin on a window."));
  }
  if (scene && !target && binding.action === "window") {
    await reach(desktop, "windows", () => refuse("No window had the focus."));
  }
  const where = scene ? whereElse(binding, scene) : "";
  const deadline = performance.now() + patienceMs;
  const manage = (id: number, command: WindowCommand): Promise<void> =>
    reach(desktop, "manage", (address) => commandWindow(address, id, command, deadline));

  if (binding.action === "window") {
    const [command, done] = windowCommands[binding.window];
    const window = target ?? (await reach(desktop, "windows", focusedWindow));
    await manage(window?.id ?? refuse("No window has the focus."), command);
    return `${done} the window${where}`;
  }

  const id = target?.id ?? null;
  // Keys reach only the focused window.
  if (id !== null && id !== scene?.window?.id) await manage(id, "raise");
  if (binding.action === "keys") {
    const shortcuts = parseShortcuts(binding.keys);
    await reach(desktop, "keys", (address) => sendKeys(address, shortcuts, id, deadline));
    return `Pressed ${binding.keys}${where}`;
  }
  const text = binding.text.replaceAll("\r\n", "\n");
  await reach(desktop, "keys", (address) => typeText(address, text, id, deadline));
  // The text itself may be private, and this goes to every front end.
  return `Typed the text${where}`;
}

/** Words that name the window acted on, if it is not the one drawn on. */
export function whereElse(binding: Binding, scene: Scene): string {
  const window = isOnDesktop(binding) ? targetOf(binding, scene) : null;
  if (!window || window.id === scene.drawnOn?.id) return "";
  return ` in ${window.title || window.class}`;
}
