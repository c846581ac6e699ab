import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export const SCREEN = { width: 1280, height: 800 } as const;

export interface Xvfb {
  /** The value for DISPLAY, such as ":3". */
  readonly display: string;
  stop(): Promise<void>;
}

/** Starts a private X server on `display`, or a free one, and resolves once it accepts clients. */
export async function startXvfb(display?: string): Promise<Xvfb> {
  const screen = `${SCREEN.width}x${SCREEN.height}x24`;
  // With -terminate the server leaves with its last client, so a crashed run strands nothing.
  const server = spawn(
    "Xvfb",
    [
      ...(display ? [display] : []),
      "-displayfd",
      "1",
      "-nolisten",
      "tcp",
      "-terminate",
      "-screen",
      "0",
      screen,
    ],
    { stdio: ["ignore", "pipe", "pipe"] },
  );
  let log = "";
  server.stderr.setEncoding("utf8").on("data", (text: string) => {
    log += text;
  });
  const ended = new Promise<void>((resolve) => server.once("close", () => resolve()));
  const number = await new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).once("line", resolve);
    server.once("error", (cause) =>
      reject(new Error(`Cannot run Xvfb (${cause.message}). Install the xvfb package.`)),
    );
    void ended.then(() => reject(new Error(`Xvfb ended before it was ready:\n${log}`)));
  });
  return {
    display: `:${number}`,
    stop(): Promise<void> {
      server.kill();
      return ended;
    },
  };
}
