import { type Command, Option } from "commander";
import type { ResponseOf } from "../../client/index.js";
import { readText } from "../../config/jsonc.js";
import { parseKey } from "../../protocol/binding-key.js";
import type { LooseBinding } from "../../protocol/library.js";
import { builtinOutlines } from "../../protocol/outlines.js";
import { oneLine } from "../../screen/sequences.js";
import { describeBinding } from "../binding-text.js";
import { askLibrary } from "../library.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { captioned, picture } from "../picture.js";

type ImportOptions = JsonOption & { force?: boolean };
type SelectOptions = ImportOptions & { class?: string; general?: boolean };

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("show each gesture with a picture and its binding")
    .option(...jsonFlag)
    .action(list);

  command
    .command("rm <name>")
    .description("remove a gesture and its binding, or the samples that a built-in was taught")
    .option(...jsonFlag)
    .action(async (name: string, options: JsonOption) => {
      await askLibrary("gestures.remove", { name });
      const stays = builtinOutlines.has(name) ? " The built-in stays, with its binding." : "";
      report(options, { removed: name }, `Removed "${name}".${stays}`);
    });

  command
    .command("rename <from> <to>")
    .description("rename a gesture; its binding follows")
    .option(...jsonFlag)
    .action(async (from: string, to: string, options: JsonOption) => {
      await askLibrary("gestures.rename", { from, to });
      report(options, { from, to }, `Renamed "${from}" to "${to}".`);
    });

  command
    .command("export [names...]")
    .description("print gestures and their bindings as JSON; all of them by default")
    .option("--json", "on one line")
    .action(async (names: string[], options: JsonOption) => {
      const bundle = await askLibrary("gestures.export", { names });
      report(options, bundle, JSON.stringify(bundle, null, 2));
    });

  command
    .command("import <file>")
    .description("add the gestures of flickmux, easystroke, mouse-actions or Gesturefy in a file")
    .option("--force", "replace those of the same name, and bindings that clash")
    .option(...jsonFlag)
    .action(importFile);

  selecting(command.command("enable <gesture>"))
    .description("turn on a gesture's bindings, and show what they do")
    .option("--force", "replace a binding that is on in the same place")
    .action(async (gesture: string, { json, ...selection }: SelectOptions) => {
      const { enabled, removed } = await askLibrary("gestures.enable", { gesture, ...selection });
      const lines = [
        ...removed.map((binding) => `Removed: ${spellOut(gesture, binding)}`),
        ...enabled.map((binding) => `Enabled: ${spellOut(gesture, binding)}`),
      ];
      report({ json }, { gesture, enabled, removed }, lines.join("\n"));
    });

  selecting(command.command("disable <gesture>"))
    .description("turn off a gesture's bindings, and keep them")
    .action(async (gesture: string, { json, ...selection }: SelectOptions) => {
      const { disabled } = await askLibrary("gestures.disable", { gesture, ...selection });
      const lines = disabled.map((binding) => spellOut(gesture, binding));
      report({ json }, { gesture, disabled }, lines.join("\n"));
    });
}

function selecting(command: Command): Command {
  return command
    .option("--class <class>", "only the bindings for windows of this class")
    .addOption(new Option("--general", "only the bindings for no class").conflicts("class"))
    .option(...jsonFlag);
}

/** A binding on one line, with what a terminal would hide or reorder written as escapes. */
function spellOut(key: string, binding: LooseBinding): string {
  const code = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${key} → ${describeBinding(binding).replace(/[\p{Cc}\p{Bidi_Control}]/gu, code)}`;
}

async function list(options: JsonOption): Promise<void> {
  const catalog = await askLibrary("gestures.list", { fromFile: true });
  const gestures = catalog.gestures.map(({ name, origin, builtin, bindings, outline }) => ({
    name,
    origin,
    builtin,
    bindings: bindings.map(({ key, binding }) => ({ ...binding, modifiers: parseKey(key).held })),
    outline,
  }));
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

async function importFile(file: string, { json, force }: ImportOptions): Promise<void> {
  const text = readText(file);
  if (text === null) throw new Error(`There is no file ${file}.`);
  const imported = await askLibrary("gestures.import", { file, text, force });
  report({ json }, imported, (imported.from ? describeForeign : describeOwn)(imported).join("\n"));
}

function describeOwn({ gestures, bindings }: ResponseOf<"gestures.import">): string[] {
  return [
    `Imported gestures: ${gestures.join(", ") || "none"}.`,
    ...Object.entries(bindings).map(([key, binding]) => `  ${key} → ${JSON.stringify(binding)}`),
  ];
}

function describeForeign(imported: ResponseOf<"gestures.import">): string[] {
  const { from, excluded = [], left = [] } = imported;
  const bindings = Object.entries(imported.bindings).flatMap(([key, list]) =>
    (list as LooseBinding[]).map((binding) => ({ key, binding })),
  );
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${oneLine(line)}`)] : [];
  const lines = [
    `Imported from ${from}:${bindings.length + excluded.length > 0 ? "" : " nothing."}`,
    ...bindings.map(({ key, binding }) => `  ${spellOut(key, binding)}`),
    ...section("Excluded:", excluded),
    ...section(
      "Not carried over:",
      left.map(({ name, reason }) => `${name}: ${reason}`),
    ),
  ];
  if (bindings.some(({ binding }) => binding.enabled === false))
    lines.push("To turn on what is disabled: flickmux gestures enable GESTURE");
  return lines;
}
