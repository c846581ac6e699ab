import { FlickmuxError } from "../protocol/errors.js";
import type { Method, RequestOf, ResponseOf } from "../protocol/methods.js";
import type { Machine } from "./machine.js";

const patienceMs = 2000;

/** For a part of a report, whose other parts must not wait long for a machine that hangs. */
export function promptly<M extends Method>(
  machine: Machine,
  method: M,
  payload: RequestOf<M>,
): Promise<ResponseOf<M>> {
  return new Promise((resolve, reject) => {
    const late = new FlickmuxError("unreachable", `${machine.name} did not answer in time.`);
    const timer = setTimeout(reject, patienceMs, late);
    machine
      .request(method, payload)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
