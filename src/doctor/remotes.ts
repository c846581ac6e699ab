import type { Remotes } from "../config/remotes.js";
import { manifest } from "../platform/installation.js";
import type { RemoteStatus } from "../protocol/remotes.js";
import { type Finding, ok, warning } from "./finding.js";

/** What the service knows of each. A machine that is out of reach is no fault of this installation. */
export function checkRemotes(listed: Remotes, known: RemoteStatus[] = []): Finding[] {
  return Object.keys(listed).map((name) => {
    const check = `machine ${name}`;
    const { state, problem, version, allow = [] } = known.find((one) => one.name === name) ?? {};
    const connect = `flickmux remote connect ${name}`;
    if (!state) return warning(check, "No service here has tried it.", connect);
    if (state !== "connected")
      return warning(
        check,
        `It is out of reach. ${problem ?? "It has not answered yet."}`,
        `To try again now: ${connect}`,
      );
    if (version === manifest.version)
      return ok(check, `Connected. Allowed here: ${allow.join(", ") || "nothing"}.`);
    return warning(
      check,
      `It has flickmux ${version}, and this machine ${manifest.version}.`,
      "Install the same version on both, and run `flickmux restart` on each.",
    );
  });
}
