import type { Method, ParsedRequestOf, ResponseOf } from "../../protocol/methods.js";

/** Makes a request of this service for another machine, which counts as gone once `signal` aborts. */
export type Local = <M extends Method>(
  method: M,
  request: ParsedRequestOf<M>,
  signal: AbortSignal,
) => Promise<ResponseOf<M>>;
