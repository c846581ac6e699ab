import { EventEmitter, once } from "node:events";
import type { Client, Points } from "../client/index.js";
import type { GesturesConfig } from "../config/gestures.js";
import { createRecognizer } from "../gestures/recognizer.js";
import { openMouseHook } from "../input/backends.js";
import { chooseBackend } from "../input/choose-backend.js";
import { currentDisplay, displayOffer } from "../platform/display.js";
import { unpack } from "../protocol/strokes.js";
import { connectIfRunning } from "./connection.js";

/** Strokes from the user's mouse. No action fires until it is closed. */
export interface StrokeSource {
  /** The next stroke that is drawn. One drawn while nobody was asking is dropped. */
  next(): Promise<Points>;
  close(): Promise<void>;
}

/** Borrows the service's hook if it is running, since only one program can hold the button. */
export async function openStrokeSource(
  config: GesturesConfig,
  signal: AbortSignal,
): Promise<StrokeSource> {
  const strokes = new EventEmitter();
  const fail = (message: string): unknown =>
    strokes.listenerCount("error") > 0 && strokes.emit("error", new Error(message));
  const emit = (points: Points): unknown => strokes.emit("stroke", points);

  const client = await connectIfRunning();
  const close = client
    ? await fromService(client, emit, fail).catch((error: unknown) => {
        client.close();
        throw error;
      })
    : await fromOwnMouseHook(config, emit, fail);
  return { next: async () => (await once(strokes, "stroke", { signal }))[0], close };
}

async function fromService(
  client: Client,
  emit: (points: Points) => void,
  fail: (message: string) => void,
): Promise<() => Promise<void>> {
  const input = await client.request("display.offer", displayOffer("terminal"));
  if (input.backend === "none") throw noMouse(input.reason);
  await client.onGesture(
    ({ topic, payload }) => topic === "gesture.recorded" && emit(payload.points),
  );
  await client.request("recording.set", { on: true });
  void client.closed.then(() => fail("The flickmux service stopped. Nothing was saved."));
  return async () => {
    // A service that has gone is not recording either.
    await client.request("recording.set", { on: false }).catch(() => {});
    client.close();
  };
}

async function fromOwnMouseHook(
  config: GesturesConfig,
  emit: (points: Points) => void,
  fail: (message: string) => void,
): Promise<() => Promise<void>> {
  const { backend, reason } = chooseBackend(config.backend, currentDisplay(), process.platform);
  if (backend === "none") throw noMouse(reason);
  const hook = await openMouseHook(backend, config, createRecognizer(config), (event) => {
    if (event.type === "lost") fail(event.reason);
    else if (event.type === "stroke" || event.type === "short") emit(unpack(event.points));
  });
  return async () => hook.close();
}

function noMouse(reason: string): Error {
  return new Error(`Cannot record from the mouse: ${reason}. Use --from FILE.`);
}
