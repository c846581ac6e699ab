import { onTestFinished } from "vitest";
import { startDesktop } from "../../bench/desktop/index.js";

export async function openDesktop() {
  const desktop = await startDesktop();
  onTestFinished(desktop.stop);
  return desktop;
}
