import type { MouseHookSettings } from "../../bindings/mouse-hook.js";
import type { GesturesConfig } from "../config/gestures.js";
import { confirmMsOf } from "../gestures/action-traits.js";
import { enabledBindings } from "../gestures/bindings.js";
import { chords, keyOf, modifiers, parseKey } from "../protocol/binding-key.js";

/** The news that a mouse was unplugged in mid-stroke comes within this time of its release. */
const noticeMs = 100;

/** The hook takes only the modifiers and chords that are bound; the rest stay the application's. */
export function mouseHookSettings(
  config: GesturesConfig,
): MouseHookSettings & { confirmMs: number } {
  const bound = enabledBindings(config).map(([key, binding]) => ({
    ...parseKey(key),
    confirmMs: confirmMsOf(binding, config),
  }));
  const sets = new Map(
    [{ held: [] as string[] }, ...bound].map(({ held }) => [keyOf("", held), held]),
  );
  const hasty = bound.filter(({ confirmMs }) => confirmMs < noticeMs).map(({ gesture }) => gesture);
  return {
    ...config,
    confirmMs: bound.reduce(
      (longest, { confirmMs }) => Math.max(longest, confirmMs),
      config.confirmMs ?? 0,
    ),
    atOnce: hasty.filter((gesture) => !chords.some((chord) => chord === gesture)),
    modifierSets: [...sets.values()].map((held) => modifiers.filter((one) => held.includes(one))),
    chords: chords.filter((chord) => bound.some(({ gesture }) => gesture === chord)),
  };
}
