// A process that makes one import for the service. See apart.ts.
import { once } from "node:events";
import { toFailure } from "../../protocol/errors.js";
import { importFile } from "./import-file.js";

const [order] = await once(process, "message");
const answer = await importFile(...(order as Parameters<typeof importFile>)).then(
  (imported) => ({ imported }),
  (error: unknown) => ({ failure: toFailure(error) }),
);
// With a callback, a service that has already gone is not an error.
process.send?.(answer, undefined, undefined, () => process.exit());
