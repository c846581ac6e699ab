import { onTestFinished } from "vitest";
import { startDesktop } from "../../bench/desktop/index.js";

export async function openDesktop(options) {
  const desktop = await startDesktop(options);
  onTestFinished(desktop.stop);
  return desktop;
}
