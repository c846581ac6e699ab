import type { Binding } from "../config/gestures.js";
import { suggest } from "../config/suggest.js";
import { ActionName } from "../protocol/actions.js";

export function actionNamed(name: string): ActionName {
  const action = ActionName.safeParse(name).data;
  if (action) return action;
  throw new Error(`There is no action "${name}"; ${suggest(name, ActionName.options)}`);
}

export function describeBinding({ action, focus }: Binding): string {
  if (!focus) return action;
  return `${action}, while a front end${focus === "input" ? "'s input" : ""} has focus`;
}
