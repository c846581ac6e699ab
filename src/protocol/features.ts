/** What a back end or a desktop may be able to do. The input process loads no zod. */
export const features = [
  "swallow",
  "windows",
  "modifiers",
  "escape",
  "overlay",
  "keys",
  "paste",
  "drawn",
  "manage",
  "selection",
  "clipboard",
  "dock",
] as const;
