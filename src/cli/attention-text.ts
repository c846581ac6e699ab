import type { AttentionEntry } from "../client/index.js";
import { projectOf } from "../protocol/addresses.js";
import { type Machines, outOfReach, reachInWords } from "../protocol/reach.js";
import { reasons } from "../protocol/reasons.js";
import { withoutMarkup } from "../protocol/words.js";
import { oneLine } from "../screen/sequences.js";
import { describeUnlinked } from "./machine-text.js";
import { columns } from "./output.js";

export const barFormats = ["plain", "waybar", "polybar", "tmux"] as const;
export type BarFormat = (typeof barFormats)[number];

export const notInQueue = "Its agents are left out until it is back.";

export function describeQueue(queue: AttentionEntry[]): string {
  if (queue.length === 0) return "No agent needs you.";
  const rows = queue.map(({ workspace, agentId, reason, since, text }) => [
    reasons[reason].mark,
    oneLine(projectOf(workspace)),
    agentId,
    reasons[reason].words,
    age(since),
    oneLine(text),
  ]);
  return columns(rows);
}

function age(since: number): string {
  const minutes = Math.floor((Date.now() - since) / 60_000);
  if (minutes < 1) return "just now";
  return minutes < 120 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

const summaryOf = ({ name, workspace, reason }: AttentionEntry): string =>
  oneLine(`${name} ${reasons[reason].words} in ${projectOf(workspace)}`);

/**
 * One line, empty if nobody waits and every machine is in reach. Each bar reads markup or commands
 * in it, which names must not be.
 */
export function barLine(
  queue: AttentionEntry[],
  format: BarFormat,
  machines: Machines = {},
): string {
  const away = outOfReach(machines);
  const [head] = queue;
  const more = queue.length > 1 ? ` +${queue.length - 1}` : "";
  const first = head ? [`${reasons[head.reason].mark} ${summaryOf(head)}${more}`] : [];
  const text = [...first, ...away.map(reachInWords)].join(" · ");
  if (format === "tmux") return text.replaceAll("#", "##");
  // polybar has no escape for the start of a tag.
  if (format === "polybar") return text.replaceAll("%{", "% {");
  if (format === "plain") return text;
  const tooltip = [
    ...queue.map((entry) => `${summaryOf(entry)}: ${entry.text}`),
    ...describeUnlinked({ remotes: away }, notInQueue),
  ].join("\n");
  const state = head?.reason ?? (away.length > 0 ? "unreachable" : "none");
  return JSON.stringify({
    text: withoutMarkup(text),
    tooltip: withoutMarkup(tooltip),
    class: state,
    alt: state,
  });
}
