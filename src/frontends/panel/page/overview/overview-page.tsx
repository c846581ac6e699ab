import "../styles/overview.css";
import type { JSX } from "preact";
import type { State } from "../../../../client/index.js";
import { useQuery } from "../model/query.js";
import { Projects } from "./projects.js";
import { Queue } from "./queue.js";

/** The queue has a height of its own, so that it never pushes the projects about. */
export function OverviewPage({ state }: { state: State }): JSX.Element {
  const { value, error } = useQuery("workspace.list", {}, [
    "workspaces.changed",
    "agents.changed",
    "agent.changed",
    "agent.switched",
  ]);
  const workspaces = value?.workspaces ?? [];
  const folders = workspaces.map(({ folder }) => folder);
  return (
    <div class="sheet overview">
      <Queue entries={state.attention ?? []} folders={folders} />
      {error && <p class="empty">{error}</p>}
      {value && <Projects workspaces={workspaces} here={state.workspace} />}
    </div>
  );
}
