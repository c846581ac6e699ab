import type { Binding, GesturesConfig } from "../config/gestures.js";
import { aimsAtDrawn, enabledBindings } from "../gestures/bindings.js";
import { parseKey } from "../protocol/binding-key.js";
import { features } from "../protocol/features.js";
import type { Feature, InputStatus } from "../protocol/state.js";

interface Need {
  /** Completes "It cannot …". */
  ability: string;
  /** The settings and bindings that do nothing without it. */
  idle?: (config: GesturesConfig) => (string | false)[];
}

/** The keys of the bindings that pass the test, each after `words`. */
function bound(
  config: GesturesConfig,
  words: string,
  test: (binding: Binding, key: string) => unknown,
): string[] {
  const passing = enabledBindings(config).filter(([key, binding]) => test(binding, key));
  return [...new Set(passing.map(([key]) => `${words}${key}`))];
}

function promptsWith(placeholder: string): NonNullable<Need["idle"]> {
  return (config) =>
    bound(
      config,
      "the prompt on ",
      (one) => one.action === "prompt" && one.prompt.includes(placeholder),
    );
}

export const needs: Record<Feature, Need> = {
  swallow: { ability: "keep the button from the application" },
  windows: {
    ability: "tell windows apart",
    idle: (config) => [
      config.exclude.length > 0 && "exclude",
      config.excludeFullScreen && "excludeFullScreen",
      ...bound(config, "the window rule on ", (binding) => binding.class ?? binding.title),
    ],
  },
  modifiers: {
    ability: "see modifier keys",
    idle: (config) => bound(config, "", (_, key) => parseKey(key).held.length > 0),
  },
  escape: { ability: "hear Esc" },
  overlay: { ability: "draw on the screen", idle: (config) => [config.trail && "trail"] },
  keys: {
    ability: "send keys",
    idle: (config) => [
      ...bound(config, "the keys on ", ({ action }) => action === "keys"),
      ...bound(config, "the text on ", ({ action }) => action === "text"),
    ],
  },
  paste: { ability: "paste into a window" },
  drawn: {
    ability: "tell which window a stroke is drawn on",
    idle: (config) =>
      bound(config, "the drawn target of ", (binding) => aimsAtDrawn(binding, config)),
  },
  manage: {
    ability: "close, minimise, maximise or raise windows",
    idle: (config) => bound(config, "", ({ action }) => action === "window"),
  },
  selection: { ability: "read the selected text", idle: promptsWith("{selection}") },
  clipboard: { ability: "read the clipboard", idle: promptsWith("{clipboard}") },
  dock: { ability: "dock desktop agents" },
};

/** Each lacking feature, with the reason if one is known, and what the user has set up in vain. */
export function describeLacks(
  lacks: ReadonlyMap<Feature, string | null>,
  config: GesturesConfig,
): InputStatus["lacks"] {
  return features
    .filter((feature) => lacks.has(feature))
    .map((feature) => {
      const { ability, idle } = needs[feature];
      const why = lacks.get(feature);
      const list = idle?.(config).filter(Boolean).join(", ");
      const message = `It cannot ${ability}${why ? `: ${why}` : ""}.`;
      return { feature, message: list ? `${message} No effect: ${list}.` : message };
    });
}
