import { setTimeout as sleep } from "node:timers/promises";
import type { Supervisor } from "../input/supervisor.js";
import type { RequestOf } from "../protocol/methods.js";
import type { Workspace } from "../workspaces/workspace.js";

/** Time for the news that the focus had already moved on when the desktop was asked. */
const lagMs = 50;

interface FrontEnd {
  workspace: Workspace;
  /** The window that it says it is in. An inherited WINDOWID may be of one that has closed. */
  claimed?: number | null | undefined;
  /** The window that had the focus when it last said that it had. */
  seen?: number | undefined;
  reports: number;
}

/** Knows which window each front end is in, so that a gesture can raise it. */
export class FrontEndWindows {
  /** The last had the focus most recently. */
  readonly #frontEnds = new Map<string, FrontEnd>();

  constructor(private readonly input: Supervisor) {}

  note(
    id: string,
    workspace: Workspace,
    { focus, opening, focusedAt, windowId }: RequestOf<"focus.set">,
  ): void {
    const frontEnd = this.#frontEnds.get(id) ?? { workspace, reports: 0 };
    frontEnd.reports++;
    const isFocused =
      (focus !== "none" && (focusedAt == null || this.#frontEnds.has(id))) || opening;
    // One that comes back after a restart is elsewhere by now, and only its own word counts.
    const isBack = focusedAt != null && windowId != null && !this.#frontEnds.has(id);
    if ((!isFocused && !isBack) || windowId === null) return;
    this.#frontEnds.delete(id);
    this.#frontEnds.set(id, Object.assign(frontEnd, { workspace, claimed: windowId }));
    // With no desktop, or one that keeps its windows to itself, there is nothing to raise.
    if (isFocused && this.input.status.desktop) this.#learn(frontEnd).catch(() => {});
  }

  forget(id: string): void {
    this.#frontEnds.delete(id);
  }

  /** Raises the workspace's front end that was used last, if it has any. */
  async raise(workspace: Workspace): Promise<void> {
    const { claimed, seen } =
      [...this.#frontEnds.values()].findLast((one) => one.workspace === workspace) ?? {};
    const raise = (id: number): Promise<void> => this.input.process.call("raise", id);
    if (claimed)
      await raise(claimed).catch((error) => (seen ? raise(seen) : Promise.reject(error)));
    else if (seen) await raise(seen);
  }

  async #learn(frontEnd: FrontEnd): Promise<void> {
    const { reports } = frontEnd;
    const window = await this.input.process.call("focusedWindow");
    await sleep(lagMs, undefined, { ref: false });
    if (window && frontEnd.reports === reports) frontEnd.seen = window.id;
  }
}
