import type * as z from "zod";
import { suggest } from "./suggest.js";

type Path = (string | number)[];

/** zod's messages for a misspelt key or value, with a "did you mean". */
export const suggestions: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    return `unknown key; ${suggest(issue.keys[0] ?? "", known)}`;
  }
  if (issue.code === "invalid_value") {
    return unknown("value", issue.input, issue.values.map(String));
  }
  if (issue.code === "invalid_union" && issue.discriminator === "action") {
    const { action = "" } = issue.input as { action?: unknown };
    return unknown("action", action, issue.options as string[]);
  }
  return undefined;
};

function unknown(what: string, given: unknown, choices: string[]): string {
  const shown = JSON.stringify(given ?? null).slice(0, 100);
  return `unknown ${what} ${shown}; ${suggest(typeof given === "string" ? given : shown, choices)}`;
}

/** Each problem as the place that it is at, and a line of text that starts with that place. */
export function describeIssues(error: z.ZodError): { path: Path; text: string }[] {
  return error.issues.flatMap(flatten).map(({ path, cause }) => ({
    path,
    text: path.length > 0 ? `${path.join(".")}: ${cause}` : cause,
  }));
}

function flatten(issue: z.core.$ZodIssue): { path: Path; cause: string }[] {
  const path = issue.path as Path;
  if (issue.code === "unrecognized_keys") {
    return [{ path: [...path, issue.keys[0] ?? ""], cause: issue.message }];
  }
  if (issue.code === "invalid_key")
    return issue.issues.map(({ message }) => ({ path, cause: message }));
  if (issue.code === "invalid_union") {
    // Of the alternatives, the user meant the one whose type they wrote.
    const meant = issue.errors.find(
      (branch) => !branch.some((inner) => inner.code === "invalid_type" && inner.path.length === 0),
    );
    if (meant) return meant.flatMap(flatten).map((at) => ({ ...at, path: [...path, ...at.path] }));
  }
  return [{ path, cause: issue.message }];
}
