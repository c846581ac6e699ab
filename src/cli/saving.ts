import type { Binding } from "../config/gestures.js";
import type { SaveMode } from "../gestures/library.js";
import { lookAlike } from "../gestures/review.js";
import { builtinOutlines } from "../protocol/outlines.js";
import { editGestures } from "./edit.js";
import { type JsonOption, report } from "./output.js";

export interface Recording {
  name: string;
  samples: string[];
  mode: SaveMode;
  binding?: Binding;
}

/** Saves samples as a gesture and says so, with a warning if it is too like another. */
export async function saveRecording(
  { name, samples, mode, binding }: Recording,
  options: JsonOption,
): Promise<void> {
  const saved = { name, samples: samples.length, bound: false, lookAlike: null as string | null };
  await editGestures((library) => {
    saved.samples += library.checkSave(name, mode, samples.length).length;
    saved.lookAlike = lookAlike(library.config, name, samples);
    saved.bound = Boolean(binding) || library.config.bindings.has(name);
    library.save(name, samples, mode);
    if (binding) library.bind(name, binding);
  });

  if (saved.lookAlike) {
    console.error(
      `Warning: "${name}" is very like "${saved.lookAlike}", and one may be taken for the other. ` +
        `To remove it: flickmux gestures rm ${name}`,
    );
  }
  const stays = builtinOutlines.has(name) ? " The built-in shape still counts." : "";
  const next = saved.bound ? "" : ` Give it an action: flickmux bind ${name} ACTION`;
  report(
    options,
    saved,
    `Saved "${name}" with ${saved.samples} sample${saved.samples > 1 ? "s" : ""}.${stays}${next}`,
  );
}
