// What a command gets in place of a running service. The addon is loaded only for strokes.
import { type GesturesConfig, loadGestures } from "../config/gestures.js";
import { chooseBackend } from "../input/choose-backend.js";
import { currentDisplay } from "../platform/display.js";
import { resolvePaths } from "../platform/paths.js";
import type { Points } from "../protocol/gestures.js";
import type { LibraryMethod } from "../protocol/methods/library.js";
import type { RequestOf, ResponseOf } from "../protocol/methods.js";
import { unpack } from "../protocol/strokes.js";
import { libraryHandlers } from "./library-handlers.js";
import { parseRequest } from "./requests.js";

const config = (): GesturesConfig => loadGestures(resolvePaths().gesturesFile);

/** Answers with the service's own handlers. `reload` is called after a change to gestures.json. */
export function answerInProcess<M extends LibraryMethod>(
  method: M,
  payload: RequestOf<M>,
  reload: () => Promise<unknown>,
): Promise<ResponseOf<M>> {
  const handlers = libraryHandlers({
    paths: resolvePaths(),
    inUse: config,
    sample: async (points) =>
      (await import("../gestures/recognizer.js")).toSample(config(), points),
    review: async (...args) => (await import("../gestures/review.js")).review(config(), ...args),
    importFile: async (...args) =>
      (await import("../gestures/import/import-file.js")).importFile(...args),
    reload,
  });
  return handlers[method](parseRequest(method, payload));
}

/** As `recording.set`: holds the button until it is closed, or says why that cannot be done. */
export async function recordInProcess(
  onStroke: (points: Points) => void,
  onLost: (reason: string) => void,
): Promise<{ close(): void } | { reason: string }> {
  const settings = config();
  const { backend, reason } = chooseBackend(settings.backend, currentDisplay(), process.platform);
  if (backend === "none") return { reason };
  const { openMouseHook } = await import("../input/backends.js");
  const { createRecognizer } = await import("../gestures/recognizer.js");
  return openMouseHook(backend, settings, createRecognizer(settings), (event) => {
    if (event.type === "lost") onLost(event.reason);
    else if (event.type === "stroke" || event.type === "short") onStroke(unpack(event.points));
  });
}
