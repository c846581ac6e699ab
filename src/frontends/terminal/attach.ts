import { once } from "node:events";
import type { SocketConstructorOpts } from "node:net";
import { ReadStream } from "node:tty";
import { acrossRestarts, type Client } from "../../client/index.js";
import { directReader } from "../../platform/direct-reader.js";
import { optimiseEarly } from "../../platform/eager-compiler.js";
import { hasCode } from "../../protocol/errors.js";
import { Attachment } from "./attachment.js";

/** Each would end the process with no chance to give the terminal back. */
const signals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR2", "SIGALRM"] as const;

export interface Parting {
  detached: boolean;
  /** Why it detached by itself. */
  why?: string | undefined;
  /** Keys were being kept for a service that had not come back. */
  keysLost: boolean;
}

/**
 * Takes over this terminal until the user detaches or the service ends for good, then gives it back.
 * With `pinned`, it stays on that agent.
 */
export async function attachTerminal(client: Client, pinned?: string): Promise<Parting> {
  optimiseEarly(true);
  const { stdout } = process;
  const onread = directReader((bytes) => attachment.receive(bytes));
  const stdin = new ReadStream(0, { onread } as SocketConstructorOpts);
  const leaving = new AbortController();
  let why: string | undefined;
  const detach = (): void => leaving.abort();
  const end = (reason?: string): void => {
    why ??= reason;
    detach();
  };
  const detached = once(leaving.signal, "abort");
  const size = (): { cols: number; rows: number } => ({
    cols: stdout.columns || 80,
    rows: stdout.rows || 24,
  });
  const write = (output: string): void => void (output !== "" && stdout.write(output));
  const attachment = new Attachment(client, { size, write, detach: end }, pinned);

  function enter(): Promise<void> {
    stdin.setRawMode(true);
    return attachment.enter();
  }

  function restore(): void {
    attachment.leave();
    if (stdin.isRaw) stdin.setRawMode(false);
  }

  /** As `kill -TSTP` asks. Ctrl-Z itself is the agent's. */
  function suspend(): void {
    restore();
    process.once("SIGCONT", enter);
    process.kill(process.pid, "SIGSTOP");
  }

  // A closed window shows as an error on either stream, and a crash still runs "exit".
  for (const stream of [stdin, stdout]) stream.on("error", detach);
  for (const signal of signals) process.on(signal, detach);
  process.on("SIGTSTP", suspend).once("exit", restore);
  stdout.on("resize", () => attachment.resize());
  stdin.on("end", detach).resume();
  try {
    await enter();
    const show = async (service: Client): Promise<void> => {
      await attachment.open(service);
      await Promise.race([detached, service.gone()]).finally(() => attachment.disconnect());
    };
    await acrossRestarts(client, show, leaving.signal);
    return { detached: true, why, keysLost: false };
  } catch (error) {
    if (!hasCode(error, "not_running")) throw error;
    return { detached: leaving.signal.aborted, keysLost: attachment.hasKeptKeys };
  } finally {
    attachment.leave();
    // Or the release of a key, or a move of the mouse, would be typed into the user's shell.
    await attachment.drain();
    restore();
    stdin.pause();
    for (const signal of signals) process.off(signal, detach);
    process.off("SIGTSTP", suspend);
  }
}
