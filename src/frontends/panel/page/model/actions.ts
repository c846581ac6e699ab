import { effect, signal } from "@preact/signals";
import type { RequestOf } from "../../../../client/index.js";
import { era, events, isHere, isOutage, request, state } from "./connection.js";
import { moveTo } from "./moves.js";
import { attempt, notice } from "./notices.js";
import { go } from "./route.js";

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

/** Unlike the method `agent.switch`, this leaves an agent that has exited with its last words. */
function switchTo(agent: string, workspace = state.peek()?.workspace): Promise<unknown> {
  return request("action.run", { workspace, action: "agent.switch", agent }).catch(noteOutage);
}

export function showAgent(agent: string): void {
  attempt(switchTo(agent));
  go("terminal");
}

/** Takes this page to a workspace's terminal view, and there to an agent. */
export function visit(workspace: string, agent?: string): void {
  const switched = agent ? switchTo(agent, workspace) : Promise.resolve();
  attempt(switched.then(() => moveTo(workspace)));
}

/** Goes to whoever needs the user most. With no workspace named, that may be in any. */
export function attend(): void {
  run({ action: "agent.attention", workspace: null });
}

export function closePane(agent: string): void {
  const agents = state.peek()?.panes?.filter((id) => id !== agent) ?? [];
  attempt(request("panes.set", { agents }).catch(noteOutage));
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
