import type { HookSettings } from "../../bindings/hook.js";
import { chords, keyOf, modifiers, parseKey } from "../actions/bindings.js";
import type { GesturesConfig } from "../config/gestures.js";

/** The hook takes only the modifiers and chords that are bound; the rest stay the application's. */
export function hookSettings(config: GesturesConfig): HookSettings {
  const keys = [...config.bindings.keys()].map(parseKey);
  const sets = new Map(
    [{ held: [] as string[] }, ...keys].map(({ held }) => [keyOf("", held), held]),
  );
  return {
    ...config,
    modifierSets: [...sets.values()].map((held) => modifiers.filter((one) => held.includes(one))),
    chords: chords.filter((chord) => keys.some(({ gesture }) => gesture === chord)),
  };
}
