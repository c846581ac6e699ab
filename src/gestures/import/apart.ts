import { fork } from "node:child_process";
import { once } from "node:events";
import { FlickmuxError } from "../../protocol/errors.js";
import type { importFile } from "./import-file.js";

/** `importFile` in a process of its own: it loads the addon, and a large file takes seconds. */
export const importApart: typeof importFile = async (...order) => {
  const child = fork(new URL("./main.js", import.meta.url), {
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  child.send(order, () => {});
  const crashed = { failure: { code: "internal", message: "The import ended without a word." } };
  const [{ imported, failure }] = await Promise.race([
    once(child, "message"),
    once(child, "disconnect").then(() => [crashed]),
  ]);
  if (failure) throw new FlickmuxError(failure.code, failure.message);
  return imported;
};
