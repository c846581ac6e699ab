import type { ComponentChildren, JSX } from "preact";
import type { AgentStatus } from "../../../../client/index.js";
import { stateInWords } from "../../../../protocol/reasons.js";
import { shortName } from "../../../../protocol/task-words.js";
import { state } from "../model/connection.js";

/** The terminal front end's colours. */
const agentColours = ["#87d7ff", "#ffaf5f", "#87d787", "#d7afff", "#ff8787", "#d7d787"];
const strangerColour = "#b4bac6";

export function agentById(id: string): AgentStatus | undefined {
  return state.value?.agents.find((agent) => agent.id === id);
}

/** A style that makes an agent's colour the accent of an element. */
export function tint(id: string): Record<string, string> {
  const index = state.value?.agents.findIndex((agent) => agent.id === id) ?? -1;
  return { "--accent": agentColours[index % agentColours.length] ?? strangerColour };
}

export function AgentName({ id }: { id: string }): JSX.Element {
  return (
    <span class="agent-name" style={tint(id)}>
      {id === "user" ? "You" : (agentById(id)?.name ?? shortName(id, state.value?.workspace ?? ""))}
    </span>
  );
}

export function AgentState({ agent }: { agent: AgentStatus }): JSX.Element {
  const word = stateInWords(agent);
  return (
    <span class="agent-state" data-state={word}>
      {word}
    </span>
  );
}

interface AgentButtonProps {
  agent: AgentStatus;
  class?: string;
  autofocus?: boolean;
  children?: ComponentChildren;
  onClick(): void;
}

export function AgentButton({ agent, children, ...rest }: AgentButtonProps): JSX.Element {
  const active = agent.id === state.value?.activeAgent;
  return (
    <button
      type="button"
      style={tint(agent.id)}
      aria-current={active}
      title={`${agent.name}: ${stateInWords(agent)}`}
      {...rest}
    >
      <span class="agent-name">{agent.name}</span> <AgentState agent={agent} /> {children}
    </button>
  );
}
