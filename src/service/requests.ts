import { compile } from "zod";
import type { Agent } from "../agents/agent.js";
import { decode } from "../protocol/codec.js";
import { FlickmuxError, refuse, toFailure } from "../protocol/errors.js";
import { RequestFrame, RequestId } from "../protocol/frames.js";
import { isTooDeep, tooDeep } from "../protocol/limits.js";
import {
  type Method,
  methods,
  type ParsedRequestOf,
  type ResponseOf,
} from "../protocol/methods.js";
import type { Peer } from "../transport/control-server.js";

// These two are in the way of every key.
const frameSchema = compile(RequestFrame);
const keysSchema = compile(methods["terminal.write"].request);

export interface Caller {
  peer: Peer;
  requestId: RequestId;
  /** The payload's `caller`, whether or not its method takes one. */
  token?: unknown;
  /** On the delegation socket, the agent whose token that is. It never counts as the user. */
  agent?: Agent;
  /** It comes from a machine that this one has joined. */
  isVisitor?: boolean;
}

export type Handlers<Names extends Method = Method> = {
  [M in Names]: (
    request: ParsedRequestOf<M>,
    caller: Caller,
  ) => ResponseOf<M> | Promise<ResponseOf<M>>;
};

/** Answers one message from a socket that has these handlers. Whatever it holds, it gets exactly one answer. */
export async function answer(
  handlers: Partial<Handlers>,
  peer: Peer,
  frames: Buffer[],
): Promise<void> {
  let id: RequestId | null = null;
  try {
    const message = decodeSingle(frames);
    const request = frameSchema.safeParse(message).data;
    id = request?.id ?? RequestId.safeParse((message as { id?: unknown } | null)?.id).data ?? null;
    if (isTooDeep(message)) throw new FlickmuxError("bad_request", `In this request, ${tooDeep}.`);
    if (!request) throw badRequest();
    const token = (request.payload as { caller?: unknown } | null)?.caller;
    const caller = { peer, requestId: request.id, token };
    const payload = await handle(handlers, methodNamed(request.method), request.payload, caller);
    await peer.sendInSlices({ type: "response", id: request.id, payload });
  } catch (error) {
    if (!(error instanceof FlickmuxError)) console.error(error);
    peer.send({ type: "error", id, payload: toFailure(error) });
  }
}

function badRequest(): FlickmuxError {
  return new FlickmuxError(
    "bad_request",
    'Send one frame holding a MessagePack map: { type: "request", id, method, payload }.',
  );
}

function decodeSingle([frame, ...more]: Buffer[]): unknown {
  if (!frame || more.length > 0) throw badRequest();
  try {
    return decode(frame);
  } catch {
    throw badRequest();
  }
}

function methodNamed(name: string): Method {
  if (Object.hasOwn(methods, name)) return name as Method;
  throw new FlickmuxError("unknown_method", `There is no method "${name.slice(0, 100)}".`);
}

function handle<M extends Method>(
  handlers: Partial<Handlers>,
  method: M,
  payload: unknown,
  caller: Caller,
): ResponseOf<M> | Promise<ResponseOf<M>> {
  const handler = handlers[method] ?? refuse(`${method} is not allowed on this socket.`);
  return handler(parseRequest(method, payload), caller);
}

export function parseRequest<M extends Method>(method: M, payload: unknown): ParsedRequestOf<M> {
  const parsed = (method === "terminal.write" ? keysSchema : methods[method].request).safeParse(
    payload ?? {},
  );
  if (!parsed.success) {
    const causes = parsed.error.issues
      .slice(0, 5)
      .map(({ path, message }) => `${["payload", ...path].join(".")}: ${message}`);
    throw new FlickmuxError("invalid_payload", `${method}: ${causes.join("; ")}`);
  }
  return parsed.data as ParsedRequestOf<M>;
}
