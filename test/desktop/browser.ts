import type { Desktop } from "../../bench/desktop/index.js";
import { launch } from "../mouse-hook/programs.js";
import { scratchFolder } from "../support/instance.js";

/** With these, Chromium has no way to any host but this one. */
export const offlineFlags = [
  ...["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
  ...["--disable-background-networking", "--disable-component-update"],
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ...["--no-proxy-server", "--password-store=basic", "--start-maximized"],
];

/** With a new profile. */
export function launchChromium(desktop: Desktop, url: string) {
  return launch(desktop, "chromium", [
    ...offlineFlags,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    `--user-data-dir=${scratchFolder()}/profile`,
    url,
  ]);
}
