import type { RequestOf } from "../client/index.js";
import { builtinOutlines } from "../protocol/outlines.js";
import type { LibraryRequest } from "./library.js";
import { type JsonOption, report } from "./output.js";

/** Saves strokes as a gesture and says so, with a warning if it is too like another. */
export async function saveRecording(
  request: LibraryRequest,
  recording: RequestOf<"gestures.save">,
  options: JsonOption,
): Promise<void> {
  const { name } = recording;
  const saved = { name, ...(await request("gestures.save", recording)) };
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
