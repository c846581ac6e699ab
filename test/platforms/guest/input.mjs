// Runs the input process for a Wayland session, and prints what it says. The service would take a
// process as slow as this guest's for a hung one.
import { fork } from "node:child_process";
import { createBirpc } from "birpc";
import { loadGestures } from "../../../dist/src/config/gestures.js";

const child = fork(new URL("../../../dist/src/input/main.js", import.meta.url), ["inproc://test"], {
  serialization: "advanced",
});
child.on("message", (message) => console.log(JSON.stringify({ pid: child.pid, ...message })));
const input = createBirpc({}, { on: () => {}, post: (call) => child.send(call) });
const config = loadGestures("/run/scratch/gestures.json");
input.configure.asEvent(config, { WAYLAND_DISPLAY: "wayland-0" });
