import type { FrontEnd, FrontEndWindows } from "../actions/front-end-windows.js";
import type { ParsedRequestOf } from "../protocol/methods.js";

export type Report = ParsedRequestOf<"areas.set">;

const mostRemembered = 100;

/** A front end that windows can be docked on. */
export interface Host {
  frontEnd: FrontEnd;
  report: Report;
  /** The window that it says it is in, and the one that it was seen in. 0 for none. */
  windows: [number, number];
}

/** The front ends that have said where they show desktop agents. */
export class Hosts {
  readonly reports = new Map<string, Report>();
  /** By the front end's name. A page learns its window only by getting the focus. */
  readonly #seenIn: Map<string, number>;

  constructor(
    private readonly frontEnds: FrontEndWindows,
    seenBefore: [string, number][] = [],
  ) {
    this.#seenIn = new Map(seenBefore);
  }

  /** The front end that was used last, if it is one. */
  get current(): Host | undefined {
    const frontEnd = this.frontEnds.all.at(-1);
    const report = frontEnd && this.reports.get(frontEnd.id);
    if (!report || frontEnd.claimed === null) return undefined;
    const windows: Host["windows"] = [frontEnd.claimed ?? 0, frontEnd.seen ?? 0];
    return windows.some(Boolean) ? { frontEnd, report, windows } : undefined;
  }

  /** Those of all front ends. */
  get windows(): number[] {
    return this.frontEnds.all.flatMap((one) => one.claimed ?? one.seen ?? []);
  }

  /** For the next service. */
  get seen(): [string, number][] {
    return [...this.#seenIn].slice(-mostRemembered);
  }

  /** A front end is seen in whatever has the focus, which a docked window may have just taken. */
  learn(isGuest: (window: number) => boolean): void {
    for (const frontEnd of this.frontEnds.all) {
      const { name, seen } = frontEnd;
      if (!name) continue;
      if (seen && !isGuest(seen)) this.#seenIn.set(name, seen);
      else frontEnd.seen = this.#seenIn.get(name);
    }
  }
}

/** The words of a `show` order that say where. Undefined if the host does not show the agent. */
export function placeOf({ report }: Host, agentId: string): string | undefined {
  const { unit, view, cell, areas } = report;
  const area = areas.find(({ agent }) => agent === agentId);
  if (!area) return undefined;
  const sizes = [view.width, view.height, cell?.width ?? 0, cell?.height ?? 0];
  return [unit, ...sizes, area.left, area.top, area.width, area.height].join(" ");
}
