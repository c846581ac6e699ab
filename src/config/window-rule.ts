import * as z from "zod";

export const windowFields = {
  class: z.string().min(1).optional().describe("The window's class, in any letter case."),
  title: z.string().min(1).optional().describe("Text in the window's title, in any letter case."),
};

export const WindowRule = z
  .strictObject(windowFields)
  .refine((rule) => rule.class || rule.title, "give a class, a title or both");
export type WindowRule = z.infer<typeof WindowRule>;
