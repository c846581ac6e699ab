import { editLibrary, type Library } from "../gestures/library.js";
import { resolvePaths } from "../platform/paths.js";
import { connectIfRunning } from "./connection.js";

/** Edits gestures.json, and returns once a running service is using the result. */
export async function editGestures(edit: (library: Library) => void): Promise<void> {
  editLibrary(resolvePaths(), edit);
  const client = await connectIfRunning();
  await client?.request("config.reload", {}).finally(() => client.close());
}
