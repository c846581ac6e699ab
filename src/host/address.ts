import { readFileSync } from "node:fs";
import type { Paths } from "../platform/paths.js";

/** What a host writes to its file in the state folder, for the next service to find it. */
export interface HostAddress {
  pid: number;
  birthMark: string | null;
  /** A Unix socket or a named pipe. */
  socket: string;
}

/** Null when it is absent or damaged. A killed host leaves its file behind. */
export function readAddress({ hostFile }: Paths): HostAddress | null {
  try {
    return JSON.parse(readFileSync(hostFile, "utf8"));
  } catch {
    return null;
  }
}
