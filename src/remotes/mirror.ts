import { isDeepStrictEqual } from "node:util";
import { lastNameOf, splitWorkspace } from "../protocol/addresses.js";
import type { AttentionEntry } from "../protocol/attention.js";
import { FlickmuxError, hasCode } from "../protocol/errors.js";
import type { Publish, ServiceEvent } from "../protocol/events.js";
import { reduce } from "../protocol/reducer.js";
import type { State } from "../protocol/state.js";
import { isOwn } from "./incoming.js";
import type { Asker } from "./machine.js";

/** What is a workspace's own in its state. */
export type Outline = Pick<State, "workspace" | "activeAgent" | "agents" | "panes" | "drafts">;

/**
 * What is known of one machine's workspaces. It changes only together with an event of this
 * service's, so a front end follows it like a workspace here, and nothing waits for the network.
 */
export class Mirror {
  attention: AttentionEntry[] = [];
  readonly #outlines = new Map<string, Outline>();
  /** Each collects the events that come while a state is on its way. */
  readonly #meanwhile = new Set<ServiceEvent[]>();

  constructor(
    private readonly machine: string,
    private readonly publish: Publish,
    /** The workspaces, their agents or the attention queue may have changed. */
    private readonly onChange: () => void,
    inherited: Outline[] = [],
  ) {
    for (const outline of inherited) this.#outlines.set(outline.workspace, outline);
  }

  get outlines(): Outline[] {
    return [...this.#outlines.values()];
  }

  get(workspace: string): Outline | undefined {
    return this.#outlines.get(workspace);
  }

  /** The open workspaces that a folder means: the one with that path, or those with that name. With none, all. */
  matching(folder: string): Outline[] {
    const exact = this.get(`${this.machine}:${folder}`);
    if (exact) return [exact];
    return this.outlines.filter(
      (one) => folder === "" || lastNameOf(pathOf(one.workspace)) === folder,
    );
  }

  /** Fetches everything anew, and tells of what differs. */
  async catchUp(ask: Asker): Promise<void> {
    const [list, since] = await this.#watching(ask("workspace.list", {}));
    if (!since.some(({ topic }) => topic === "attention.changed"))
      this.#setAttention(list.attention);
    await this.#list(ask, lastListed(since) ?? list.workspaces.map(({ folder }) => folder), true);
  }

  /** Fetches a workspace, which opens it there. */
  async open(ask: Asker, folder: string): Promise<Outline> {
    const [state, since] = await this.#watching(ask("state.get", { workspace: folder }));
    const later = since.filter(({ seq }) => seq > state.seq);
    const { workspace, activeAgent, agents, panes = [], drafts } = later.reduce(reduce, state);
    if (lastListed(later)?.includes(pathOf(workspace)) === false)
      throw new FlickmuxError("unknown_workspace", `${workspace} has been closed.`);
    const outline = { workspace, activeAgent, agents, panes, drafts };
    const before = this.get(workspace);
    this.#outlines.set(workspace, outline);
    if (before) this.#tellOfDifferences(before, outline);
    this.onChange();
    return outline;
  }

  receive(event: ServiceEvent, ask: Asker): void {
    for (const events of this.#meanwhile) events.push(event);
    const { topic, payload, workspace, agentId, sessionId } = event;
    if (topic === "attention.changed") {
      this.#setAttention(payload.attention);
    } else if (topic === "workspaces.changed") {
      this.#list(ask, payload.folders, false).catch(unlessOutOfReach);
    } else if (workspace) {
      const outline = this.get(workspace);
      if (outline) this.#outlines.set(workspace, reduce(outline as State, event));
      this.publish(topic, payload, {
        workspace,
        ...(agentId && { agentId }),
        ...(sessionId && { sessionId }),
      });
      if (topic === "agents.changed" || topic.startsWith("agent.")) this.onChange();
    } else if (topic === "usage.changed") {
      // With no workspace, it would come back for ever from a machine that has also joined this one.
      for (const own of this.#outlines.keys()) this.publish(topic, payload, { workspace: own });
    }
  }

  async #list(ask: Asker, folders: string[], afresh: boolean): Promise<void> {
    const open = folders.map((folder) => `${this.machine}:${folder}`).filter(isOwn);
    for (const known of this.#outlines.keys())
      if (!open.includes(known)) this.#outlines.delete(known);
    this.onChange();
    const wanted = open.filter((workspace) => afresh || !this.#outlines.has(workspace));
    // One whose name has a control character is not found by what is left of it. The others still count.
    const leaveOut = (error: unknown): void => {
      if (!hasCode(error, "unknown_workspace")) throw error;
    };
    await Promise.all(wanted.map((workspace) => this.open(ask, pathOf(workspace)).catch(leaveOut)));
  }

  #setAttention(entries: AttentionEntry[] = []): void {
    this.attention = entries.filter(({ workspace }) => isOwn(workspace));
    this.onChange();
  }

  async #watching<T>(answer: Promise<T>): Promise<[T, ServiceEvent[]]> {
    const events: ServiceEvent[] = [];
    this.#meanwhile.add(events);
    try {
      return [await answer, events];
    } finally {
      this.#meanwhile.delete(events);
    }
  }

  #tellOfDifferences(before: Outline, now: Outline): void {
    const { workspace, agents, panes = [], activeAgent: to } = now;
    if (!isDeepStrictEqual(before.agents, agents))
      this.publish("agents.changed", { agents }, { workspace });
    if (!isDeepStrictEqual(before.panes, panes))
      this.publish("panes.changed", { panes }, { workspace });
    if (before.activeAgent !== to)
      this.publish("agent.switched", { from: before.activeAgent, to }, { workspace, agentId: to });
    const [had, has] = [
      new Map(Object.entries(before.drafts)),
      new Map(Object.entries(now.drafts)),
    ];
    for (const agentId of new Set([...had.keys(), ...has.keys()])) {
      const text = has.get(agentId);
      if (text !== had.get(agentId))
        this.publish("draft.changed", { text: text ?? "" }, { workspace, agentId });
    }
  }
}

const lastListed = (events: ServiceEvent[]): string[] | undefined =>
  events.findLast((event) => event.topic === "workspaces.changed")?.payload.folders;

/** A workspace as its own machine names it. */
export const pathOf = (workspace: string): string => splitWorkspace(workspace)?.folder ?? workspace;

/** For work that the next link does again. */
export function unlessOutOfReach(error: unknown): void {
  if (!hasCode(error, "unreachable")) console.error(error);
}
