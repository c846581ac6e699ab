import { isDeepStrictEqual } from "node:util";
import { writeFileSync } from "atomically";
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
import { type Definition, isBuiltin, namePattern } from "../config/shapes.js";
import { suggest } from "../config/suggest.js";
import { tryLock } from "../platform/lock.js";
import type { Paths } from "../platform/paths.js";
import { chords, normalKey, parseKey } from "../protocol/binding-key.js";
import { FlickmuxError } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { builtinOutlines } from "../protocol/outlines.js";
import { type Conditions, sameConditions, sameWindows } from "./bindings.js";

/** The part of gestures.json that moves between machines. */
export type Bundle = Pick<GesturesFile, "gestures" | "bindings">;

/**
 * What to do when the name is taken: refuse, overwrite, or add to its samples.
 * A built-in is there to be taught, so `create` adds to it too.
 */
export type SaveMode = "create" | "replace" | "add";

const lockWaitMs = 5000;

/** Makes a set of changes to gestures.json: all of them, or none if any fails. */
export function editLibrary<T>(paths: Paths, edit: (library: Library) => T): T {
  const lock = tryLock(paths.editLockFile, lockWaitMs);
  if (!lock) throw refusal("Another command is editing gestures.json. Try again.");
  try {
    const library = new Library(paths.gesturesFile);
    const result = edit(library);
    parseJsonc(`${paths.gesturesFile} (as it would be; not saved)`, library.text, GesturesFile);
    writeFileSync(paths.gesturesFile, library.text);
    return result;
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
    const kept = this.#kept(name, mode);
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
    const kept = this.checkSave(name, mode, samples.length);
    this.#saved.push(name);
    if (kept.length === 0) this.#document.set(["gestures", name], samples);
    else for (const sample of samples) this.#document.append(["gestures", name], sample);
  }

  remove(name: string): void {
    this.#own(name);
    this.#document.remove(["gestures", name]);
    // A built-in only forgets what it was taught, and keeps its binding.
    if (builtinOutlines.has(name)) return;
    for (const key of this.#bindingKeys(name)) this.#document.remove(["bindings", key]);
  }

  rename(from: string, to: string): void {
    const definition = this.#own(from);
    this.#claim(to, false);
    this.#document.rename(["gestures", from], to);
    for (const key of this.#bindingKeys(from)) {
      this.#document.rename(["bindings", key], key.slice(0, -from.length) + to);
    }
    // A shape that took a built-in's name had its default binding too.
    if (!isBuiltin(from, definition) && !Object.hasOwn(this.#file.bindings, from)) {
      const [inherited] = this.#bindingsOf(from);
      if (inherited) this.#document.set(["bindings", to], shortest(inherited));
    }
  }

  /** The key's binding with exactly these conditions. */
  bindingWith(key: string, conditions: Conditions): Binding {
    const binding = this.#bindingsOf(key).find((one) => sameConditions(one, conditions));
    if (binding) return binding;
    throw refusal(`"${key}" has no binding with just those conditions. See: flickmux gestures`);
  }

  /** Changes at most one of the key's bindings: `replacing`, or else the one in its place. */
  bind(key: string, binding: Binding, replacing?: Binding): void {
    const problem = bindingKeyProblem(key, [...this.config.gestures.keys(), ...this.#saved]);
    if (problem) throw refusal(`Cannot bind "${key}": ${problem}`);
    const list = this.#bindingsOf(key);
    const at = replacing ? this.#indexOf(key, replacing) : placeOf(binding, list);
    const moved = replacing && !sameConditions(replacing, binding);
    if (moved && list.some((other) => sameConditions(other, binding))) {
      throw refusal(`"${key}" has another binding with those conditions. Change that one instead.`);
    }

    const path = ["bindings", this.#spelling(key)];
    const entry = this.#file.bindings[this.#spelling(key)];
    if (!entry || list.length === 0) {
      const all = list.toSpliced(at, 1, binding).map(shortest);
      this.#document.set(path, all.length === 1 ? all[0] : all);
    } else if (at === list.length) {
      this.#document.enlist(path);
      this.#document.append(path, shortest(binding));
    } else {
      // An object stays one, since it may hold comments.
      const value = typeof [entry].flat()[at] === "string" ? shortest(binding) : binding;
      this.#document.set(Array.isArray(entry) ? [...path, at] : path, value);
    }
  }

  /** Takes away all of the key's bindings, or `only` that one. */
  unbind(key: string, only?: Binding): void {
    const list = this.#bindingsOf(key);
    if (list.length === 0) {
      throw refusal(`"${key}" is not bound; ${suggest(key, [...this.config.bindings.keys()])}`);
    }
    const path = ["bindings", this.#spelling(key)];
    const at = only && this.#indexOf(key, only);
    if (at !== undefined && list.length > 1) this.#document.remove([...path, at]);
    else if (Object.hasOwn(defaultBindings, normalKey(key))) this.#document.set(path, null);
    else this.#document.remove(path);
  }

  /** Makes these the key's bindings. Those that stay are left as they are written. */
  rebind(key: string, list: Binding[]): void {
    const before = this.#bindingsOf(key);
    if (isDeepStrictEqual(before, list)) return;
    const path = ["bindings", this.#spelling(key)];
    const entry = new Map(Object.entries(this.#file.bindings)).get(this.#spelling(key));
    const written = [entry ?? []].flat();
    const all = list.map((binding) => written[before.indexOf(binding)] ?? shortest(binding));
    if (entry && all.length > 1) this.#document.enlist(path);
    this.#document.set(path, all.length > 1 || Array.isArray(entry) ? all : all[0]);
  }

  /** Gives the windows of these classes the untouched button. */
  exclude(classes: string[]): void {
    const { exclude } = this.config;
    const added = classes.filter(
      (name) => !exclude.some((one) => sameWindows(one, { class: name })),
    );
    if (added.length > 0 && exclude.length === 0) this.#document.set(["exclude"], added);
    else for (const name of added) this.#document.append(["exclude"], name);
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
      for (const [theirs, value] of Object.entries(bundle[section])) {
        const key = section === "bindings" ? this.#spelling(theirs) : theirs;
        if (JSON.stringify(mine.get(key)) === JSON.stringify(value)) continue;
        const teaches = Array.isArray(value) && builtinOutlines.has(key) && !mine.has(key);
        if (section === "gestures") this.#claim(key, replace || teaches);
        else if (mine.has(key) && !replace)
          throw refusal(`"${key}" is already bound. --force replaces it.`);
        this.#document.set([section, key], value);
      }
    }
  }

  #bindingsOf(key: string): Binding[] {
    return this.config.bindings.get(normalKey(key)) ?? [];
  }

  #indexOf(key: string, binding: Binding): number {
    const at = this.#bindingsOf(key).findIndex((one) => isDeepStrictEqual(one, binding));
    if (at >= 0) return at;
    throw refusal(`That binding of "${key}" has changed in gestures.json. Look at it again.`);
  }

  /** What stays of the gesture when samples are saved under its name. */
  #kept(name: string, mode: SaveMode): Definition {
    const definition = this.config.gestures.get(name);
    if (mode !== "replace" && isBuiltin(name, definition)) return definition ?? [];
    if (mode === "add") return this.#own(name);
    this.#claim(name, mode === "replace");
    return [];
  }

  #own(name: string): Definition {
    const own = new Map(Object.entries(this.#file.gestures));
    const definition = own.get(name);
    if (definition) return definition;
    if (builtinOutlines.has(name)) {
      throw refusal(`"${name}" is built in. It can be unbound, or taught: flickmux record ${name}`);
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

/**
 * Where a binding goes in a key's list: over the one with its conditions, or over the only one for
 * its windows, which is how `focus` is changed. Otherwise at the end.
 */
function placeOf(binding: Binding, list: Binding[]): number {
  const rivals = list.filter((other) => sameWindows(other, binding));
  const replaced =
    rivals.length === 1 ? rivals[0] : rivals.find((other) => sameConditions(other, binding));
  return replaced ? list.indexOf(replaced) : list.length;
}

function shortest(binding: Binding): Binding | string {
  return Object.keys(binding).length === 1 ? binding.action : binding;
}

function refusal(message: string): FlickmuxError {
  return new FlickmuxError("refused", message);
}
