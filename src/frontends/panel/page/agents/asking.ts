import { signal } from "@preact/signals";
import type { AgentStatus } from "../../../../client/index.js";
import { state } from "../model/connection.js";

/** What a dialog is about, as it was at its opening. The page may move on behind it. */
export interface Subject {
  workspace: string;
  agent: AgentStatus;
  agents: AgentStatus[];
}

export type AgentQuestion = "more" | "new" | "fork" | "rename" | "merge" | "close";

type Question = ({ kind: AgentQuestion } & Subject) | { kind: "close project"; workspace: string };

/** The dialog that is open about an agent or a project. */
export const asking = signal<Question | null>(null);

export function askAbout(kind: AgentQuestion, id = state.peek()?.activeAgent): void {
  const { workspace = "", agents = [] } = state.peek() ?? {};
  const agent = agents.find((one) => one.id === id);
  if (agent) asking.value = { kind, workspace, agent, agents };
}

export function stopAsking(): void {
  asking.value = null;
}
