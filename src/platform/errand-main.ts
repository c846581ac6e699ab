// The process of one errand. See errand.ts.
import { once } from "node:events";
import { toFailure } from "../protocol/errors.js";

const calledOff = new AbortController();
process.on("disconnect", () => calledOff.abort());
const [{ module, name, order }] = await once(process, "message");
const answer = await import(module)
  .then((exported) => exported[name](...order, calledOff.signal))
  .then(
    (result: unknown) => ({ result }),
    (error: unknown) => ({ failure: toFailure(error) }),
  );
// With a callback, a caller that has already gone is not an error.
process.send?.(answer, undefined, undefined, () => process.exit());
