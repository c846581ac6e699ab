import { homedir } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { notify } from "../platform/desktop.js";
import { displayOffer } from "../platform/display.js";
import { hasCode, toFailure } from "../protocol/errors.js";
import { serve } from "./commands/serve.js";

/** A cold disk and a slow shell profile both delay the service. */
const unitStartMs = 60_000;

function enterInstance(variables: string[]): void {
  for (const variable of variables) {
    const [name = "", value] = variable.split(/=(.*)/s);
    process.env[name] = value;
  }
  process.chdir(homedir());
}

/** The service under a manager that restarts whatever fails. */
export async function serveAtLogin(variables: string[]): Promise<void> {
  enterInstance(variables);
  try {
    await serve();
  } catch (error) {
    // No restart would mend these two, so they end as a success.
    if (hasCode(error, "invalid_config")) tellDesktop(error);
    else if (!hasCode(error, "already_running")) throw error;
    console.error(toFailure(error).message);
  }
}

/** Runs inside a Linux desktop session: sees that the service runs, and gives it the display. */
export async function joinDesktop(variables: string[]): Promise<void> {
  enterInstance(variables);
  const { connectOrStart, using } = await import("./connection.js");
  try {
    await awaitUnit();
    await using(connectOrStart(), (client) =>
      client.request("display.offer", displayOffer("login")),
    );
  } catch (error) {
    tellDesktop(error);
    throw error;
  }
}

/** Gives systemd's service time to get ready. One started beside it would have no supervisor. */
async function awaitUnit(): Promise<void> {
  const { entryName } = await import("../autostart/autostart.js");
  const { systemctl } = await import("../autostart/systemd.js");
  const { connectIfRunning } = await import("./connection.js");
  const unit = `${entryName()}.service`;
  if (!systemctl("start", unit)) return;

  const giveUpAt = performance.now() + unitStartMs;
  while (systemctl("is-active", unit) && performance.now() < giveUpAt) {
    const client = await connectIfRunning();
    if (client) return client.close();
    await delay(100);
  }
}

/** At login nobody sees stderr. */
function tellDesktop(error: unknown): void {
  notify(process.env, "flickmux did not start", toFailure(error).message);
}
