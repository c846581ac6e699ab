import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { FlickmuxError } from "../protocol/errors.js";
import { withNode } from "./node.js";
import { resolvePaths } from "./paths.js";

type Work = (...order: never[]) => unknown;

/**
 * Calls a module's export in a process of its own, so that neither loading it nor running it holds
 * this one's event loop. Only JSON travels. The work gets one more argument: a signal, which is
 * aborted with `signal` and when this process ends.
 */
export async function errand<W extends Work>(
  [module, name]: [URL, string],
  order: Parameters<W>,
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<W>>> {
  signal?.throwIfAborted();
  const [node, ...args] = withNode(fileURLToPath(new URL("./errand-main.js", import.meta.url)));
  const child = spawn(node, args, {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    windowsHide: true,
    env: { ...process.env, FLICKMUX_NODE: resolvePaths().nodeLink },
  });
  const callOff = (): void => void (child.connected && child.disconnect());
  signal?.addEventListener("abort", callOff);
  child.send({ module, name, order }, () => {});
  const crashed = { failure: { code: "internal", message: `${name} ended without a word.` } };
  const [{ result, failure }] = await Promise.race([
    once(child, "message"),
    once(child, "disconnect").then(() => [crashed]),
  ]).finally(() => signal?.removeEventListener("abort", callOff));
  signal?.throwIfAborted();
  if (failure) throw new FlickmuxError(failure.code, failure.message);
  return result;
}
