import { basename } from "node:path";
import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { ActionContext, ActionDefinition, Surroundings } from "./action.js";
import type { FrontEnd } from "./front-end-windows.js";
import { switchTo } from "./switching.js";
import type { Effect } from "./undo-stack.js";

type Bringing = Pick<Surroundings, "workspaces" | "frontEnds"> &
  Pick<ActionContext, "confined" | "askedBy">;

/** Goes to the head of the queue. From a blocked agent that the user is at, it goes to the next. */
export const attend: ActionDefinition = {
  run(context) {
    const { workspaces, workspace, subject, confined } = context;
    const waiting = workspaces.queue.agents.filter(
      ({ folder }) => !confined || folder === workspace.folder,
    );
    const blocked = waiting.filter(({ state }) => state === "blocked");
    const isThere = confined || workspaces.focus !== "none";
    const next = isThere ? blocked[blocked.indexOf(subject) + 1] : undefined;
    return bringUp(context, next ?? waiting[0] ?? refuse("No agent needs you"));
  },
};

/** Makes an agent the active one, whatever its workspace, in a window that the caller then raises. */
export function bringUp(context: Bringing, agent: Agent): Effect {
  const { workspaces, frontEnds, confined, askedBy } = context;
  const [before, workspace] = [workspaces.current, workspaces.find(agent.folder)];
  const own = askedBy && !confined ? frontEnds.movable(askedBy) : undefined;
  const frontEnd = own ?? (confined ? frontEnds.showing(agent) : frontEnds.choose(agent));
  const switched = switchTo(workspace, agent);
  const back = visit(context, workspace, frontEnd);
  const isAbroad = !confined && workspace !== before;
  const where = isAbroad ? ` in ${basename(workspace.folder)}` : "";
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
    run(context) {
      const { workspaces, frontEnds, workspace, askedBy } = context;
      const { all } = workspaces;
      const to = all.at((all.indexOf(workspace) + steps) % all.length) ?? workspace;
      if (to === workspace) refuse("No other workspace is open");
      const own = frontEnds.movable(askedBy) ?? frontEnds.movable();
      const frontEnd = own ?? frontEnds.choose(to.active);
      if (!frontEnd && !frontEnds.isEmpty) refuse("No open window can change its workspace");
      const undo = visit(context, to, frontEnd);
      return { message: arrow(to), ...(!own && { bringsUp: frontEnd }), ...(undo && { undo }) };
    },
  };
}

const arrow = ({ folder }: Workspace): string => `→ ${basename(folder)}`;

/** Takes the user to a workspace, in this front end. Returns the way back, if anything moved. */
function visit(
  { workspaces, frontEnds }: Bringing,
  workspace: Workspace,
  frontEnd: FrontEnd | undefined,
): (() => string) | undefined {
  const from = frontEnd?.workspace ?? workspaces.current;
  const goTo = (to: Workspace): string => {
    if (!workspaces.all.includes(to)) return `nothing, as ${basename(to.folder)} is closed`;
    workspaces.use(to.folder);
    if (frontEnd) frontEnds.move(frontEnd, to);
    return arrow(to);
  };
  goTo(workspace);
  return from === workspace ? undefined : () => goTo(from);
}
