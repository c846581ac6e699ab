import { readFile, writeFile } from "node:fs/promises";
import {
  type BackendMouseHook,
  type MouseHookEvent,
  type MouseHookSettings,
  openNativeMouseHook,
  promptForAccessibility,
} from "../../bindings/mouse-hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { resolvePaths } from "../platform/paths.js";

/** Filters the mouse with an event tap, once macOS allows it. */
export async function openQuartz(
  settings: MouseHookSettings,
  recognizer: Recognizer,
  onEvent: (event: MouseHookEvent) => void,
): Promise<BackendMouseHook> {
  if (promptForAccessibility && (await isFirstAttempt())) await promptForAccessibility();
  return openNativeMouseHook("quartz", "", settings, recognizer, onEvent);
}

/** In this run of the service, whose id a file keeps across restarts of the input process. */
async function isFirstAttempt(): Promise<boolean> {
  const { promptedFile } = resolvePaths();
  const service = `${process.ppid}`;
  if ((await readFile(promptedFile, "utf8").catch(() => "")) === service) return false;
  // No prompt is better than one at every retry.
  return writeFile(promptedFile, service, { mode: 0o600 }).then(
    () => true,
    () => false,
  );
}
