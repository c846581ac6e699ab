import { importApart } from "../gestures/import/apart.js";
import type { LibraryMethod } from "../protocol/methods/library.js";
import { libraryHandlers } from "./library-handlers.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

export function gestureHandlers({
  surroundings: { places },
  dispatcher,
  input,
  events,
  config,
}: Parts): Handlers<
  LibraryMethod | "stroke.try" | "stroke.submit" | "strokes.recent" | "recording.set"
> {
  /** Recording lasts while any client that asked for it is connected. */
  const recorders = new Map<string, () => void>();

  function release(peerId: string): Promise<void> {
    recorders.get(peerId)?.();
    recorders.delete(peerId);
    return input.update({ recording: recorders.size > 0 });
  }

  return {
    ...libraryHandlers({
      paths: config.paths,
      inUse: () => config.gestures,
      sample: (points) => input.process.call("sample", points),
      review: (...args) => input.process.call("review", ...args),
      importFile: importApart,
      reload() {
        config.reload();
        return input.configured;
      },
    }),

    "stroke.try": ({ points }) => input.process.call("try", points),

    "stroke.submit": ({ workspace, points }) =>
      input.process.call("submit", points, workspace ? places.use(workspace).folder : null),

    "strokes.recent": async () => {
      const strokes = await input.process.call("recent");
      return {
        strokes: strokes.map((stroke) => {
          const handled = dispatcher.outcomeOf(stroke);
          const output = handled?.runId && events.outputOf(handled.runId);
          return { ...stroke, handled, ...(output && { output }) };
        }),
      };
    },

    "recording.set": async ({ on }, { peer }) => {
      if (!on) {
        await release(peer.id);
      } else if (!recorders.has(peer.id)) {
        recorders.set(
          peer.id,
          peer.onGone(() => release(peer.id)),
        );
        await input.update({ recording: true });
      }
      return {};
    },
  };
}
