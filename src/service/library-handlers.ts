import { Binding } from "../config/gestures.js";
import { describeIssues, suggestions } from "../config/issues.js";
import { labelOf } from "../gestures/action-traits.js";
import type { Library } from "../gestures/library.js";
import { type Action, ActionName } from "../protocol/actions.js";
import { keyOf } from "../protocol/binding-key.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Method } from "../protocol/methods.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

type Names = Extract<Method, `gestures.${string}` | "stroke.try">;

/** The editing code is loaded on first use: most services never need its memory. */
export function libraryHandlers({ config, input }: Parts): Handlers<Names> {
  /** Returns once the recognizer is using the result. */
  async function edit(change: (library: Library) => void): Promise<Record<string, never>> {
    const { editLibrary } = await import("../gestures/library.js");
    editLibrary(config.paths, change);
    config.reload();
    await input.configured;
    return {};
  }

  return {
    "stroke.try": ({ points }) => input.process.call("try", points),

    "gestures.list": async () => {
      const { catalog } = await import("../gestures/catalog.js");
      const gestures = catalog(config.gestures).map(({ bindings, ...gesture }) => {
        const definition = config.gestures.gestures.get(gesture.name);
        return {
          ...gesture,
          samples: Array.isArray(definition) ? definition.length : 0,
          // Directions that are bound without a name are their own definition.
          removable: definition !== undefined && definition !== gesture.name,
          bindings: bindings.map(({ modifiers, ...binding }) => ({
            key: keyOf(gesture.name, modifiers),
            label: labelOf(binding),
            binding,
          })),
        };
      });
      const actions = ActionName.options.map((action) => ({
        action,
        label: labelOf({ action } as Action),
      }));
      return { gestures, actions };
    },

    "gestures.review": async ({ name, strokes }) => {
      const { lookAlike, odd } = await input.process.call("review", name, strokes);
      return { lookAlike, odd };
    },

    "gestures.save": async ({ name, strokes, mode }) => {
      const { samples } = await input.process.call("review", name, strokes);
      return edit((library) => library.save(name, samples, mode));
    },

    "gestures.remove": ({ name }) => edit((library) => library.remove(name)),

    "gestures.bind": ({ gesture, binding, replacing }) => {
      const [next, before] = [checked(binding), replacing ? checked(replacing) : undefined];
      return edit((library) => library.bind(gesture, next, before));
    },

    "gestures.unbind": ({ gesture, only }) =>
      edit((library) => library.unbind(gesture, only ? checked(only) : undefined)),
  };
}

function checked(binding: unknown): Binding {
  const parsed = Binding.safeParse(binding, { error: suggestions });
  if (parsed.success) return parsed.data;
  const problems = describeIssues(parsed.error).map(({ text }) => text);
  throw new FlickmuxError("invalid_payload", problems.join("\n"));
}
