import { batch, computed, signal } from "@preact/signals";
import type {
  GestureMessage,
  Method,
  RemoteStatus,
  RequestOf,
  ResponseOf,
  ServiceEvent,
  State,
  TerminalChunk,
} from "../../../../client/index.js";
import { FlickmuxError, hasCode } from "../../../../protocol/errors.js";
import { limits } from "../../../../protocol/limits.js";
import { unlinkedAt } from "../../../../protocol/reach.js";
import { reduce } from "../../../../protocol/reducer.js";
import type { PageMessage, PanelMessage } from "../../messages.js";
import { megabytes } from "./sizes.js";

type Question<Message = PageMessage> = Message extends { id: number } ? Omit<Message, "id"> : never;

export interface Outage {
  /** The service's error code, or `no_panel` when the panel process itself does not answer. */
  code: string;
  message: string;
}

class Channel<Message> {
  readonly #listeners = new Set<(message: Message) => void>();

  /** Returns the function that stops listening. */
  on(listener: (message: Message) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(message: Message): void {
    for (const listener of this.#listeners) listener(message);
  }
}

const firstRetryMs = 100;
const slowestRetryMs = 2000;

const lastStateKey = (): string => `state ${location.search}`;

/** It stays as it was during an outage, also through a reload, so that there is somewhere to type. */
export const state = signal<State | null>(null);
export const outage = signal<Outage | null>(null);
/**
 * A new number with each whole state, and with each new link to the workspace's machine. All that
 * was fetched is then stale. 0 when offline, or between workspaces.
 */
export const era = signal(0);
/** The machine of the workspace on show, while that is another and the service has no link to it. */
export const lostMachine = computed((): RemoteStatus | undefined =>
  unlinkedAt(state.value ?? {}, state.value?.workspace ?? ""),
);
/** Why the agents on show cannot be reached. Null while they can. */
export const cutOff = computed((): string | null => {
  if (!era.value) return "flickmux is not connected";
  return lostMachine.value ? `there is no link to ${lostMachine.value.name}` : null;
});
export const events = new Channel<ServiceEvent>();
export const gestures = new Channel<GestureMessage>();

export interface Viewer {
  arrange(panes: string[], focus: string): void;
  /** Credit waits for the promise. */
  show(chunk: TerminalChunk): Promise<void>;
}

/** Whoever shows the terminal stream. */
export const stream: { viewer: Viewer | null } = { viewer: null };

const pending = new Map<number, PromiseWithResolvers<unknown>>();
let socket: WebSocket;
let lastId = 0;
let retryMs = firstRetryMs;

export async function ask(question: Question): Promise<unknown> {
  if (!era.peek()) throw notConnected();
  return send(question);
}

function notConnected(): FlickmuxError {
  return new FlickmuxError("not_running", "flickmux is not connected.");
}

async function send(question: Question): Promise<unknown> {
  const id = ++lastId;
  const bytes = new TextEncoder().encode(JSON.stringify({ ...question, id }));
  // The panel's process would hang up on it, and could not say why.
  if (bytes.length > limits.frameBytes) {
    const [size, most] = [bytes.length, limits.frameBytes].map(megabytes);
    throw new Error(`That is too much to send: ${size}, and the most is ${most}.`);
  }
  const answer = Promise.withResolvers<unknown>();
  pending.set(id, answer);
  socket.send(bytes);
  return answer.promise.finally(() => pending.delete(id));
}

/** It is for the workspace on show now, unless the payload has a `workspace`. */
export function request<M extends Method>(method: M, fields: RequestOf<M>): Promise<ResponseOf<M>> {
  const payload = { workspace: state.peek()?.workspace, ...fields };
  return ask({ type: "request", method, payload }) as Promise<ResponseOf<M>>;
}

/** Resolves once `state` is of that workspace. */
export async function follow(workspace: string): Promise<void> {
  if (outage.peek()) throw notConnected();
  // A request about the workspace that it leaves would open that again, if it is closing.
  era.value = 0;
  await send({ type: "move", workspace }).finally(() => {
    // No new state comes if it has stayed where it was.
    if (!outage.peek() && !era.peek()) era.value = ++lastId;
  });
}

/** The request had no answer, so it may or may not have arrived. */
export function isOutage(error: unknown): boolean {
  return hasCode(error, "not_running");
}

/** The same, or it was for another machine and the link failed. */
export function isUnanswered(error: unknown): boolean {
  return isOutage(error) || hasCode(error, "unreachable");
}

/** For a report that is made again on each connection, so that a failure needs no word. */
export function ignoreFailure(): void {}

export function keepConnected(): void {
  const own = new WebSocket(`ws://${location.host}/ws${location.search}`);
  socket = own;
  let cause: Outage = { code: "no_panel", message: "The panel's process does not answer." };

  own.onmessage = async ({ data }: MessageEvent<string>) => {
    const message: PanelMessage = JSON.parse(data);
    if (message.type === "chunk") {
      await stream.viewer?.show(message.chunk);
      own.send(JSON.stringify({ type: "shown" } satisfies PageMessage));
    } else if (message.type === "error" && message.id === undefined) {
      cause = message;
    } else {
      batch(() => receive(message));
    }
  };
  own.onclose = () => {
    batch(() => {
      era.value = 0;
      outage.value = cause;
      if (cause.code === "not_running") state.value ??= recall();
    });
    for (const { reject } of pending.values())
      reject(new FlickmuxError("not_running", cause.message));
    setTimeout(keepConnected, retryMs);
    retryMs = Math.min(retryMs * 1.25, slowestRetryMs);
  };
}

function receive(message: Exclude<PanelMessage, { type: "chunk" }>): void {
  switch (message.type) {
    case "state":
      state.value = message.state;
      outage.value = null;
      era.value = ++lastId;
      retryMs = firstRetryMs;
      break;
    case "event": {
      const wasLost = lostMachine.peek();
      state.value &&= reduce(state.value, message.event);
      if (wasLost && !lostMachine.peek() && era.peek()) era.value = ++lastId;
      events.emit(message.event);
      break;
    }
    case "gesture":
      gestures.emit(message.gesture);
      break;
    case "layout":
      stream.viewer?.arrange(message.panes, message.focus);
      break;
    case "response":
      pending.get(message.id)?.resolve(message.payload);
      break;
    case "error":
      pending.get(message.id ?? 0)?.reject(new FlickmuxError(message.code, message.message));
      break;
  }
}

function recall(): State | null {
  return JSON.parse(sessionStorage.getItem(lastStateKey()) ?? "null");
}

addEventListener("pagehide", () => {
  try {
    if (outage.peek()) sessionStorage.setItem(lastStateKey(), JSON.stringify(state.peek()));
    else sessionStorage.removeItem(lastStateKey());
  } catch {
    // The storage is full. The page then waits for the service, with nothing to show.
  }
});

/** The event belongs to this page's workspace. */
export function isHere({ workspace }: ServiceEvent): boolean {
  return workspace === state.peek()?.workspace;
}
