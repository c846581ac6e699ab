// Between the text that people type or programs print, and data.
import { isTooDeep } from "../protocol/limits.js";

/** A result's own levels count towards the limit of a message. */
const wrappedIn = 4;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function structureIn(output: string): { json?: unknown } {
  const json = parsed(output.trim());
  return typeof json === "object" && json !== null && !isTooDeep(json, wrappedIn) ? { json } : {};
}

/** A command line and a placeholder give only text. It is read as JSON where no text is wanted. */
export function typedBy(
  schema: Record<string, unknown>,
  args: Record<string, unknown>,
): Record<string, unknown> {
  const properties = schema.properties as Record<string, Property> | undefined;
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [
      name,
      typeof value === "string" && !takesText(properties?.[name] ?? {}) ? parsed(value) : value,
    ]),
  );
}

interface Property {
  type?: string | string[];
  enum?: unknown[];
  anyOf?: Property[];
  oneOf?: Property[];
}

function takesText({ type, enum: values, anyOf, oneOf }: Property): boolean {
  if (type) return [type].flat().includes("string");
  return (
    values?.some((one) => typeof one === "string") ?? (anyOf ?? oneOf)?.some(takesText) ?? true
  );
}
