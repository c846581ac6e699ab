import * as z from "zod";
import { ActionName } from "./actions.js";
import { RecentStroke } from "./gestures.js";

export const LooseBinding = z
  .looseObject({ action: ActionName })
  .describe("A binding as gestures.json writes it: an action, its fields and its conditions.");
export type LooseBinding = z.infer<typeof LooseBinding>;

export const CatalogEntry = z.object({
  name: z.string(),
  origin: z.string().describe("In words: built in, buttons, its directions, or its sample count."),
  builtin: z.boolean().describe("It is a built-in shape, which samples add to."),
  samples: z.int().describe("How many were recorded or taught. 0 for any other kind of gesture."),
  removable: z.boolean().describe("gestures.json defines it."),
  outline: z
    .array(z.tuple([z.number(), z.number()]))
    .describe("`[x, y]` pairs, y down. Empty for a gesture made with the buttons alone."),
  bindings: z.array(
    z.object({
      key: z.string().describe("The gesture with its modifiers, as `gestures.unbind` takes it."),
      label: z.string().describe("What it does, in a few words."),
      binding: LooseBinding,
    }),
  ),
});
export type CatalogEntry = z.infer<typeof CatalogEntry>;

export const StrokeTrial = RecentStroke.omit({ epoch: true, seq: true, time: true }).describe(
  "What the recognizer makes of a stroke. Nothing is published and no action runs.",
);
export type StrokeTrial = z.infer<typeof StrokeTrial>;
