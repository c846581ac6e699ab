import { once } from "node:events";
import { acrossRestarts, type Client } from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";
import { Attachment } from "./attachment.js";
import { enterTerminal, leaveTerminal } from "./painter.js";

const signals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;

export interface Parting {
  detached: boolean;
  /** Keys were being kept for a service that had not come back. */
  keysLost: boolean;
}

/** Takes over this terminal until the user detaches or the service ends for good, then gives it back. */
export async function attachTerminal(client: Client): Promise<Parting> {
  const { stdin, stdout } = process;
  let attached = true;
  const leaving = new AbortController();
  const detach = (): void => leaving.abort();
  const detached = once(leaving.signal, "abort");
  const attachment = new Attachment(client, {
    size: () => ({ cols: stdout.columns || 80, rows: stdout.rows || 24 }),
    write: (output) => void (attached && stdout.write(output)),
    detach,
  });

  function listen(): void {
    stdout.on("resize", () => attachment.resize());
    stdin.on("data", (bytes: Buffer) => attachment.receive(bytes.toString("latin1")));
    stdin.on("end", detach);
  }

  function restore(): void {
    if (!attached) return;
    attached = false;
    stdout.write(leaveTerminal);
    stdin.setRawMode(false).pause();
  }

  // A closed window shows as an error on either stream, and a crash still runs "exit".
  for (const stream of [stdin, stdout]) stream.on("error", detach);
  for (const signal of signals) process.once(signal, detach);
  process.once("exit", restore);
  stdin.setRawMode(true);
  stdout.write(enterTerminal);
  try {
    const show = async (service: Client): Promise<void> => {
      await attachment.open(service);
      if (stdin.listenerCount("data") === 0) listen();
      await Promise.race([detached, service.gone()]).finally(() => attachment.disconnect());
    };
    await acrossRestarts(client, show, leaving.signal);
    return { detached: true, keysLost: false };
  } catch (error) {
    if (!hasCode(error, "not_running")) throw error;
    return { detached: leaving.signal.aborted, keysLost: attachment.hasKeptKeys };
  } finally {
    restore();
  }
}
