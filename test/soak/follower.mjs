// Follows the service's state, and prints its own copy for each line that it reads.
import { createInterface } from "node:readline";
import { connect } from "../../dist/src/client/index.js";

let latest;
let snapshots = -1;
await (await connect()).follow((state, event) => {
  latest = state;
  if (!event) snapshots++;
});
console.log("following");
for await (const _ of createInterface(process.stdin)) {
  console.log(JSON.stringify({ state: latest, snapshots }));
}
