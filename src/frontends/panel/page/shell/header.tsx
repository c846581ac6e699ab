import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { State } from "../../../../client/index.js";
import { ownMenu, setSidebar, showAgent } from "../model/actions.js";
import { route } from "../model/route.js";
import { dark, toggleTheme } from "../model/theme.js";
import { AgentButton } from "../parts/agent.js";
import { IconButton } from "../parts/icon.js";
import { folderName } from "../parts/words.js";

const views = { terminal: "Terminal", overview: "Overview", trace: "Trace", gestures: "Gestures" };

export function Header({ state }: { state: State }): JSX.Element {
  const { agents, activeAgent, panel, workspace } = state;
  const tabs = useRef<HTMLElement>(null);
  useEffect(() => {
    const tab = tabs.current?.querySelector("[aria-current=true]");
    tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [activeAgent]);

  return (
    <header class="header">
      <IconButton
        icon="sidebar"
        label="Sidebar"
        expanded={panel.sidebar}
        onClick={() => setSidebar(!panel.sidebar)}
      />
      <h1 title={workspace}>{folderName(workspace)}</h1>
      <nav class="tabs" aria-label="Agents" ref={tabs}>
        {agents.map((agent) => (
          <AgentButton key={agent.id} agent={agent} onClick={() => showAgent(agent.id)} />
        ))}
      </nav>
      <nav class="views" aria-label="Views">
        {Object.entries(views).map(([view, label]) => (
          <a key={view} href={`#${view}`} aria-current={view === route.value.view && "page"}>
            {label}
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
