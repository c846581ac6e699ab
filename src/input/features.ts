import { parseKey } from "../actions/bindings.js";
import type { Binding, GesturesConfig } from "../config/gestures.js";
import { features as allFeatures } from "../protocol/features.js";
import type { Feature } from "../protocol/state.js";
import type { HookChoice, HookStatus } from "./messages.js";

interface Need {
  /** Completes "It cannot …". */
  ability: string;
  /** The settings and bindings that do nothing without it. */
  idle?: (config: GesturesConfig) => (string | false)[];
}

function bound(config: GesturesConfig, test: (binding: Binding, key: string) => unknown): string[] {
  return [...config.bindings]
    .filter(([key, bindings]) => bindings.some((binding) => test(binding, key)))
    .map(([key]) => key);
}

const needs: Record<Feature, Need> = {
  swallow: { ability: "keep the button from the application" },
  windows: {
    ability: "tell windows apart",
    idle: (config) => [
      config.exclude.length > 0 && "exclude",
      config.excludeFullScreen && "excludeFullScreen",
      ...bound(config, (binding) => binding.class ?? binding.title).map(
        (key) => `the window rule on ${key}`,
      ),
    ],
  },
  modifiers: {
    ability: "see modifier keys",
    idle: (config) => bound(config, (_, key) => parseKey(key).held.length > 0),
  },
  escape: { ability: "hear Esc" },
  overlay: { ability: "draw on the screen", idle: (config) => [config.trail && "trail"] },
  keys: {
    ability: "send keys",
    idle: (config) =>
      bound(config, ({ action }) => action === "keys").map((key) => `the keys on ${key}`),
  },
  paste: { ability: "paste into a window" },
};

/** Each feature that is not among `features`, with what the user has set up in vain. */
export function lackedBy(
  features: readonly Feature[],
  config: GesturesConfig,
): HookStatus["lacks"] {
  return allFeatures
    .filter((feature) => !features.includes(feature))
    .map((feature) => {
      const { ability, idle } = needs[feature];
      const list = idle?.(config).filter(Boolean).join(", ");
      return { feature, message: `It cannot ${ability}.${list ? ` No effect: ${list}.` : ""}` };
    });
}

/** Why a request that needs this feature is refused. */
export function refusal({ backend, reason }: HookChoice, feature: Feature): string {
  const { ability } = needs[feature];
  return backend === "none"
    ? `Cannot ${ability} while the mouse hook is off: ${reason}`
    : `The ${backend} back end cannot ${ability}. docs/platforms.md says which can.`;
}
