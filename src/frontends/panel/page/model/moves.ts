// The page changes workspace without a reload, at the user's word or the service's.
import { effect } from "@preact/signals";
import { events, follow, state } from "./connection.js";
import { attempt } from "./notices.js";
import { go, workspaceLink } from "./route.js";

/** What the service calls this page. */
export const pageName = crypto.randomUUID();

const inAddress = (): string | null => new URLSearchParams(location.search).get("workspace");

let moving = 0;

async function show(workspace: string): Promise<void> {
  if (moving === 0 && workspace === state.peek()?.workspace) return;
  moving++;
  await follow(workspace).finally(() => moving--);
}

/** Opens a folder as a workspace if need be, and shows its terminal view. */
export async function moveTo(workspace: string): Promise<void> {
  await show(workspace);
  go("terminal");
}

// A reload and the next connection go by the address.
let shown: string | undefined;
effect(() => {
  const workspace = state.value?.workspace;
  if (!workspace || workspace === shown) return;
  const isNew = shown !== undefined && workspace !== inAddress();
  if (isNew) history.pushState(null, "", `${workspaceLink(workspace)}#terminal`);
  else history.replaceState(null, "", workspaceLink(workspace) + location.hash);
  shown = workspace;
  if (isNew) go("terminal");
});

addEventListener("popstate", () => {
  const workspace = inAddress();
  if (workspace && workspace !== shown) attempt(show(workspace));
});

events.on(({ topic, payload }) => {
  if (topic === "frontEnd.moved" && payload.name === pageName) attempt(moveTo(payload.to));
});
