import type { GesturesConfig } from "../config/gestures.js";
import { allOutlines, type Definition, isBuiltin } from "../config/shapes.js";
import { chords, parseKey } from "../protocol/binding-key.js";
import type { CatalogEntry } from "../protocol/library.js";
import type { Outline } from "../protocol/outlines.js";
import { labelOf } from "./action-traits.js";

/** Every gesture with its picture and bindings: those that are drawn, then the chords. */
export function catalog(config: GesturesConfig): CatalogEntry[] {
  const bindings = new Map<string, CatalogEntry["bindings"]>();
  for (const [key, list] of config.bindings) {
    const { gesture } = parseKey(key);
    const added = list.map((binding) => ({ key, label: labelOf(binding), binding }));
    bindings.set(gesture, [...(bindings.get(gesture) ?? []), ...added]);
  }
  const listed = (name: string, outline: Outline, origin?: string): CatalogEntry => {
    const definition = config.gestures.get(name);
    return {
      name,
      origin: origin ?? describeOrigin(name, definition),
      builtin: isBuiltin(name, definition),
      outline,
      samples: Array.isArray(definition) ? definition.length : 0,
      // Directions that are bound without a name are their own definition.
      removable: definition !== undefined && definition !== name,
      bindings: bindings.get(name) ?? [],
    };
  };
  return [
    ...[...allOutlines(config.gestures)].map(([name, outline]) => listed(name, outline)),
    ...chords.map((name) => listed(name, [], "buttons")),
  ];
}

function describeOrigin(name: string, definition: Definition | undefined): string {
  if (definition === undefined) return "built in";
  if (typeof definition === "string") return definition;
  const samples = definition.length === 1 ? "1 sample" : `${definition.length} samples`;
  return isBuiltin(name, definition) ? `built in, taught ${samples}` : samples;
}
