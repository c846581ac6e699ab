import type { JSX } from "preact";
import type { ResponseOf } from "../../../../client/index.js";
import { unlinkedAt } from "../../../../protocol/reach.js";
import { counted } from "../../../../protocol/words.js";
import { visit } from "../model/actions.js";
import { state } from "../model/connection.js";
import { AgentState } from "../parts/agent.js";
import { Icon } from "../parts/icon.js";
import { SteadyList } from "../parts/steady-list.js";
import { projectName } from "./project-name.js";
import { MachinesOutOfReach, ReachMark } from "./reach.js";

type Workspace = ResponseOf<"workspace.list">["workspaces"][number];

export function Projects(props: { workspaces: Workspace[]; here: string }): JSX.Element {
  const folders = props.workspaces.map(({ folder }) => folder);
  const named = props.workspaces
    .map((workspace) => ({ ...workspace, name: projectName(workspace.folder, folders) }))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  const agents = named.flatMap((workspace) => workspace.agents);
  const working = agents.filter((agent) => agent.state === "working").length;
  return (
    <section class="projects" aria-label="Projects">
      <header class="heading">
        <h2 class="eyebrow">Projects</h2>
        <span class="hint">
          {counted(agents.length, "agent")} in {counted(named.length, "project")}
          {working > 0 && `, ${working} working`}
        </span>
      </header>
      <MachinesOutOfReach saysWhy />
      <SteadyList items={named} keyOf={({ folder }) => folder} gone="Closed">
        {(project) => <Project {...project} isHere={project.folder === props.here} />}
      </SteadyList>
    </section>
  );
}

function Project(props: Workspace & { name: string; isHere: boolean }): JSX.Element {
  const { folder, name, agents, activeAgent, isHere } = props;
  const machine = unlinkedAt(state.value ?? {}, folder);
  return (
    <section class="project-agents" aria-label={name}>
      <button
        type="button"
        class="row"
        title={folder}
        aria-current={isHere}
        onClick={() => visit(folder)}
      >
        <Icon name="folder" />
        <span>{name}</span>
      </button>
      <SteadyList class="seats" items={agents} keyOf={({ id }) => id} gone="Closed">
        {(agent) => (
          <button
            type="button"
            class="row"
            title={[agent.name, agent.worktree?.branch].filter(Boolean).join(", on ")}
            data-state={machine?.state ?? agent.state}
            data-active={agent.id === activeAgent}
            onClick={() => visit(folder, agent.id)}
          >
            <span>{agent.name}</span>{" "}
            {machine ? <ReachMark machine={machine} /> : <AgentState agent={agent} />}
          </button>
        )}
      </SteadyList>
    </section>
  );
}
