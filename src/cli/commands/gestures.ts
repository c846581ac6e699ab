import type { Command } from "commander";
import { type GesturesConfig, GesturesFile, loadGestures } from "../../config/gestures.js";
import { parseJsonc, readText } from "../../config/jsonc.js";
import { catalog } from "../../gestures/catalog.js";
import { Library } from "../../gestures/library.js";
import { resolvePaths } from "../../platform/paths.js";
import { describeBinding } from "../binding-text.js";
import { editGestures } from "../edit.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { captioned, picture } from "../picture.js";

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("show each gesture with a picture and its binding")
    .option(...jsonFlag)
    .action((options: JsonOption) => list(loadGestures(resolvePaths().gesturesFile), options));

  command
    .command("rm <name>")
    .description("remove a gesture and its binding")
    .option(...jsonFlag)
    .action(async (name: string, options: JsonOption) => {
      await editGestures((library) => library.remove(name));
      report(options, { removed: name }, `Removed "${name}".`);
    });

  command
    .command("rename <from> <to>")
    .description("rename a gesture; its binding follows")
    .option(...jsonFlag)
    .action(async (from: string, to: string, options: JsonOption) => {
      await editGestures((library) => library.rename(from, to));
      report(options, { from, to }, `Renamed "${from}" to "${to}".`);
    });

  command
    .command("export [names...]")
    .description("print gestures and their bindings as JSON; all of them by default")
    .option("--json", "on one line")
    .action((names: string[], options: JsonOption) => {
      const bundle = new Library(resolvePaths().gesturesFile).export(names);
      report(options, bundle, JSON.stringify(bundle, null, 2));
    });

  command
    .command("import <file>")
    .description("add the gestures and bindings of an export or of another gestures.json")
    .option("--force", "replace those of the same name")
    .option(...jsonFlag)
    .action(importFile);
}

function list(config: GesturesConfig, options: JsonOption): void {
  const gestures = catalog(config);
  const entries = gestures.map(({ name, origin, bindings, outline }) => {
    const lines = bindings.map(({ modifiers, ...binding }) => {
      const held = modifiers.length > 0 ? `with ${modifiers.join("+")}: ` : "";
      return held + describeBinding(binding);
    });
    const caption = [`${name} (${origin})`, ...(lines.length > 0 ? lines : ["not bound"])];
    return captioned(picture(outline, 8, outline.length > 0 ? 3 : 1), caption);
  });
  report(options, { gestures }, entries.join("\n\n"));
}

async function importFile(file: string, options: JsonOption & { force?: boolean }): Promise<void> {
  const text = readText(file);
  if (text === null) throw new Error(`There is no file ${file}.`);
  const bundle = parseJsonc(file, text, GesturesFile);
  await editGestures((library) => library.import(bundle, options.force ?? false));

  const { gestures, bindings } = bundle;
  const lines = [
    `Imported gestures: ${Object.keys(gestures).join(", ") || "none"}.`,
    ...Object.entries(bindings).map(([key, binding]) => `  ${key} → ${JSON.stringify(binding)}`),
  ];
  report(options, { gestures: Object.keys(gestures), bindings }, lines.join("\n"));
}
