import { signal } from "@preact/signals";

export const views = ["terminal", "overview", "trace", "gestures"] as const;

export interface Route {
  view: (typeof views)[number];
  /** What the trace view shows, as in `#trace/session/ID/TURN`. */
  kind?: string;
  id?: string;
  turnId?: string;
}

function current(): Route {
  const [view, kind, id, turnId] = location.hash.slice(1).split("/");
  return { view: views.find((one) => one === view) ?? "terminal", kind, id, turnId };
}

export const route = signal(current());

addEventListener("hashchange", () => {
  route.value = current();
});

export function go(path: string): void {
  location.hash = path;
  route.value = current();
}

/** This page on another workspace, or with none on the one that the panel was started in. */
export function workspaceLink(folder: string | null): string {
  const query = new URLSearchParams(location.search);
  if (folder) query.set("workspace", folder);
  else query.delete("workspace");
  return `?${query}`;
}
