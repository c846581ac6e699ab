// Run by an agent for each hook: passes stdin to the service and prints its answer. Every turn waits
// for it to start, so it is CommonJS and loads nothing.
const net: typeof import("node:net") = require("node:net");

const { FLICKMUX_HOOK_SOCKET: socketPath, FLICKMUX_HOOK_TOKEN: token } = process.env;
if (socketPath && token) {
  const payload = require("node:fs").readFileSync(0, "utf8");
  const socket = net.connect(socketPath);
  socket.write(`${JSON.stringify({ token, payload })}\n`);
  socket.on("data", (answer) => process.stdout.write(answer));
  // Whatever has happened to flickmux, the agent goes on.
  socket.on("error", () => {});
  socket.setTimeout(5000, () => socket.destroy());
}
