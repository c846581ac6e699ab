import type { Agent } from "../agents/agent.js";
import type { ChangesFeature } from "../changes/feature.js";
import type { Scene } from "../gestures/bindings.js";
import type { Sight } from "../input/messages.js";
import type { Supervisor } from "../input/supervisor.js";
import type { InstanceKeeper } from "../instances/keeper.js";
import type { Pins } from "../pins/pins.js";
import type { Action, ActionName } from "../protocol/actions.js";
import type { Publish } from "../protocol/events.js";
import type { Window } from "../protocol/gestures.js";
import type { Tasks } from "../tasks/tasks.js";
import type { Toolbox } from "../tools/toolbox.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import type { FrontEndWindows } from "./front-end-windows.js";
import type { Aim, Places } from "./places.js";
import type { Selections } from "./selections.js";
import type { Effect, UndoStack } from "./undo-stack.js";

/** What actions ask of src/docking. */
export interface Docks {
  /** Docks or raises the window of the active agent, and says which. It may start the application. */
  dock(agent: Agent, workspace: Workspace): Promise<string>;
  undock(agent: Agent): Promise<string>;
  /** The user has switched to the agent that was active already. */
  revisit(): void;
}

/** What actions can reach. */
export interface Surroundings {
  publish: Publish;
  input: Supervisor;
  undo: UndoStack;
  tasks: Tasks;
  workspaces: Workspaces;
  places: Places;
  frontEnds: FrontEndWindows;
  selections: Selections;
  pins(): Promise<Pins>;
  changes: ChangesFeature;
  keeper(): Promise<InstanceKeeper>;
  tools(): Promise<Toolbox>;
  /** Undefined without a desktop agent. */
  docks(): Promise<Docks> | undefined;
  /** The login environment. A running action has its workspace's here. */
  env: NodeJS.ProcessEnv;
  /** Aborted when the service stops. */
  shutdown: AbortSignal;
}

export interface ActionContext extends Surroundings, Aim {
  /** It was asked for in this workspace by name, and looks at no other. */
  confined?: boolean;
  /** The connection that a request came on. */
  askedBy?: string;
  /** The binding's target when the gesture began. */
  window: Window | null;
  /** Absent for a request or a submitted stroke, which mean whatever has the focus. */
  scene?: Scene;
  /** For a template, if the desktop is that of another machine. */
  fields?: Record<string, string | undefined> | null;
  /** Present for a drawn stroke that answers a permission request. */
  sight?: Sight | undefined;
}

export interface ActionDefinition<Name extends ActionName = ActionName> {
  /** It is done on this machine, wherever the workspace is. */
  isAtDesk?: true;
  /** All of its text that may have placeholders. */
  templateOf?(action: Action & { action: Name }): string;
  run(context: ActionContext, action: Action & { action: Name }): Effect | Promise<Effect>;
}
