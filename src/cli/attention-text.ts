import { basename } from "node:path";
import type { AttentionEntry } from "../client/index.js";
import { oneLine } from "../screen/sequences.js";
import { columns } from "./output.js";

const words = { blocked: "needs you", failed: "failed", replied: "replied" };
const marks = { blocked: "!", failed: "✗", replied: "•" };

export const barFormats = ["plain", "waybar", "polybar", "tmux"] as const;
export type BarFormat = (typeof barFormats)[number];

export function describeQueue(queue: AttentionEntry[]): string {
  if (queue.length === 0) return "No agent needs you.";
  const rows = queue.map(({ workspace, agentId, reason, since, text }) => [
    marks[reason],
    oneLine(basename(workspace)),
    agentId,
    words[reason],
    age(since),
    text,
  ]);
  return columns(rows);
}

function age(since: number): string {
  const minutes = Math.floor((Date.now() - since) / 60_000);
  if (minutes < 1) return "just now";
  return minutes < 120 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

const summaryOf = ({ name, workspace, reason }: AttentionEntry): string =>
  oneLine(`${name} ${words[reason]} in ${basename(workspace)}`);

/** One line, empty if nobody waits. Each bar reads markup or commands in it, which names must not be. */
export function barLine(queue: AttentionEntry[], format: BarFormat): string {
  const [head] = queue;
  const more = queue.length > 1 ? ` +${queue.length - 1}` : "";
  const text = head ? `${marks[head.reason]} ${summaryOf(head)}${more}` : "";
  if (format === "tmux") return text.replaceAll("#", "##");
  // polybar has no escape for the start of a tag.
  if (format === "polybar") return text.replaceAll("%{", "% {");
  if (format === "plain") return text;
  const inert = (raw: string): string => raw.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const tooltip = queue.map((entry) => `${summaryOf(entry)}: ${entry.text}`).join("\n");
  const state = head?.reason ?? "none";
  return JSON.stringify({ text: inert(text), tooltip: inert(tooltip), class: state, alt: state });
}
