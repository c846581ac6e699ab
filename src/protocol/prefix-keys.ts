import type { RequestOf } from "./methods.js";
import type { State, TerminalSettings } from "./state.js";

/** The coding agents, shells and tmux leave Ctrl-] almost unused. */
export const usualTerminal: TerminalSettings = { prefix: "ctrl+]", mouse: true };

/** The keys that run an action when they follow the prefix. */
export const actionKeys: ReadonlyMap<string, RequestOf<"action.run">> = new Map([
  ["n", { action: "agent.next" }],
  ["p", { action: "agent.previous" }],
  ["a", { action: "agent.attention" }],
  ["i", { action: "agent.interrupt" }],
  ["m", { action: "panel.menu" }],
  ["?", { action: "panel.menu" }],
  ["l", { action: "panel.sidebar" }],
  ["|", { action: "panel.split" }],
  ["%", { action: "panel.split" }],
  ["s", { action: "panel.submit" }],
  ["c", { action: "session.clear" }],
  ["y", { action: "reply.copy" }],
  ["u", { action: "undo" }],
]);

export const keyHint = "d detach · n p next, previous · 1-9 agent · ? all keys";

// biome-ignore format: a table
export const keyLegend: [key: string, label: string][] = [
  ["d", "detach"], ["n", "next agent"], ["p", "previous agent"], ["a", "who needs you"],
  ["|", "side by side"], ["x", "close pane"], ["l", "all states"], ["z", "pause gestures"],
  ["s", "submit"], ["i", "interrupt"], ["c", "clear"], ["u", "undo"],
  ["[", "scroll back"], ["/", "search"], ["y", "copy reply"], ["r", "delegate reply"],
  ["+", "new agent"], ["&", "close agent"], [",", "rename agent"], ["h", "drop hand-off"],
  [")", "next project"], ["(", "previous project"], ["w", "projects"], [":", "any action"],
];

/** As people write it: `Ctrl-]`. */
export function prefixName({ terminal = usualTerminal }: Pick<State, "terminal">): string {
  return terminal.prefix.replace("ctrl+", "Ctrl-");
}
