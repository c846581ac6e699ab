import { connect, createServer, isIP, type NetConnectOpts, type Server } from "node:net";
import { refuse } from "../../protocol/errors.js";
import type { Address, Confinement } from "../confinement.js";

/** An address outside, and the one on the container's loopback that stands for it. */
export interface Relay extends Address {
  inside: string;
}

/** What the launcher is told. */
export interface Launch {
  /** The container's. */
  name: string;
  /** Where it makes one socket for each relay, named by its index. */
  folder: string;
  relays: Relay[];
  /** The paths that are read-only within writable folders. */
  guarded: string[];
  /** What runs a command with the stand-ins for those in place. */
  holder: string[];
}

/** A container's loopback is its own, so a model on this machine needs a relay with the network on too. */
export function relaysFor({ reachable, network }: Confinement): Relay[] {
  const relays = new Map<string, Relay>();
  const names = [...new Set(reachable.map(({ host }) => host))];
  for (const { host, port } of reachable) {
    const own = host === "localhost" ? "127.0.0.1" : host;
    const isLoopback = own === "::1" || (isIP(own) === 4 && own.startsWith("127."));
    if (network && !isLoopback) continue;
    if (!isLoopback && isIP(host)) {
      refuse(
        `a container with no network cannot reach ${host}. Call that machine by a name, or set "network": true`,
      );
    }
    const inside = isLoopback ? own : `127.0.77.${names.indexOf(host) + 1}`;
    relays.set(`${inside} ${port}`, { host, port, inside });
  }
  return [...relays.values()];
}

/** A server that passes each of its connections on to `target`. */
export function relayTo(target: NetConnectOpts): Server {
  return createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = connect({ ...target, allowHalfOpen: true, noDelay: true });
    near.on("error", () => far.destroy());
    far.on("error", () => near.destroy());
    near.pipe(far).pipe(near);
  });
}
