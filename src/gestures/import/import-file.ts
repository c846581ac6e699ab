import { GesturesFile } from "../../config/gestures.js";
import { parseJsonc } from "../../config/jsonc.js";
import type { Paths } from "../../platform/paths.js";
import type { ParsedRequestOf, ResponseOf } from "../../protocol/methods.js";
import { editLibrary } from "../library.js";
import { toolOf } from "./tools.js";

/** Adds the gestures in a file of flickmux's, or of another tool's, to gestures.json. */
export async function importFile(
  paths: Paths,
  { file, text, force }: ParsedRequestOf<"gestures.import">,
): Promise<ResponseOf<"gestures.import">> {
  const tool = toolOf(file, text);
  if (!tool) {
    const bundle = parseJsonc(file, text, GesturesFile);
    editLibrary(paths, (library) => library.import(bundle, force ?? false));
    return { gestures: Object.keys(bundle.gestures), bindings: bundle.bindings };
  }
  const findings = (await tool.load()).read(file, text);
  const { merge } = await import("./merge.js");
  const imported = editLibrary(paths, (library) => merge(library, findings, force ?? false));
  return { from: tool.name, ...imported };
}
