import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentStatus } from "../../../../client/index.js";
import { era, request } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { sentence } from "../parts/words.js";
import { Composer } from "./composer.js";
import { focusOn, focusRequest } from "./focus-request.js";
import { LiveTerminal } from "./live-terminal.js";
import { Queue } from "./queue.js";

/** The terminal view: the active agent's screen, and the input under it. */
export function Stage({ agent }: { agent: AgentStatus }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const terminal = useRef<LiveTerminal | null>(null);
  const prompt = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    terminal.current = element.current && new LiveTerminal(element.current);
    return () => terminal.current?.close();
  }, []);

  useLayoutEffect(() => {
    const target = focusRequest.value.place === "terminal" ? terminal : prompt;
    // A menu that is closing gives the focus back first.
    queueMicrotask(() => target.current?.focus());
  }, [focusRequest.value]);

  return (
    <div class="stage">
      <section class="screen" aria-label={`Terminal of ${agent.name}`} data-stale={!era.value}>
        <div class="terminal-box" ref={element} />
        {era.value > 0 && <Situation agent={agent} />}
      </section>
      <Queue key={agent.id} agent={agent} />
      <Composer agent={agent} box={prompt} />
    </div>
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
      <div class="situation" role="alert">
        <p>
          <strong>{name} is not running.</strong> {exit && sentence(exit.reason)}
        </p>
        {kind !== "terminal" && (
          <button type="button" onClick={() => restart(true)}>
            Start afresh
          </button>
        )}
        <button type="button" class="primary" onClick={() => restart(false)}>
          Restart
        </button>
      </div>
    );
  }
  if (state !== "blocked" && state !== "unknown") return null;
  return (
    <div class="situation asking" role="alert">
      <p>
        <strong>Needs you:</strong> {dialog ?? "it may be showing a first-run dialog"}
      </p>
      <button type="button" class="primary" onClick={() => focusOn("terminal")}>
        Answer in the terminal
      </button>
    </div>
  );
}
