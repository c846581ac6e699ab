import type { Agent } from "../agents/agent.js";
import type { Focus } from "../protocol/methods.js";

export interface FrontEnd {
  /** The folder of its workspace. */
  workspace: string;
  focus: Focus;
  /** The agent that it stays on. */
  pinned: Agent | null;
}

/** The connected front ends that have had the focus. */
export class FrontEnds {
  /** The last had it most recently. */
  #known = new Map<string, FrontEnd & { at: number }>();
  /** The one whose docked window has the focus, which counts as its own. */
  docked: string | undefined;

  get latest(): FrontEnd | undefined {
    return this.#all.at(-1);
  }

  /** The id of the one that has the focus now. */
  get focused(): string | undefined {
    return this.#all.find(({ focus }) => focus !== "none")?.id;
  }

  get(id: string): FrontEnd | undefined {
    return this.#known.get(id);
  }

  of(workspace: string): FrontEnd[] {
    return this.#all.filter((one) => one.workspace === workspace);
  }

  /** `focusedAt` is given by one that comes back after a restart, and that takes its old place. */
  note(id: string, frontEnd: FrontEnd, focusedAt?: number | null): void {
    const known = this.#known.get(id);
    const hasFocus = frontEnd.focus !== "none";
    const isBack = !known && focusedAt != null;
    const at = isBack ? focusedAt : hasFocus ? Date.now() : known?.at;
    if (at == null) return;
    if (hasFocus) this.#known.delete(id);
    this.#known.set(id, { ...frontEnd, at });
    if (isBack) this.#known = new Map([...this.#known].sort(([, a], [, b]) => a.at - b.at));
    // Only one window has focus, whether or not the others have said so.
    for (const other of [...this.#known.values()].slice(0, -1)) other.focus = "none";
  }

  forget(id: string): void {
    this.#known.delete(id);
  }

  get #all(): (FrontEnd & { id: string })[] {
    return [...this.#known].map(([id, one]) => ({
      ...one,
      id,
      focus: id === this.docked ? "input" : one.focus,
    }));
  }
}
