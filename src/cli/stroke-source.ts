import { EventEmitter, once } from "node:events";
import type { Client, Points } from "../client/index.js";
import { displayOffer } from "../platform/display.js";

/** Strokes from the user's mouse. No action fires until it is closed. */
export interface StrokeSource {
  /** The next stroke that is drawn. One drawn while nobody was asking is dropped. */
  next(): Promise<Points>;
  close(): Promise<void>;
}

/** Borrows the service's hook if it is running, since only one program can hold the button. */
export async function openStrokeSource(
  client: Client | null,
  signal: AbortSignal,
): Promise<StrokeSource> {
  const strokes = new EventEmitter();
  const fail = (message: string): unknown =>
    strokes.listenerCount("error") > 0 && strokes.emit("error", new Error(message));
  const emit = (points: Points): unknown => strokes.emit("stroke", points);

  const close = await (client ? fromService(client, emit, fail) : fromOwnMouseHook(emit, fail));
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
  };
}

async function fromOwnMouseHook(
  emit: (points: Points) => void,
  fail: (message: string) => void,
): Promise<() => Promise<void>> {
  const { recordInProcess } = await import("../service/in-process.js");
  const hook = await recordInProcess(emit, fail);
  if ("reason" in hook) throw noMouse(hook.reason);
  return async () => hook.close();
}

function noMouse(reason: string): Error {
  return new Error(`Cannot record from the mouse: ${reason}. Use --from FILE.`);
}
