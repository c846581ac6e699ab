// Runs in the container: relay-inside.js FOLDER RELAYS. It prints a line once all of them listen.
import { once } from "node:events";
import { join } from "node:path";
import { type Relay, relayTo } from "./relays.js";

// It shares a process group with the program, for which the terminal's keys are meant.
for (const name of ["SIGINT", "SIGQUIT", "SIGTSTP"]) process.on(name, () => {});

const [folder = "", relays = ""] = process.argv.slice(2);
for (const [index, { inside, port }] of (JSON.parse(relays) as Relay[]).entries()) {
  await once(relayTo({ path: join(folder, `${index}`) }).listen(port, inside), "listening");
}
console.log("listening");
