import type { ServiceEvent } from "./events.js";
import type { State } from "./state.js";

/** The state after one more event. Events of other workspaces only advance `seq`. */
export function reduce(before: State, event: ServiceEvent): State {
  const state = { ...before, seq: event.seq };
  if (event.workspace !== undefined && event.workspace !== state.workspace) return state;

  switch (event.topic) {
    case "agent.switched":
      return { ...state, activeAgent: event.payload.to };
    case "agent.changed": {
      const changed = event.payload;
      return {
        ...state,
        agents: state.agents.map((agent) => (agent.id === changed.id ? changed : agent)),
      };
    }
    case "agents.changed":
      return { ...state, agents: event.payload.agents };
    case "attention.changed":
      return { ...state, attention: event.payload.attention };
    case "remotes.changed":
      return { ...state, remotes: event.payload.remotes };
    case "config.problems":
      return { ...state, configProblems: event.payload.problems };
    case "storage.changed":
      return { ...state, storageProblem: event.payload.problem };
    case "panel.menu":
      return { ...state, panel: { ...state.panel, menu: event.payload.open } };
    case "panel.sidebar":
      return { ...state, panel: { ...state.panel, sidebar: event.payload.open } };
    case "draft.changed": {
      const drafts = Object.entries({ ...state.drafts, [event.agentId ?? ""]: event.payload.text });
      return { ...state, drafts: Object.fromEntries(drafts.filter(([, text]) => text !== "")) };
    }
    case "panes.changed":
      return { ...state, panes: event.payload.panes };
    case "terminal.changed":
      return { ...state, terminal: event.payload };
    case "input.changed":
      return { ...state, input: event.payload };
    default:
      return state;
  }
}
