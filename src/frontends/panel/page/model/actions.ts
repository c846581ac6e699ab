import { effect, signal } from "@preact/signals";
import type { RequestOf } from "../../../../client/index.js";
import { era, events, isHere, isOutage, request, state } from "./connection.js";
import { attempt, notice } from "./notices.js";
import { go, workspaceLink } from "./route.js";

/** The menu was opened from this page. It opens at once, and in no other front end. */
export const ownMenu = signal(false);

let astray = false;
effect(() => {
  if (era.value) astray = false;
});

/** An action has met this outage, so the keys after it may be meant for another agent. */
export function isAstray(): boolean {
  return astray;
}

function noteOutage(error: unknown): never {
  astray ||= isOutage(error);
  throw error;
}

export function run(action: RequestOf<"action.run">): void {
  attempt(
    request("action.run", action).then(({ message }) => {
      notice.value = { text: message, tone: "good" };
    }, noteOutage),
  );
}

export function showAgent(agent: string): void {
  attempt(request("agent.switch", { agent }).catch(noteOutage));
  go("terminal");
}

/** Takes this page to a workspace's terminal view, and there to an agent. */
export function visit(workspace: string, agent?: string): void {
  const switched = agent && request("action.run", { workspace, action: "agent.switch", agent });
  attempt(
    Promise.resolve(switched).then(() => {
      if (workspace === state.peek()?.workspace) go("terminal");
      else location.assign(workspaceLink(workspace));
    }),
  );
}

export function setSidebar(open: boolean): void {
  attempt(request("panel.set", { part: "sidebar", open }));
}

export function closeMenu(): void {
  ownMenu.value = false;
  const before = state.value;
  if (!before?.panel.menu) return;
  // The next key must not find the menu still open.
  state.value = { ...before, panel: { ...before.panel, menu: false } };
  attempt(request("panel.set", { part: "menu", open: false }));
}

export function togglePause(): void {
  attempt(request("input.pause", { paused: !state.value?.input.paused }));
}

events.on((event) => {
  if (event.topic === "panel.menu" && event.payload.open && isHere(event)) ownMenu.value = false;
});
