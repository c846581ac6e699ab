import type { FrontEnd, FrontEndWindows } from "../actions/front-end-windows.js";
import type { ParsedRequestOf } from "../protocol/methods.js";

export type Report = ParsedRequestOf<"areas.set">;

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
  readonly #seenBefore: Map<string, number>;

  constructor(
    private readonly frontEnds: FrontEndWindows,
    seenBefore: [string, number][] = [],
  ) {
    this.#seenBefore = new Map(seenBefore);
  }

  /** The front end that was used last, if it is one. */
  get current(): Host | undefined {
    const frontEnd = this.frontEnds.all.at(-1);
    const report = frontEnd && this.reports.get(frontEnd.id);
    if (!report || frontEnd.claimed === null) return undefined;
    const windows: Host["windows"] = [frontEnd.claimed ?? 0, this.#seen(frontEnd) ?? 0];
    return windows.some(Boolean) ? { frontEnd, report, windows } : undefined;
  }

  /** Those of all front ends. */
  get windows(): number[] {
    return this.frontEnds.all.flatMap((one) => one.claimed ?? this.#seen(one) ?? []);
  }

  /** For the next service. Those of the last one may not be back yet. */
  get seen(): [string, number][] {
    const now = this.frontEnds.all.flatMap(({ name, seen }) =>
      name && seen ? [[name, seen] as const] : [],
    );
    return [...new Map([...this.#seenBefore, ...now])].slice(-100);
  }

  #seen({ seen, name }: FrontEnd): number | undefined {
    return seen ?? this.#seenBefore.get(name ?? "");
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
