import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { lstatSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Endpoints } from "./connection-file.js";
import { createKeys } from "./curve.js";
import { createPrivateFolder, removePrivateFolder } from "../platform/private-folder.js";

/** What a service binds. A TCP port of `*` is chosen then. */
export interface ServiceEndpoints extends Endpoints {
  secretKey?: string;
  /** Where agents' hooks call: a Unix socket or a named pipe. */
  hooks: string;
  privateFolder: string;
}

const loopback = "127.0.0.1";

export async function createEndpoints(stateDir: string): Promise<ServiceEndpoints> {
  const folder = createPrivateFolder(stateDir);
  const onWindows = process.platform === "win32";
  const common = {
    privateFolder: folder,
    // All users share one list of pipes, so another could take a name that it can foresee.
    hooks: onWindows ? `\\\\.\\pipe\\flickmux-${randomUUID()}` : join(folder, "hooks"),
  };
  if (onWindows || process.env.FLICKMUX_TRANSPORT === "tcp") {
    return {
      ...common,
      ...createKeys(),
      // Each run of the input process binds this one anew, and subscribers must find it again.
      gestures: `tcp://${loopback}:${await freePort()}`,
      events: `tcp://${loopback}:*`,
      control: `tcp://${loopback}:*`,
    };
  }
  return {
    ...common,
    gestures: `ipc://${folder}/gestures`,
    events: `ipc://${folder}/events`,
    control: `ipc://${folder}/control`,
  };
}

export function removeEndpoints({ privateFolder }: ServiceEndpoints): void {
  removePrivateFolder(privateFolder);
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
