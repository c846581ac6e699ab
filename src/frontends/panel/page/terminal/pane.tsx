import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentStatus } from "../../../../client/index.js";
import { limits } from "../../../../protocol/limits.js";
import { askAbout } from "../agents/asking.js";
import { closePane, run, showAgent } from "../model/actions.js";
import { lostMachine, outage, request, state } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { agentById, tint } from "../parts/agent.js";
import { LastChanges } from "../parts/changes-link.js";
import { IconButton } from "../parts/icon.js";
import { sentence } from "../parts/words.js";
import { focusOn } from "./focus-request.js";
import type { LiveTerminal } from "./live-terminal.js";
import type { Screens } from "./screens.js";

interface PaneProps {
  id: string;
  terminal: LiveTerminal;
  screens: Screens;
}

/** An agent's screen under a heading. Nothing lies over the screen, which may hold an error. */
export function Pane({ id, terminal, screens }: PaneProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (box.current ? screens.mount(terminal, box.current) : undefined), []);
  const agent = agentById(id);
  const isActive = screens.focus.value === id;

  function onPointerDown({ button, target }: PointerEvent): void {
    const isOnTool = target instanceof Element && target.closest(".icon-button");
    if (button === 0 && !isActive && !isOnTool && !outage.peek()) showAgent(id);
  }

  return (
    <section
      class="screen"
      style={tint(id)}
      aria-label={`Terminal of ${agent?.name ?? id}`}
      aria-current={isActive}
      data-stale={Boolean(outage.value ?? lostMachine.value)}
      onPointerDown={onPointerDown}
      onMouseDownCapture={(event) => isActive || keepFocusAway(event)}
      onContextMenuCapture={(event) => isActive || event.stopPropagation()}
    >
      <div class="pane-heading">{agent && <Heading agent={agent} screens={screens} />}</div>
      <div class="terminal-room" data-docks={agent?.kind === "desktop" ? id : undefined}>
        <div class="terminal-box" ref={box} />
      </div>
    </section>
  );
}

/** xterm.js takes the focus at any press, also one that will not make its pane the active one. */
function keepFocusAway(event: MouseEvent): void {
  if (event.button === 0 && !outage.peek()) return;
  event.preventDefault();
  event.stopPropagation();
}

function Heading({ agent, screens }: { agent: AgentStatus; screens: Screens }): JSX.Element {
  const { id, name, worktree } = agent;
  const shown = screens.panes.value.length;
  const { agents = [], panes = [] } = state.value ?? {};
  const most = Math.min(limits.panes, screens.room.value, agents.length);
  return (
    <>
      <span class="agent-name">{name}</span>
      {worktree && <code title={worktree.folder}>{worktree.branch}</code>}
      <span class="keys-here">keys go here</span>
      {panes.length > screens.room.value && (
        <span class="no-room">No room for {panes.length} side by side</span>
      )}
      {!outage.value && !lostMachine.value && <Situation agent={agent} />}
      <span class="tools">
        <LastChanges key={agent.sessionId} session={agent.sessionId} />
        {Math.max(shown, panes.length) < most && (
          <IconButton
            icon="split"
            label="Side by side"
            onClick={() => run({ action: "panel.split" })}
          />
        )}
        <IconButton icon="more" label={`More for ${name}`} onClick={() => askAbout("more", id)} />
        {shown > 1 && (
          <IconButton icon="close" label={`Hide ${name}`} onClick={() => closePane(id)} />
        )}
      </span>
    </>
  );
}

/** What the screen alone does not explain. */
function Situation({ agent }: { agent: AgentStatus }): JSX.Element | null {
  const { id, name, kind, state, exit, dialog } = agent;
  const restart = (fresh: boolean): void => {
    attempt(request("agent.restart", { agent: id, fresh }));
    focusOn("prompt");
  };

  if (state === "exited" || state === "stopped") {
    return (
      <div key={state} class={`situation ${state}`} role="alert">
        <p>
          <strong>{name} is not running.</strong> {exit && sentence(exit.reason)}
        </p>
        <span class="buttons">
          {kind !== "terminal" && (
            <button type="button" onClick={() => restart(true)}>
              Start afresh
            </button>
          )}
          <button type="button" class="primary" onClick={() => restart(false)}>
            Restart
          </button>
        </span>
      </div>
    );
  }
  if (state !== "blocked" && state !== "unknown") return null;
  const question = dialog ?? "it may be showing a first-run dialog";
  return (
    <div key="asking" class="situation asking" role="alert">
      <p title={question}>
        <strong>Needs you:</strong> {question}
      </p>
      <button
        type="button"
        class="primary"
        aria-label="Answer in the terminal"
        onClick={() => focusOn("terminal")}
      >
        Answer
      </button>
    </div>
  );
}
