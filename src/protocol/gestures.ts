import * as z from "zod";

/** `[x, y, ms]` triples, y down. */
export const Points = z.array(z.tuple([z.number(), z.number(), z.number()]));
export type Points = z.infer<typeof Points>;

export const Match = z.object({
  name: z.string().nullable(),
  nearest: z.string().nullable(),
  score: z.number(),
});
export type Match = z.infer<typeof Match>;

const source = z.enum(["hook", "submitted"]);
export type StrokeSource = z.infer<typeof source>;

/** Payloads on the `gestures` socket, by topic. */
export const gestureTopics = {
  "gesture.recognized": z.object({
    name: z.string(),
    score: z.number(),
    source,
    workspace: z.string().nullish().describe("Set when a submitted stroke named one."),
  }),
  "gesture.rejected": z.object({
    reason: z.enum(["too-short", "no-match"]),
    nearest: z.string().nullable(),
    score: z.number(),
    source,
  }),
};

export type GestureTopic = keyof typeof gestureTopics;
export type GesturePayload<T extends GestureTopic> = z.infer<(typeof gestureTopics)[T]>;
export type GestureMessage = {
  [T in GestureTopic]: {
    topic: T;
    epoch: string;
    seq: number;
    time: number;
    payload: GesturePayload<T>;
  };
}[GestureTopic];
