import { once } from "node:events";
import { lstatSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import type { Endpoints } from "./connection-file.js";
import { createKeys } from "./curve.js";

/** What a service binds. A TCP port of `*` is chosen then. */
export interface ServiceEndpoints extends Endpoints {
  secretKey?: string;
  /** With keys of its own, so that they admit to nothing else. */
  delegation: { control: string; key?: string; secretKey?: string };
}

const loopback = "127.0.0.1";

export async function createEndpoints(folder: string): Promise<ServiceEndpoints> {
  if (process.platform === "win32" || process.env.FLICKMUX_TRANSPORT === "tcp") {
    return {
      ...createKeys(),
      // Each run of the input process binds this one anew, and subscribers must find it again.
      gestures: `tcp://${loopback}:${await freePort()}`,
      events: `tcp://${loopback}:*`,
      control: `tcp://${loopback}:*`,
      delegation: { ...createKeys(), control: `tcp://${loopback}:*` },
    };
  }
  return {
    gestures: `ipc://${folder}/gestures`,
    events: `ipc://${folder}/events`,
    control: `ipc://${folder}/control`,
    delegation: { control: `ipc://${folder}/delegation` },
  };
}

/** Connections that are open go on without the file, but no new one can be made. */
export function hasLostItsFile(endpoint: string): boolean {
  const file = /^ipc:\/\/(.*)/.exec(endpoint)?.[1];
  return file !== undefined && !lstatSync(file, { throwIfNoEntry: false })?.isSocket();
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, loopback);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
