import type { Binding, GesturesConfig } from "../config/gestures.js";
import type { Action, ActionName } from "../protocol/actions.js";

/** What both the input process and the service have to know of an action. */
interface Traits {
  label: string;
  /**
   * What Esc does to it by default. One that `waits` runs when Esc can no longer come. One that
   * `rolls back` runs at once and is undone. Any other runs at once and stands.
   */
  escape?: "waits" | "rolls back";
  /** Exempt from the cooldown. */
  repeatable?: true;
}

export const traits: Record<ActionName, Traits> = {
  "agent.next": { label: "Next agent", escape: "rolls back", repeatable: true },
  "agent.previous": { label: "Previous agent", escape: "rolls back", repeatable: true },
  "agent.switch": { label: "Switch to", escape: "rolls back" },
  "agent.attention": { label: "Agent that needs you", escape: "rolls back" },
  "agent.approve": { label: "Approve", escape: "waits" },
  "agent.deny": { label: "Deny", escape: "waits" },
  "agent.interrupt": { label: "Interrupt", escape: "waits" },
  "agent.new": { label: "New agent", escape: "waits" },
  "agent.close": { label: "Close agent", escape: "waits" },
  "agent.rename": { label: "Rename agent", escape: "rolls back" },
  "agent.dock": { label: "Dock" },
  "agent.undock": { label: "Undock" },
  "workspace.next": { label: "Next project", escape: "rolls back", repeatable: true },
  "workspace.previous": { label: "Previous project", escape: "rolls back", repeatable: true },
  "panel.submit": { label: "Submit", escape: "waits" },
  "panel.menu": { label: "Menu", escape: "rolls back" },
  "panel.sidebar": { label: "Sidebar", escape: "rolls back" },
  "panel.split": { label: "Side by side", escape: "rolls back" },
  "session.clear": { label: "Clear conversation", escape: "waits" },
  "reply.copy": { label: "Copy reply" },
  "reply.delegate": { label: "Send reply to", escape: "waits" },
  prompt: { label: "Prompt", escape: "waits" },
  "selection.explain": { label: "Explain selection", escape: "waits" },
  "selection.change": { label: "Change selection", escape: "waits" },
  "selection.pin": { label: "Pin selection", escape: "rolls back" },
  revert: { label: "Revert last turn", escape: "waits" },
  undo: { label: "Undo" },
  pause: { label: "Pause gestures" },
  keys: { label: "Press" },
  text: { label: "Type" },
  window: { label: "Window:" },
  run: { label: "Run" },
  launch: { label: "Open" },
  tool: { label: "Tool" },
};

const usualConfirmMs = 200;

/** How long Esc takes a gesture back. One with no binding may still mean something to a subscriber. */
export function confirmMsOf(
  binding: Binding | undefined,
  config: Pick<GesturesConfig, "confirmMs">,
): number {
  const usual = binding && traits[binding.action].escape ? usualConfirmMs : 0;
  return binding?.confirmMs ?? config.confirmMs ?? usual;
}

/** It does not wait for the end of its `confirmMs`. */
export function rollsBack({ action }: Action): boolean {
  return traits[action].escape === "rolls back";
}

/** It acts only on what the hint has shown. */
export function answersRequest({ action }: Action): boolean {
  return action === "agent.approve" || action === "agent.deny";
}

/** An action that needs nothing but the desktop, so that the input process can perform it. */
export type DesktopAction = Extract<Action, { action: "keys" | "text" | "window" }>;

export function isOnDesktop<Given extends Action>(action: Given): action is Given & DesktopAction {
  return action.action === "keys" || action.action === "text" || action.action === "window";
}

/** An action in a few words, for the hint. */
export function labelOf(action: Action & { label?: string }): string {
  const fields: { [field: string]: unknown; command?: string[] } = action;
  const detail =
    fields.keys ??
    fields.text ??
    fields.window ??
    fields.command?.[0] ??
    fields.tool ??
    fields.agent;
  const { label } = traits[action.action];
  return action.label ?? (detail ? `${label} ${detail}` : label.replace(":", ""));
}
