import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Agent } from "../agents/agent.js";
import type { Habitat } from "../agents/habitat.js";
import { notifyClickably } from "../platform/desktop.js";
import { projectOf } from "../protocol/addresses.js";
import type { AttentionEntry } from "../protocol/attention.js";
import { reasons } from "../protocol/reasons.js";
import type { Seat } from "../store/seats.js";
import { gistOf } from "./gist.js";

const keyOf = ({ workspace, agentId }: Seat): string => `${agentId} ${workspace}`;

/** The agents that need the user, over all workspaces, and the notifications that say so. */
export class AttentionQueue extends EventEmitter<{ clicked: [seat: Seat] }> {
  readonly #waiting = new Map<Agent, AttentionEntry>();
  #elsewhere: AttentionEntry[] = [];
  /** Each takes down the agent's notification. */
  readonly #notifications = new Map<string, () => void>();

  constructor(
    private readonly habitat: Pick<Habitat, "publish" | "environmentOf">,
    /** Whether a notification has to say which project it is about. */
    private readonly hasSeveralWorkspaces: () => boolean,
  ) {
    super();
  }

  /** The head first. */
  get entries(): AttentionEntry[] {
    return [...this.#waiting.values(), ...this.#elsewhere].sort(
      (a, b) => reasons[a.reason].rank - reasons[b.reason].rank || a.since - b.since,
    );
  }

  /** Gives an agent the place that its news earns it, or none. */
  review(agent: Agent): void {
    const entry = entryOf(agent);
    if (isDeepStrictEqual(entry, this.#waiting.get(agent))) return;
    if (entry) {
      this.#waiting.set(agent, entry);
    } else {
      this.#waiting.delete(agent);
      this.#withdraw(keyOf({ workspace: agent.folder, agentId: agent.id }));
    }
    this.habitat.publish("attention.changed", { attention: this.entries });
  }

  /** Replaces the entries of other machines. */
  setElsewhere(entries: AttentionEntry[]): void {
    if (isDeepStrictEqual(entries, this.#elsewhere)) return;
    const staying = new Set(entries.map(keyOf));
    for (const key of this.#elsewhere.map(keyOf)) if (!staying.has(key)) this.#withdraw(key);
    this.#elsewhere = entries;
    this.habitat.publish("attention.changed", { attention: this.entries });
  }

  call({ folder: workspace, id: agentId, definition }: Agent, what: string, detail: string): void {
    if (definition.notify)
      this.notify({ workspace, agentId }, `${definition.name} ${what}`, detail);
  }

  /** Shows a notification, in place of the agent's last. */
  notify(seat: Seat, title: string, detail: string): void {
    const where = this.hasSeveralWorkspaces() ? ` in ${projectOf(seat.workspace)}` : "";
    const env = this.habitat.environmentOf(seat.workspace);
    const onClick = (): unknown => this.emit("clicked", seat);
    this.#withdraw(keyOf(seat));
    this.#notifications.set(keyOf(seat), notifyClickably(env, title + where, detail, onClick));
  }

  /** A click on them would reach nobody. */
  withdrawAll(): void {
    for (const key of [...this.#notifications.keys()]) this.#withdraw(key);
  }

  #withdraw(key: string): void {
    this.#notifications.get(key)?.();
    this.#notifications.delete(key);
  }
}

function entryOf(agent: Agent): AttentionEntry | undefined {
  const { dialog, outcome } = agent.news;
  if (agent.isClosed || !(dialog || outcome)) return undefined;
  const { name, request } = agent.status;
  const who = { workspace: agent.folder, agentId: agent.id, name };
  if (dialog) {
    const { since, text } = dialog;
    return { ...who, reason: "blocked", since, text: gistOf(text), ...(request && { request }) };
  }
  const { failed, since = 0, text = "" } = outcome ?? {};
  return { ...who, reason: failed ? "failed" : "replied", since, text };
}
