import type * as z from "zod";
import { agentMethods } from "./methods/agents.js";
import { changeMethods } from "./methods/changes.js";
import { delegationMethods } from "./methods/delegation.js";
import { dockingMethods } from "./methods/docking.js";
import { fileMethods } from "./methods/files.js";
import { gestureMethods } from "./methods/gestures.js";
import { instanceMethods } from "./methods/instances.js";
import { permissionMethods } from "./methods/permissions.js";
import { remoteMethods } from "./methods/remotes.js";
import { serviceMethods } from "./methods/service.js";
import { terminalMethods } from "./methods/terminal.js";
import { toolMethods } from "./methods/tools.js";
import { traceMethods } from "./methods/trace.js";
import { usageMethods } from "./methods/usage.js";
import { workspaceMethods } from "./methods/workspaces.js";

export { Display } from "./display.js";
export { Focus } from "./methods/service.js";

export const methods = {
  ...serviceMethods,
  ...workspaceMethods,
  ...remoteMethods,
  ...agentMethods,
  ...instanceMethods,
  ...changeMethods,
  ...fileMethods,
  ...delegationMethods,
  ...usageMethods,
  ...permissionMethods,
  ...toolMethods,
  ...traceMethods,
  ...gestureMethods,
  ...terminalMethods,
  ...dockingMethods,
};

export type Method = keyof typeof methods;
export type RequestOf<M extends Method> = z.input<(typeof methods)[M]["request"]>;
export type ParsedRequestOf<M extends Method> = z.output<(typeof methods)[M]["request"]>;
export type ResponseOf<M extends Method> = z.output<(typeof methods)[M]["response"]>;
