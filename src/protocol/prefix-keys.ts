import type { RequestOf } from "./methods.js";

/** The keys that run an action when they follow Ctrl-]. */
export const actionKeys: ReadonlyMap<string, RequestOf<"action.run">> = new Map([
  ["n", { action: "agent.next" }],
  ["p", { action: "agent.previous" }],
  ["a", { action: "agent.attention" }],
  ["i", { action: "agent.interrupt" }],
  ["m", { action: "panel.menu" }],
  ["?", { action: "panel.menu" }],
  ["l", { action: "panel.sidebar" }],
  ["s", { action: "panel.submit" }],
  ["c", { action: "session.clear" }],
  ["y", { action: "reply.copy" }],
  ["u", { action: "undo" }],
]);

export const keyHint = "d detach · n p next, previous · 1-9 agent · ? all keys";

export const keyLegend: string[] = [
  "After Ctrl-]:  d detach   n p next, previous   a who needs you   m menu",
  "l states   s submit   i interrupt   c clear   u undo   y copy reply",
  "r delegate reply   z pause gestures   [ scroll back   : any action",
];
