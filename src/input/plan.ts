import type { Binding, GesturesConfig } from "../config/gestures.js";
import { whereElse } from "../desktop/act.js";
import {
  confirmMsOf,
  type DesktopAction,
  isOnDesktop,
  labelOf,
} from "../gestures/action-traits.js";
import { chooseBinding, type Scene } from "../gestures/bindings.js";
import { keyOf } from "../protocol/binding-key.js";
import type { GestureContext } from "../protocol/gestures.js";
import type { InputMode } from "./messages.js";

/** What a gesture will do. It is worked out during the stroke, so that the release has no more to. */
export interface Plan {
  name: string;
  config: GesturesConfig;
  mode: InputMode;
  key: string;
  scene: Scene;
  binding: Binding | undefined;
  /** The binding, if the input process performs it. */
  reflex: (Binding & DesktopAction) | undefined;
  confirmMs: number;
  /** For the hint. */
  label: string | null;
}

export function planFor(
  name: string,
  { modifiers, window, drawnOn }: GestureContext,
  config: GesturesConfig,
  mode: InputMode,
): Plan {
  const key = keyOf(name, modifiers);
  const scene = { window, drawnOn, target: config.target };
  const binding = chooseBinding(config.bindings.get(key) ?? [], scene, mode.focus);
  return {
    name,
    config,
    mode,
    key,
    scene,
    binding,
    // Only the service knows for sure whether a front end has the focus.
    reflex: binding && isOnDesktop(binding) && !binding.focus && !mode.paused ? binding : undefined,
    confirmMs: confirmMsOf(binding, config),
    label: binding ? labelOf(binding) + whereElse(binding, scene) : null,
  };
}
