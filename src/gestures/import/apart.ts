import { errand } from "../../platform/errand.js";
import type { importFile } from "./import-file.js";

/** `importFile` in a process of its own: it loads the addon, and a large file takes seconds. */
export const importApart: typeof importFile = (...order) =>
  errand<typeof importFile>([new URL("./import-file.js", import.meta.url), "importFile"], order);
