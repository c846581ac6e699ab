import * as z from "zod";

/** What programs may ask of the user's real terminal, and only a front end can know. */
export const Traits = z.object({
  colours: z
    .record(z.string().regex(/^(?:1[012]|4;\d{1,3})$/), z.string().regex(/^rgba?:[\da-f/]{5,19}$/i))
    .describe("The terminal's answers to OSC 10, 11, 12 and 4, by `11` or `4;15`."),
});
export type Traits = z.infer<typeof Traits>;
