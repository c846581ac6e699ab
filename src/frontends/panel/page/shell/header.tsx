import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AttentionEntry, State } from "../../../../client/index.js";
import { projectOf } from "../../../../protocol/addresses.js";
import { askAbout } from "../agents/asking.js";
import { attend, ownMenu, setSidebar, showAgent } from "../model/actions.js";
import { route } from "../model/route.js";
import { dark, toggleTheme } from "../model/theme.js";
import { unsavedFiles } from "../model/unsaved-files.js";
import { AgentButton } from "../parts/agent.js";
import { Icon, IconButton } from "../parts/icon.js";

const views = {
  terminal: "Terminal",
  overview: "Overview",
  files: "Files",
  review: "Review",
  trace: "Trace",
  usage: "Usage",
  gestures: "Gestures",
};

/** With more, the tabs get a row of their own. */
const fewAgents = 3;
/** With more, a mark stands for each state. */
const severalAgents = 6;

const phone = matchMedia("(max-width: 640px)");
const isPhone = signal(phone.matches);
phone.addEventListener("change", () => {
  isPhone.value = phone.matches;
});

export function Header({ state }: { state: State }): JSX.Element {
  const { agents, activeAgent, panel, workspace } = state;
  const tabs = useRef<HTMLElement>(null);
  useEffect(() => {
    const tab = tabs.current?.querySelector("[aria-current=true]");
    tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [activeAgent]);

  return (
    <header class="header" data-crowded={agents.length > fewAgents}>
      <IconButton
        icon="sidebar"
        label="Sidebar"
        expanded={panel.sidebar}
        onClick={() => setSidebar(!panel.sidebar)}
      />
      <h1 title={workspace}>{projectOf(workspace)}</h1>
      <nav
        class="tabs"
        aria-label="Agents"
        ref={tabs}
        data-marks={agents.length > (isPhone.value ? fewAgents : severalAgents)}
      >
        {agents.map((agent) => (
          <AgentButton key={agent.id} agent={agent} onClick={() => showAgent(agent.id)} />
        ))}
        <IconButton icon="plus" label="New agent" onClick={() => askAbout("new")} />
      </nav>
      <Waiting entries={state.attention ?? []} />
      <nav class="views" aria-label="Views">
        {Object.entries(views).map(([view, label]) => (
          <a key={view} href={`#${view}`} aria-current={view === route.value.view && "page"}>
            {label}
            {view === "files" && <UnsavedMark />}
          </a>
        ))}
      </nav>
      <IconButton
        icon="theme"
        label={dark.value ? "Light theme" : "Dark theme"}
        onClick={toggleTheme}
      />
      <IconButton
        icon="menu"
        label="Menu (Ctrl+])"
        onClick={() => {
          ownMenu.value = true;
        }}
      />
    </header>
  );
}

function UnsavedMark(): JSX.Element | null {
  const names = unsavedFiles.value.map(
    ({ path, workspace }) => `${path} in ${projectOf(workspace)}`,
  );
  return names.length > 0 ? (
    <span class="unsaved" title={`Not saved: ${names.join(", ")}`} />
  ) : null;
}

/** How many wait in all projects. It is always there, so that its coming moves nothing. */
function Waiting({ entries }: { entries: AttentionEntry[] }): JSX.Element {
  const lines = entries.map(
    ({ name, workspace, text }) => `${name} in ${projectOf(workspace)}: ${text}`,
  );
  return (
    <button
      type="button"
      class="waiting"
      data-reason={entries[0]?.reason}
      title={lines.join("\n") || "No agent needs you, in any project"}
      onClick={attend}
    >
      <Icon name="bell" />
      <span>{entries.length} waiting</span>
    </button>
  );
}
