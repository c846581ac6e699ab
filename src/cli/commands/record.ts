import { type Command, Option } from "commander";
import type { Points } from "../../client/index.js";
import type { Binding } from "../../config/gestures.js";
import { limits } from "../../protocol/limits.js";
import { type BindingFields, bindingFrom, takeAction } from "../binding-text.js";
import { type LibraryRequest, usingLibrary } from "../library.js";
import { type JsonOption, jsonFlag } from "../output.js";
import { askForSamples } from "../recording.js";
import { saveRecording } from "../saving.js";
import { readStrokes } from "../stroke-file.js";

interface Options extends JsonOption, BindingFields {
  action?: string;
  add?: boolean;
  force?: boolean;
  from?: string;
}

export function define(command: Command): void {
  command.argument("<name>", "of a-z, 0-9, - and _; a built-in's name teaches that built-in");
  takeAction(command)
    .option("--action <action>", "bind the gesture to this action")
    .addOption(new Option("--add", "add samples to a recorded gesture").conflicts("force"))
    .option("--force", "replace the samples or directions of that name")
    .option("--from <file>", "read the samples from JSON Lines instead of the mouse")
    .option(...jsonFlag)
    .action(async (name: string, words: string[], options: Options) => {
      // All that can be refused is refused before the user draws.
      const binding = await bindingOf(options, words);
      const mode = options.add ? "add" : options.force ? "replace" : "create";
      await usingLibrary(async (request, client) => {
        const prepared = await request("gestures.prepare", { name, mode });
        const strokes = options.from
          ? await readSamples(request, name, options.from)
          : await askForSamples(request, await client, { name, mode, ...prepared });
        if (strokes) return saveRecording(request, { name, strokes, mode, binding }, options);
        console.error("Nothing was saved.");
        process.exitCode = 130;
      });
    });
}

/** The action's words may also share its quotes, as in `--action "keys alt+Left"`. */
async function bindingOf(options: Options, words: string[]): Promise<Binding | undefined> {
  const { action: typed, agent, target, confirmMs, raise } = options;
  const given = Object.entries({ agent, target, confirmMs, raise }).filter(
    ([, value]) => value !== undefined,
  );
  if (typed === undefined) {
    if (words.length + given.length === 0) return undefined;
    throw new Error("A gesture's name is one word. More words, and their options, need --action.");
  }
  const [action = "", rest] = typed.trim().split(/\s+(.*)/s);
  return bindingFrom(action, rest ? [rest, ...words] : words, Object.fromEntries(given));
}

async function readSamples(request: LibraryRequest, name: string, file: string): Promise<Points[]> {
  const lines = await readStrokes(file, (points) =>
    request("gestures.sample", { points }).then(() => points),
  );
  const samples = lines.map((line) => {
    if ("error" in line) throw new Error(line.error);
    return line.result;
  });
  if (samples.length === 0 || samples.length > limits.samples) {
    throw new Error(
      `${file} holds ${samples.length} strokes; a gesture has 1 to ${limits.samples}.`,
    );
  }
  const { odd } = await request("gestures.review", { name, strokes: samples });
  if (odd !== null) console.error(`Warning: line ${lines[odd]?.line} is unlike the other samples.`);
  return samples;
}
