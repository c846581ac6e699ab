import * as z from "zod";

/** Actions that front ends carry out. The service publishes each as an event of the same name. */
export const panelActions = [
  "panel.submit",
  "panel.menu",
  "panel.sidebar",
  "session.clear",
  "reply.copy",
] as const;
export type PanelAction = (typeof panelActions)[number];

export const ActionName = z.enum(["agent.next", "agent.previous", ...panelActions]);
export type ActionName = z.infer<typeof ActionName>;
