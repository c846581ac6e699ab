import type { Client } from "../../client/index.js";
import { Attachment } from "./attachment.js";
import { enterTerminal, leaveTerminal } from "./painter.js";

const signals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;

/** Takes over this terminal until the user detaches or the service ends, then gives it back. */
export async function attachTerminal(client: Client): Promise<"detached" | "service-ended"> {
  const { stdin, stdout } = process;
  let attached = true;
  let detach = (): void => {};
  const detached = new Promise<"detached">((resolve) => {
    detach = () => resolve("detached");
  });
  const attachment = new Attachment(client, {
    size: () => ({ cols: stdout.columns || 80, rows: stdout.rows || 24 }),
    write: (output) => void (attached && stdout.write(output)),
    detach,
  });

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
    await attachment.open();
    stdout.on("resize", () => attachment.resize());
    stdin.on("data", (bytes: Buffer) => attachment.receive(bytes.toString("latin1")));
    stdin.on("end", detach);
    return await Promise.race([detached, client.closed.then(() => "service-ended" as const)]);
  } finally {
    restore();
  }
}
