// Runs in node.exe, which cannot use a Unix pipe for its stdio, and so calls the test back over TCP.
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { Listener } from "../../../dist/bindings/mouse-hook.js";
import { openOverlay } from "../../../dist/bindings/overlay.js";
import { Recognizer } from "../../../dist/bindings/recognizer.js";
import { pasteInto } from "../../../dist/src/desktop/paste.js";
import { desktopCalls, serve } from "../stage.mjs";

const socket = connect({ host: "127.0.0.1", port: Number(process.argv[2]), noDelay: true });
let overlay;
await serve(socket, socket, () => ({
  ...desktopCalls("windows"),
  pasteInto: (rule, text) => pasteInto("", rule, text),
  /** What a hook that only listens makes of a swipe of this length. */
  listen(settings, length) {
    const listener = new Listener(settings, new Recognizer(), "windows");
    listener.press(0, 0, 0, 0, 2);
    for (let step = 1; step <= 10; step++) listener.move((length * step) / 10, 0, step * 20);
    return listener.release(length, 0, 220, 0, 2).at(-1);
  },
  /** Blocks JavaScript until the file exists. */
  stall(file) {
    while (!existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  },
  overlay(method, first, ...rest) {
    overlay ??= openOverlay("");
    overlay[method](Array.isArray(first) ? Float64Array.from(first) : first, ...rest);
  },
}));
