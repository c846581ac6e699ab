// Runs hooks on the platform under test, for remote.ts. The two exchange lines of JSON.
import { createInterface } from "node:readline";
import { commandWindow, focusedWindow, readText } from "../../dist/bindings/desktop.js";
import { sendKeys, typeText } from "../../dist/bindings/keyboard.js";
import { Recognizer } from "../../dist/bindings/recognizer.js";
import { chooseDesktop } from "../../dist/src/desktop/choose-desktop.js";
import { lacksOf, openMouseHook } from "../../dist/src/input/backends.js";
import { parseShortcuts } from "../../dist/src/protocol/shortcuts.js";

const desktopOf = (backend) => chooseDesktop(backend, process.env, process.platform);

/** What actions ask of the desktop at this address. */
export const desktopCalls = (address) => ({
  sendKeys: (keys, windowId) => sendKeys(address, parseShortcuts(keys), windowId),
  typeText: (text, windowId) => typeText(address, text, windowId),
  commandWindow: (windowId, command) => commandWindow(address, windowId, command),
  focusedWindow: () => focusedWindow(address),
  readText: (source) => readText(address, source),
});

/** Answers calls until `input` ends. `moreCalls` gets the means to send events of its own. */
export async function serve(input, output, moreCalls = () => ({})) {
  const plain = (_, value) => (value instanceof Float64Array ? [...value] : value);
  const send = (message) => output.write(`${JSON.stringify(message, plain)}\n`);
  const emit = (feed, event) => send({ feed, event });
  let hook;
  const calls = {
    lacks: (backend) => [...lacksOf(backend, desktopOf(backend)).keys()],
    async open(backend, settings) {
      hook = await openMouseHook(backend, settings, new Recognizer(), (event) =>
        emit("hook", event),
      );
    },
    configure: (settings) => hook.configure(settings, new Recognizer()),
    setPaused: (paused) => hook.setPaused(paused),
    setFrontEndFocused: (focused) => hook?.setFrontEndFocused(focused),
    close: () => hook?.close(),
    ...moreCalls(emit),
  };
  for await (const line of createInterface(input)) {
    const { id, name, args } = JSON.parse(line);
    try {
      send({ id, value: await calls[name](...args) });
    } catch (error) {
      send({ id, error: error.message });
    }
  }
  hook?.close();
}
