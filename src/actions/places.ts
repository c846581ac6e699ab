import type { Agent } from "../agents/agent.js";
import { answerRequest } from "../agents/permissions/answer.js";
import type { Action } from "../protocol/actions.js";
import { splitWorkspace } from "../protocol/addresses.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { State } from "../protocol/state.js";
import type { Seat } from "../store/seats.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import { switchTo } from "./switching.js";
import type { Effect } from "./undo-stack.js";

/** A workspace as the user moves among them, on this machine or another. */
export interface Place {
  readonly folder: string;
  readonly activeId: string;
  /** Of the agent that a gesture acts on. */
  readonly subjectId: string;
  readonly isReachable: boolean;
  readonly controls: State["panel"];
  has(agentId: string): boolean;
  setControl(part: keyof State["panel"], open: boolean): void;
  switchTo(agentId: string): Effect | Promise<Effect>;
  /** Answers a permission request, and says what was done. */
  answer(agentId: string, requestId: string, allow: boolean): Promise<string>;
  /** Only on another machine, where the actions that are about its agents have to be done. */
  perform?(action: Action, occasion: Occasion): Promise<Effect>;
}

export interface Occasion {
  agentId: string;
  /** The connection that a request came on. */
  askedBy: string | undefined;
  /** The text of the placeholders that only this desktop has. */
  fields: Record<string, string>;
}

/** The workspaces of other machines. */
export interface Elsewhere {
  readonly places: Place[];
  /** An open one, by its name or as a user would type it. Undefined if it is not open. */
  placeAt(workspace: string): Place | undefined;
}

/** What an action is about. */
export interface Aim {
  /** Where the user is, and at which agent. */
  place: Place;
  seat: Seat;
  /** The same if that is on this machine, and otherwise where the user last was here. */
  workspace: Workspace;
  subject: Agent;
}

export class Places {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly elsewhere: Elsewhere,
  ) {}

  get all(): Place[] {
    return [...this.workspaces.all.map(placeOf), ...this.elsewhere.places];
  }

  /** The one that a gesture acts on. */
  get current(): Place {
    return this.elsewhere.placeAt(this.workspaces.whereabouts) ?? placeOf(this.workspaces.current);
  }

  /** It opens a folder of this machine, and none of another. */
  find(folder: string | null | undefined): Place {
    if (!folder) return this.current;
    if (!splitWorkspace(folder)) return placeOf(this.workspaces.find(folder));
    const place = this.elsewhere.placeAt(folder);
    if (place) return place;
    throw new FlickmuxError("unknown_workspace", `${folder} is not open.`);
  }

  /** Like `find`, for a request that acts on it. */
  use(folder: string | null | undefined): Place {
    const place = this.find(folder);
    if (place.perform) this.workspaces.goTo(place.folder);
    else this.workspaces.use(place.folder);
    return place;
  }

  /** `named` is an agent of that place. Default: the one that a gesture acts on. */
  aimAt(place: Place, named?: string): Aim {
    const workspace = this.workspaces.find(place.perform ? null : place.folder);
    const subject = place.perform || named == null ? workspace.subject : workspace.agent(named);
    const agentId = place.perform ? (named ?? place.subjectId) : subject.id;
    return { place, seat: { workspace: place.folder, agentId }, workspace, subject };
  }
}

function placeOf(workspace: Workspace): Place {
  return {
    folder: workspace.folder,
    get activeId() {
      return workspace.active.id;
    },
    get subjectId() {
      return workspace.subject.id;
    },
    isReachable: true,
    controls: workspace.controls,
    has: (agentId) => workspace.agents.some(({ id }) => id === agentId),
    setControl: (part, open) => workspace.setControl(part, open),
    switchTo: (agentId) => switchTo(workspace, workspace.agent(agentId)),
    answer: (agentId, requestId, allow) =>
      answerRequest(workspace.agent(agentId), requestId, allow),
  };
}
