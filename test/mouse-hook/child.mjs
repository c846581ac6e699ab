// Runs one hook for test/mouse-hook/process.ts. A hook needs a process of its own: uiohook binds to one
// display when it loads, and the tests stop and kill it.
import { readFileSync } from "node:fs";
import { Recognizer } from "../../dist/bindings/recognizer.js";
import { openMouseHook } from "../../dist/src/input/backends.js";

const [backend, settings] = process.argv.slice(2);
try {
  const hook = await openMouseHook(backend, JSON.parse(settings), new Recognizer(), (event) =>
    process.send(event),
  );
  process.on("message", (order) => {
    if (order.type === "configure") {
      hook.configure(order.settings, new Recognizer(order.recognizer));
      process.send({ type: "configured" });
    } else if (order.type === "call") {
      hook[order.method](order.value);
      process.send({ type: "called" });
    } else if (order.type === "stall") {
      // Blocks this thread until the test closes the other end.
      readFileSync(order.fifo);
    } else if (order.type === "exit") {
      process.exit(0);
    } else {
      hook.close();
      process.disconnect();
    }
  });
  process.send({ type: "ready" });
} catch (error) {
  process.send({ type: "refused", reason: error.message });
}
