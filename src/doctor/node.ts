import { existsSync } from "node:fs";
import type { ResponseOf } from "../protocol/methods.js";
import { type Finding, failure, restart, warning } from "./finding.js";

/** Has a finding only if an upgrade has removed what the running service was started from. */
export function checkServiceFiles({ node, script }: ResponseOf<"service.get">): Finding[] {
  if (!existsSync(script)) {
    const message = `The flickmux that the service runs, ${script}, is gone, so agents cannot hand work to each other.`;
    return [failure("node", message, restart)];
  }
  if (node.inUse === node.startedWith) return [];
  const gone = `The Node that the service started with, ${node.startedWith}, is gone.`;
  if (node.inUse) return [warning("node", `${gone} It now uses ${node.inUse}.`, restart)];
  const message = `${gone} It has found no other on your login PATH, so the input process and agents' delegation tools cannot start.`;
  return [failure("node", message, restart)];
}
