import type { Binding, GesturesConfig } from "../config/gestures.js";
import { allOutlines, type Definition, isBuiltin } from "../config/shapes.js";
import { chords, parseKey } from "../protocol/binding-key.js";
import type { Outline } from "../protocol/outlines.js";

export interface Listed {
  name: string;
  origin: string;
  builtin: boolean;
  bindings: (Binding & { modifiers: string[] })[];
  outline: Outline;
}

/** Every gesture with its picture and bindings: those that are drawn, then the chords. */
export function catalog(config: GesturesConfig): Listed[] {
  const bindings = new Map<string, Listed["bindings"]>();
  for (const [key, list] of config.bindings) {
    const { gesture, held } = parseKey(key);
    const added = list.map((binding) => ({ ...binding, modifiers: held }));
    bindings.set(gesture, [...(bindings.get(gesture) ?? []), ...added]);
  }
  const listed = (name: string, origin: string, outline: Outline): Listed => ({
    name,
    origin,
    builtin: isBuiltin(name, config.gestures.get(name)),
    bindings: bindings.get(name) ?? [],
    outline,
  });
  return [
    ...[...allOutlines(config.gestures)].map(([name, outline]) =>
      listed(name, describeOrigin(name, config.gestures.get(name)), outline),
    ),
    ...chords.map((name) => listed(name, "buttons", [])),
  ];
}

function describeOrigin(name: string, definition: Definition | undefined): string {
  if (definition === undefined) return "built in";
  if (typeof definition === "string") return definition;
  const samples = definition.length === 1 ? "1 sample" : `${definition.length} samples`;
  return isBuiltin(name, definition) ? `built in, taught ${samples}` : samples;
}
