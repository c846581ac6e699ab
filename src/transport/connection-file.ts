import { readFileSync } from "node:fs";
import { hasCode } from "../protocol/errors.js";

export interface Endpoints {
  gestures: string;
  events: string;
  control: string;
  /** Over TCP, the CURVE key that admits a client. */
  key?: string | undefined;
}

export interface Connection extends Endpoints {
  protocol: 1;
  /** Of the flickmux package. */
  version?: string;
  /** When its files were built or installed. */
  builtAt?: number;
  pid: number;
  /** The socket for agents' MCP servers. Over TCP it has another key, which is in its own file. */
  delegation?: string;
}

/** Null when it is absent or damaged. A killed service leaves its file behind. */
export function readConnection(file: string): Connection | null {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if (hasCode(error, "ENOENT") || error instanceof SyntaxError) return null;
    throw error;
  }
}
