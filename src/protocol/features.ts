/** What a back end may be able to do, beyond hearing the mouse. The input process loads no zod. */
export const features = [
  "swallow",
  "windows",
  "modifiers",
  "escape",
  "overlay",
  "keys",
  "paste",
] as const;
