import { projectOf } from "../protocol/addresses.js";
import { refuse } from "../protocol/errors.js";
import type { Seat } from "../store/seats.js";
import type { ActionContext, ActionDefinition, Surroundings } from "./action.js";
import type { FrontEnd } from "./front-end-windows.js";
import type { Effect } from "./undo-stack.js";

type Bringing = Pick<Surroundings, "places" | "frontEnds"> &
  Pick<ActionContext, "confined" | "askedBy">;

export const isSeat = (one: Seat, other: Seat): boolean =>
  one.workspace === other.workspace && one.agentId === other.agentId;

/** Goes to the head of the queue. From a blocked agent that the user is at, it goes to the next. */
export const attend: ActionDefinition = {
  isAtDesk: true,
  run(context) {
    const { workspaces, seat, confined } = context;
    const waiting = workspaces.queue.entries.filter(
      ({ workspace }) => !confined || workspace === seat.workspace,
    );
    const blocked = waiting.filter(({ reason }) => reason === "blocked");
    const isThere = confined || workspaces.focus !== "none";
    const next = isThere ? blocked[blocked.findIndex((one) => isSeat(one, seat)) + 1] : undefined;
    return bringUp(context, next ?? waiting[0] ?? refuse("No agent needs you"));
  },
};

/** Makes an agent the active one, whatever its workspace, in a window that the caller then raises. */
export async function bringUp(context: Bringing, seat: Seat): Promise<Effect> {
  const { places, frontEnds, confined, askedBy } = context;
  const isAbroad = !confined && seat.workspace !== places.current.folder;
  const own = askedBy && !confined ? frontEnds.movable(askedBy) : undefined;
  const frontEnd = own ?? (confined ? frontEnds.showing(seat) : frontEnds.choose(seat));
  const switched = await places.find(seat.workspace).switchTo(seat.agentId);
  const back = visit(context, seat.workspace, frontEnd);
  const where = isAbroad ? ` in ${projectOf(seat.workspace)}` : "";
  const unshown = isAbroad && !frontEnd ? ", which no window shows" : "";
  const undo = async (): Promise<string> => {
    const [message, place] = [await switched.undo?.(), back?.()];
    return place ?? message ?? "";
  };
  return {
    message: `${switched.message}${where}${unshown}`,
    ...(!own && { bringsUp: frontEnd ?? null }),
    ...((switched.undo || back) && { undo }),
  };
}

export function stepWorkspace(steps: number): ActionDefinition {
  return {
    isAtDesk: true,
    run(context) {
      const { places, frontEnds, place, askedBy } = context;
      const all = places.all.filter((one) => one.isReachable || one.folder === place.folder);
      const at = all.findIndex(({ folder }) => folder === place.folder);
      const { folder, activeId } = all.at((at + steps) % all.length) ?? place;
      if (folder === place.folder) refuse("No other workspace is open");
      const own = frontEnds.movable(askedBy) ?? frontEnds.movable();
      const frontEnd = own ?? frontEnds.choose({ workspace: folder, agentId: activeId });
      if (!frontEnd && !frontEnds.isEmpty) refuse("No open window can change its workspace");
      const undo = visit(context, folder, frontEnd);
      return {
        message: arrow(folder),
        ...(!own && { bringsUp: frontEnd }),
        ...(undo && { undo }),
      };
    },
  };
}

const arrow = (folder: string): string => `→ ${projectOf(folder)}`;

/** Takes the user to a workspace, in this front end. Returns the way back, if anything moved. */
function visit(
  { places, frontEnds }: Bringing,
  workspace: string,
  frontEnd: FrontEnd | undefined,
): (() => string) | undefined {
  const from = frontEnd?.workspace ?? places.current.folder;
  const goTo = (to: string): string => {
    if (!places.all.some(({ folder }) => folder === to))
      return `nothing, as ${projectOf(to)} is closed`;
    places.use(to);
    if (frontEnd) frontEnds.move(frontEnd, to);
    return arrow(to);
  };
  goTo(workspace);
  return from === workspace ? undefined : () => goTo(from);
}
