import { EventEmitter } from "node:events";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Agent } from "../agents/agent.js";
import type { Habitat } from "../agents/habitat.js";
import { notifyClickably } from "../platform/desktop.js";
import type { AttentionEntry } from "../protocol/attention.js";
import { reasons } from "../protocol/reasons.js";
import { gistOf } from "./gist.js";

/** The agents that need the user, over all workspaces, and the notifications that say so. */
export class AttentionQueue extends EventEmitter<{ clicked: [agent: Agent] }> {
  #waiting = new Map<Agent, AttentionEntry>();
  /** Each takes down the agent's notification. */
  readonly #notifications = new Map<Agent, () => void>();

  constructor(
    private readonly habitat: Pick<Habitat, "publish" | "environmentOf">,
    /** Whether a notification has to say which project it is about. */
    private readonly hasSeveralWorkspaces: () => boolean,
  ) {
    super();
  }

  /** The head first. */
  get entries(): AttentionEntry[] {
    return [...this.#waiting.values()];
  }

  /** In the same order. */
  get agents(): Agent[] {
    return [...this.#waiting.keys()];
  }

  /** Gives an agent the place that its news earns it, or none. */
  review(agent: Agent): void {
    const entry = entryOf(agent);
    if (isDeepStrictEqual(entry, this.#waiting.get(agent))) return;
    if (entry) {
      const all = [...this.#waiting.set(agent, entry)];
      all.sort(
        ([, a], [, b]) => reasons[a.reason].rank - reasons[b.reason].rank || a.since - b.since,
      );
      this.#waiting = new Map(all);
    } else {
      this.#waiting.delete(agent);
      this.#withdraw(agent);
    }
    this.habitat.publish("attention.changed", { attention: this.entries });
  }

  /** Shows a notification, in place of the agent's last. */
  call(agent: Agent, what: string, detail: string): void {
    const { name, notify } = agent.definition;
    if (!notify) return;
    const where = this.hasSeveralWorkspaces() ? ` in ${basename(agent.folder)}` : "";
    const env = this.habitat.environmentOf(agent.folder);
    const onClick = (): unknown => this.emit("clicked", agent);
    this.#withdraw(agent);
    this.#notifications.set(
      agent,
      notifyClickably(env, `${name} ${what}${where}`, detail, onClick),
    );
  }

  /** A click on them would reach nobody. */
  withdrawAll(): void {
    for (const agent of [...this.#notifications.keys()]) this.#withdraw(agent);
  }

  #withdraw(agent: Agent): void {
    this.#notifications.get(agent)?.();
    this.#notifications.delete(agent);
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
