import { writeFileSync } from "atomically";
import { chords, normalKey, parseKey } from "../actions/bindings.js";
import {
  type Binding,
  bindingKeyProblem,
  defaultBindings,
  type GesturesConfig,
  GesturesFile,
  resolveGestures,
} from "../config/gestures.js";
import { parseJsonc, readText } from "../config/jsonc.js";
import { JsoncDocument } from "../config/jsonc-document.js";
import { suggest } from "../config/suggest.js";
import { tryLock } from "../platform/lock.js";
import type { Paths } from "../platform/paths.js";
import { FlickmuxError } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { type Definition, namePattern } from "./definitions.js";
import { builtinOutlines } from "./outlines.js";

/** The part of gestures.json that moves between machines. */
export type Bundle = Pick<GesturesFile, "gestures" | "bindings">;

/** What to do when the name is taken: refuse, overwrite, or add to its samples. */
export type SaveMode = "create" | "replace" | "add";

const lockWaitMs = 5000;

/** Makes a set of changes to gestures.json: all of them, or none if any fails. */
export function editLibrary(paths: Paths, edit: (library: Library) => void): void {
  const lock = tryLock(paths.editLockFile, lockWaitMs);
  if (!lock) throw refusal("Another command is editing gestures.json. Try again.");
  try {
    const library = new Library(paths.gesturesFile);
    edit(library);
    parseJsonc(`${paths.gesturesFile} (as it would be; not saved)`, library.text, GesturesFile);
    writeFileSync(paths.gesturesFile, library.text);
  } finally {
    lock.release();
  }
}

/** The gestures and bindings in gestures.json as it was read, and pending edits to its text. */
export class Library {
  readonly config: GesturesConfig;
  readonly #file: GesturesFile;
  readonly #document: JsoncDocument;
  readonly #saved: string[] = [];

  constructor(file: string) {
    const text = readText(file) ?? "";
    this.#file = parseJsonc(file, text, GesturesFile);
    this.config = resolveGestures(this.#file);
    this.#document = new JsoncDocument(text);
  }

  get text(): string {
    return this.#document.text;
  }

  /** The samples that saving would keep. Throws if `count` new ones could not be saved. */
  checkSave(name: string, mode: SaveMode, count: number): string[] {
    if (mode !== "add") this.#claim(name, mode === "replace");
    const kept = mode === "add" ? this.#own(name) : [];
    if (typeof kept === "string") {
      throw refusal(`"${name}" is written as directions and has no samples. --force replaces it.`);
    }
    if (kept.length + count > limits.samples) {
      throw refusal(
        `That makes ${kept.length + count} samples; a gesture has at most ${limits.samples}.`,
      );
    }
    return kept;
  }

  save(name: string, samples: string[], mode: SaveMode): void {
    this.checkSave(name, mode, samples.length);
    this.#saved.push(name);
    if (mode !== "add") this.#document.set(["gestures", name], samples);
    else for (const sample of samples) this.#document.append(["gestures", name], sample);
  }

  remove(name: string): void {
    this.#own(name);
    this.#document.remove(["gestures", name]);
    // A built-in that was recorded over comes back, and keeps its binding.
    if (builtinOutlines.has(name)) return;
    for (const key of this.#bindingKeys(name)) this.#document.remove(["bindings", key]);
  }

  rename(from: string, to: string): void {
    this.#own(from);
    this.#claim(to, false);
    this.#document.rename(["gestures", from], to);
    for (const key of this.#bindingKeys(from)) {
      this.#document.rename(["bindings", key], key.slice(0, -from.length) + to);
    }
  }

  /** A binding for one application joins the key's others. Any other replaces the general one. */
  bind(key: string, binding: Binding): void {
    const problem = bindingKeyProblem(key, [...this.config.gestures.keys(), ...this.#saved]);
    if (problem) throw refusal(`Cannot bind "${key}": ${problem}`);
    const others = (this.config.bindings.get(normalKey(key)) ?? []).filter(
      (other) => other.class !== binding.class || other.title !== binding.title,
    );
    const list = [...others, binding].map((one) =>
      Object.keys(one).length === 1 ? one.action : one,
    );
    this.#document.set(["bindings", this.#spelling(key)], list.length === 1 ? list[0] : list);
  }

  unbind(key: string): void {
    if (!this.config.bindings.has(normalKey(key))) {
      throw refusal(`"${key}" is not bound; ${suggest(key, [...this.config.bindings.keys()])}`);
    }
    const path = ["bindings", this.#spelling(key)];
    if (Object.hasOwn(defaultBindings, normalKey(key))) this.#document.set(path, null);
    else this.#document.remove(path);
  }

  /** The named gestures with their bindings, or with no names all that the file holds. */
  export(names: string[]): Bundle {
    const { gestures, bindings } = this.#file;
    if (names.length === 0) return { gestures, bindings };
    const keys = names.flatMap((name) => this.#bindingKeys(name));
    return {
      gestures: Object.fromEntries(names.map((name) => [name, this.#own(name)])),
      bindings: Object.fromEntries(Object.entries(bindings).filter(([key]) => keys.includes(key))),
    };
  }

  import(bundle: Bundle, replace: boolean): void {
    for (const section of ["gestures", "bindings"] as const) {
      const mine = new Map(Object.entries(this.#file[section]));
      for (const [key, value] of Object.entries(bundle[section])) {
        if (JSON.stringify(mine.get(key)) === JSON.stringify(value)) continue;
        if (section === "gestures") this.#claim(key, replace);
        else if (mine.has(key) && !replace)
          throw refusal(`"${key}" is already bound. --force replaces it.`);
        this.#document.set([section, key], value);
      }
    }
  }

  #own(name: string): Definition {
    const own = new Map(Object.entries(this.#file.gestures));
    const definition = own.get(name);
    if (definition) return definition;
    if (builtinOutlines.has(name)) {
      throw refusal(`"${name}" is built in. It can be unbound, or recorded over with --force.`);
    }
    const hint = own.size > 0 ? suggest(name, [...own.keys()]) : "none is recorded yet.";
    throw refusal(`There is no gesture "${name}" in gestures.json; ${hint}`);
  }

  #claim(name: string, replace: boolean): void {
    if (!namePattern.test(name) || name === "__proto__") {
      throw refusal(`"${name}" cannot name a gesture. Use up to 64 of a-z, 0-9, - and _.`);
    }
    if (chords.some((chord) => chord === name))
      throw refusal(`"${name}" is made with the buttons alone.`);
    if (replace) return;
    if (this.config.gestures.has(name)) {
      throw refusal(`"${name}" exists. --force replaces it, and \`record --add\` adds samples.`);
    }
    if (builtinOutlines.has(name)) throw refusal(`"${name}" is built in. --force replaces it.`);
  }

  /** The key as the file has it, which may order its modifiers differently. */
  #spelling(key: string): string {
    const normal = normalKey(key);
    return Object.keys(this.#file.bindings).find((one) => normalKey(one) === normal) ?? normal;
  }

  /** The gesture's own key, and those that add modifiers to it. */
  #bindingKeys(name: string): string[] {
    return Object.keys(this.#file.bindings).filter((key) => parseKey(key).gesture === name);
  }
}

function refusal(message: string): FlickmuxError {
  return new FlickmuxError("refused", message);
}
