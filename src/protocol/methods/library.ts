import * as z from "zod";
import { ActionName } from "../actions.js";
import { Points } from "../gestures.js";
import { CatalogEntry, LooseBinding } from "../library.js";
import { limits } from "../limits.js";
import { empty, request } from "./request.js";

const strokes = z.array(Points).min(1).max(limits.samples);
const bindingKey = z.string().describe("A gesture's name. Modifiers go first: ctrl+circle.");
const SaveMode = z.enum(["create", "replace", "add"]);
const mode = SaveMode.default("create").describe(
  "If the name is taken: refuse, overwrite, or add to its samples. Samples teach a built-in, so for one `create` adds too.",
);
const selection = {
  gesture: bindingKey,
  class: z.string().nullish().describe("Only the bindings for windows of this class."),
  general: z.boolean().nullish().describe("Only the bindings for no class."),
};
const asWritten = z.record(z.string(), z.unknown()).describe("As gestures.json has them.");

/** They need nothing but gestures.json. */
export const libraryMethods = {
  "gestures.list": {
    summary: "Every gesture with its picture and bindings, and the actions.",
    request: request({
      fromFile: z
        .boolean()
        .nullish()
        .describe("As gestures.json is now, failing if that is broken. Default: those in use."),
    }),
    response: z.object({
      gestures: z.array(CatalogEntry),
      actions: z.array(z.object({ action: ActionName, label: z.string() })),
    }),
  },
  "gestures.prepare": {
    summary: "Refuses what `gestures.save` would, before anything is drawn.",
    request: request({ name: z.string(), mode }),
    response: z.object({
      room: z.int().describe("How many samples can be saved."),
      trigger: z.string().describe("The button to draw with."),
    }),
  },
  "gestures.sample": {
    summary: "What would be saved of a stroke. One that is too short is refused.",
    request: request({ points: Points }),
    response: CatalogEntry.pick({ outline: true }),
  },
  "gestures.review": {
    summary: "What might be wrong with these samples of a gesture.",
    request: request({
      name: z.string(),
      strokes,
      mode: SaveMode.nullish().describe("Also compare them with the samples that this mode keeps."),
    }),
    response: z.object({
      lookAlike: z.string().nullable().describe("Another gesture that these could be taken for."),
      odd: z.int().nullable().describe("The index of a stroke that is unlike the rest."),
    }),
  },
  "gestures.save": {
    summary: "Writes a recorded gesture to gestures.json.",
    request: request({
      name: z.string(),
      strokes,
      mode,
      binding: LooseBinding.nullish().describe("Written along with it: both, or neither."),
    }),
    response: z.object({
      samples: z.int().describe("How many it has now."),
      bound: z.boolean(),
      lookAlike: z.string().nullable(),
    }),
  },
  "gestures.remove": {
    summary:
      "Takes a gesture and its bindings out of gestures.json. A built-in loses only its samples.",
    request: request({ name: z.string() }),
    response: empty,
  },
  "gestures.rename": {
    summary: "Renames a gesture. Its bindings follow.",
    request: request({ from: z.string(), to: z.string() }),
    response: empty,
  },
  "gestures.bind": {
    summary: "Writes a binding to gestures.json.",
    request: request({
      gesture: bindingKey,
      binding: LooseBinding,
      replacing: LooseBinding.nullish().describe(
        "The binding to change, as `gestures.list` gave it. Default: the one with the same conditions, or the only one with the same class and title.",
      ),
    }),
    response: empty,
  },
  "gestures.unbind": {
    summary: "Takes a gesture's bindings away.",
    request: request({
      gesture: bindingKey,
      only: LooseBinding.nullish().describe(
        "The one to take, as `gestures.list` gave it. Default: all.",
      ),
      conditions: z
        .object({ class: z.string(), title: z.string(), focus: z.enum(["window", "input"]) })
        .partial()
        .nullish()
        .describe("Or else the one with just these conditions."),
    }),
    response: z.object({ removed: LooseBinding.optional().describe("If one was named.") }),
  },
  "gestures.enable": {
    summary: "Turns a gesture's bindings on.",
    request: request({
      ...selection,
      force: z.boolean().nullish().describe("Remove a binding that is on in the same place."),
    }),
    response: z.object({ enabled: z.array(LooseBinding), removed: z.array(LooseBinding) }),
  },
  "gestures.disable": {
    summary: "Turns a gesture's bindings off, and keeps them.",
    request: request(selection),
    response: z.object({ disabled: z.array(LooseBinding) }),
  },
  "gestures.export": {
    summary: "Gestures and their bindings, for `gestures.import` on another machine.",
    request: request({ names: z.array(z.string()).default([]).describe("With none, all.") }),
    response: z.object({ gestures: asWritten, bindings: asWritten }),
  },
  "gestures.import": {
    summary: "Adds the gestures in a file of flickmux, easystroke, mouse-actions or Gesturefy.",
    request: request({
      file: z.string().describe("What messages call it. It is not opened."),
      text: z.string().describe("Its content."),
      force: z.boolean().nullish().describe("Replace what has the same name, or clashes."),
    }),
    response: z.object({
      from: z.string().optional().describe("The other tool that wrote it, if one did."),
      gestures: z.array(z.string()),
      bindings: asWritten,
      excluded: z.array(z.string()).optional().describe("Classes of windows."),
      left: z
        .array(z.object({ name: z.string(), reason: z.string() }))
        .optional()
        .describe("What was not carried over, or only in part."),
    }),
  },
};
export type LibraryMethod = keyof typeof libraryMethods;
