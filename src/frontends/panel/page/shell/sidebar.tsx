import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { State } from "../../../../client/index.js";
import { projectOf } from "../../../../protocol/addresses.js";
import { unlinkedAt } from "../../../../protocol/reach.js";
import { asking } from "../agents/asking.js";
import { showAgent, visit } from "../model/actions.js";
import { moveTo } from "../model/moves.js";
import { attempt } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { workspaceLink } from "../model/route.js";
import { MachinesOutOfReach, ReachMark } from "../overview/reach.js";
import { AgentButton, AgentState } from "../parts/agent.js";
import { Icon, IconButton } from "../parts/icon.js";
import { Sessions } from "./sessions.js";

export function Sidebar({ state }: { state: State }): JSX.Element {
  return (
    <aside class="sidebar" aria-label="Sidebar">
      <Workspaces state={state} />
      <section aria-label="Agents">
        <h2 class="eyebrow">Agents</h2>
        {state.agents.map((agent) => (
          <AgentButton
            key={agent.id}
            class="row"
            agent={agent}
            onClick={() => showAgent(agent.id)}
          />
        ))}
      </section>
      <Sessions />
    </aside>
  );
}

function takeFocus(field: HTMLInputElement | null): void {
  field?.focus();
}

function Workspaces({ state }: { state: State }): JSX.Element {
  const current = state.workspace;
  const { value } = useQuery("workspace.list", {}, [
    "agent.changed",
    "agents.changed",
    "workspaces.changed",
  ]);
  const [adding, setAdding] = useState(false);

  async function open(form: HTMLFormElement): Promise<void> {
    await moveTo(String(new FormData(form).get("folder")).trim());
    setAdding(false);
  }

  return (
    <section aria-label="Workspaces">
      <div class="heading">
        <h2 class="eyebrow">Workspaces</h2>
        <IconButton
          icon="plus"
          label="Open a folder"
          expanded={adding}
          onClick={() => setAdding(!adding)}
        />
      </div>
      {adding && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            attempt(open(event.currentTarget));
          }}
        >
          <input
            name="folder"
            aria-label="Folder"
            placeholder={
              state.remotes?.[0]
                ? `~/project or ${state.remotes[0].name}:~/project`
                : "~/path/to/project"
            }
            maxLength={4096}
            required
            ref={takeFocus}
          />
        </form>
      )}
      {value?.workspaces.map(({ folder, agents }) => {
        const machine = unlinkedAt(state, folder);
        const pressing =
          agents.find(({ state }) => state === "blocked") ??
          agents.find(({ unseen }) => unseen) ??
          agents.find(({ state }) => state === "working");
        return (
          <div key={folder} class="project">
            <a
              class="row"
              href={workspaceLink(folder)}
              title={folder}
              aria-current={folder === current}
              onClick={(event) => {
                // With a modifier, it opens in another tab.
                if (event.ctrlKey || event.metaKey || event.shiftKey) return;
                event.preventDefault();
                visit(folder);
              }}
            >
              <Icon name="folder" />
              <span class="grow">{projectOf(folder)}</span>{" "}
              {machine && <ReachMark machine={machine} />}
              {!machine && pressing && folder !== current && <AgentState agent={pressing} />}
            </a>
            {value.workspaces.length > 1 && (
              <IconButton
                icon="close"
                label={`Close ${projectOf(folder)}`}
                onClick={() => {
                  asking.value = { kind: "close project", workspace: folder };
                }}
              />
            )}
          </div>
        );
      })}
      <MachinesOutOfReach saysWhy={false} />
    </section>
  );
}
