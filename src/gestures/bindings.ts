import type { Binding, GesturesConfig } from "../config/gestures.js";
import type { GestureContext, Window } from "../protocol/gestures.js";
import type { Focus } from "../protocol/methods.js";

/** The windows of one gesture, and the file's own `target`. */
export type Scene = Pick<GestureContext, "window" | "drawnOn"> & Pick<GesturesConfig, "target">;

export function aimsAtDrawn(binding: Binding, { target }: Pick<Scene, "target">): boolean {
  return (binding.target ?? target ?? (binding.action === "window" && "drawn")) === "drawn";
}

/** The window that a binding's action and conditions use. */
export function targetOf(binding: Binding, scene: Scene): Window | null {
  return aimsAtDrawn(binding, scene) && scene.drawnOn !== undefined ? scene.drawnOn : scene.window;
}

/** Of the bindings that apply here and now, the most specific. Of equals, the first. */
export function chooseBinding(
  candidates: readonly Binding[],
  scene: Scene,
  focus: Focus,
): Binding | undefined {
  const applies = (binding: Binding): boolean => {
    const window = targetOf(binding, scene);
    const names = [window?.class.toLowerCase(), window?.instance.toLowerCase()];
    const inFrontEnd =
      window?.id === scene.window?.id && (focus === "input" || focus === binding.focus);
    return (
      binding.enabled !== false &&
      (!binding.focus || inFrontEnd) &&
      (!binding.class || names.includes(binding.class.toLowerCase())) &&
      (!binding.title || Boolean(window?.title.toLowerCase().includes(binding.title.toLowerCase())))
    );
  };
  return candidates.filter(applies).sort((a, b) => specificity(b) - specificity(a))[0];
}

/** Every binding that can be chosen, with its key. */
export function enabledBindings({ bindings }: GesturesConfig): [key: string, binding: Binding][] {
  return [...bindings].flatMap(([key, list]) =>
    list.flatMap((one): [string, Binding][] => (one.enabled === false ? [] : [[key, one]])),
  );
}

export type Conditions = Pick<Binding, "class" | "title" | "focus">;

export function sameWindows(one: Conditions, other: Conditions): boolean {
  return (["class", "title"] as const).every(
    (field) => one[field]?.toLowerCase() === other[field]?.toLowerCase(),
  );
}

/** Of two such bindings, only the first can ever be chosen. */
export function sameConditions(one: Conditions, other: Conditions): boolean {
  return sameWindows(one, other) && one.focus === other.focus;
}

/** More conditions win. Among as many, a title says most, then focus, then a class. */
function specificity(binding: Binding): number {
  const focus = { input: 103, window: 102, none: 0 }[binding.focus ?? "none"];
  return (binding.title ? 108 : 0) + focus + (binding.class ? 101 : 0);
}
