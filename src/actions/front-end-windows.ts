import { setTimeout as sleep } from "node:timers/promises";
import type { Supervisor } from "../input/supervisor.js";
import { refuse } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import type { RequestOf } from "../protocol/methods.js";
import type { Seat } from "../store/seats.js";
import type { Workspaces } from "../workspaces/workspaces.js";

/** Time for the news that the focus had already moved on when the desktop was asked. */
const lagMs = 50;

export interface FrontEnd {
  id: string;
  workspace: string;
  /** The agent that it stays on. */
  pinned?: string | null | undefined;
  /** Only one that has a name can be sent to another workspace. */
  name?: string | null | undefined;
  /** The window that it says it is in. An inherited WINDOWID may be of one that has closed. */
  claimed?: number | null | undefined;
  /** The window that had the focus when it last said that it had. */
  seen?: number | undefined;
  reports: number;
}

/** Knows what each front end shows and which window it is in, so that one can be brought up. */
export class FrontEndWindows {
  /** The last had the focus most recently. */
  #frontEnds = new Map<string, FrontEnd>();
  /** Which was used last, or which window one is in, may have changed. */
  onChange = (): void => {};

  constructor(
    private readonly input: Supervisor,
    private readonly workspaces: Workspaces,
    private readonly publish: Publish,
  ) {}

  note(id: string, workspace: string, report: RequestOf<"focus.set">): void {
    const { focus, opening, focusedAt, windowId, agent: pinned, name } = report;
    const known = this.#frontEnds.get(id);
    const frontEnd = Object.assign(known ?? { id, reports: 0 }, { workspace, pinned, name });
    frontEnd.reports++;
    // One that comes back after a restart is elsewhere by now, and only its own word counts.
    const isFocused = (focus !== "none" && (focusedAt == null || known)) || opening;
    if (isFocused || !known) Object.assign(frontEnd, { claimed: windowId });
    if (isFocused) this.#frontEnds.delete(id);
    if (isFocused || focusedAt != null) this.#frontEnds.set(id, frontEnd);
    else if (!known) this.#frontEnds = new Map([[id, frontEnd], ...this.#frontEnds]);
    // With no desktop, or one that keeps its windows to itself, there is nothing to raise.
    if (isFocused && !report.moved && windowId !== null && this.input.status.desktop)
      this.#learn(frontEnd).catch(() => {});
    this.onChange();
  }

  forget(id: string): void {
    this.#frontEnds.delete(id);
    this.onChange();
  }

  /** The last had the focus most recently. */
  get all(): FrontEnd[] {
    return [...this.#frontEnds.values()];
  }

  get isEmpty(): boolean {
    return this.#frontEnds.size === 0;
  }

  /** Those that show a workspace. The last had the focus most recently. */
  at(folder: string): FrontEnd[] {
    return [...this.#frontEnds.values()].filter(({ workspace }) => workspace === folder);
  }

  /** The one that a request came from, or with none the one used last, if it can change workspace. */
  movable(id?: string): FrontEnd | undefined {
    const frontEnd = id ? this.#frontEnds.get(id) : [...this.#frontEnds.values()].at(-1);
    return frontEnd && isMovable(frontEnd) ? frontEnd : undefined;
  }

  /** The one that shows an agent once that is active. One with a window to raise goes first. */
  showing(agent: Seat): FrontEnd | undefined {
    return this.#best((one) => shows(one, agent));
  }

  /** The same or, failing that, one that can be sent there. */
  choose(agent: Seat): FrontEnd | undefined {
    const [showing, movable] = [this.showing(agent), this.#best(isMovable)];
    const isOutOfReach = !showing || (showing.claimed === null && movable && hasWindow(movable));
    return isOutOfReach ? movable : showing;
  }

  /** Has a front end show a workspace's agents. One that is there already may be showing something else. */
  move(frontEnd: FrontEnd, workspace: string): void {
    const { id, name } = frontEnd;
    if (!name) return;
    // Or a gesture that follows at once would act on the workspace that it is leaving.
    if (frontEnd.workspace !== workspace) this.workspaces.moveFrontEnd(id, workspace);
    frontEnd.workspace = workspace;
    this.publish("frontEnd.moved", { name, to: workspace });
  }

  /** Sends the front ends of a workspace that is closing to another. */
  evacuate(from: string, to: string): void {
    const there = this.at(from);
    if (!there.every(isMovable))
      refuse("A front end there cannot change workspace. Detach it first.");
    for (const frontEnd of there) this.move(frontEnd, to);
  }

  async raise({ claimed, seen }: Partial<FrontEnd> = {}): Promise<void> {
    const raise = (id: number): Promise<void> => this.input.process.call("raise", id);
    if (claimed)
      await raise(claimed).catch((error) => (seen ? raise(seen) : Promise.reject(error)));
    else if (seen) await raise(seen);
  }

  #best(fits: (frontEnd: FrontEnd) => boolean): FrontEnd | undefined {
    const fitting = [...this.#frontEnds.values()].filter(fits);
    return fitting.findLast(hasWindow) ?? fitting.at(-1);
  }

  async #learn(frontEnd: FrontEnd): Promise<void> {
    const { reports } = frontEnd;
    const window = await this.input.process.call("focusedWindow");
    await sleep(lagMs, undefined, { ref: false });
    if (window && frontEnd.reports === reports) frontEnd.seen = window.id;
    this.onChange();
  }
}

const isMovable = ({ name, pinned }: FrontEnd): boolean => Boolean(name) && !pinned;

const hasWindow = ({ claimed, seen }: FrontEnd): boolean => Boolean(claimed || seen);

function shows({ workspace, pinned }: FrontEnd, seat: Seat): boolean {
  return workspace === seat.workspace && (pinned ?? seat.agentId) === seat.agentId;
}
