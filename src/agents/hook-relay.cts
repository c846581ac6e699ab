// Does what flickmux_hook does. Earlier versions wrote this file's path into users' Hermes
// configurations, so it keeps its place and its name. Nothing else runs it.
const net: typeof import("node:net") = require("node:net");

/** The host soon puts back a socket that was deleted. Codex gives one of its hooks only 3 s. */
const retries = 20;
const retryMs = 100;

function send(socketPath: string, line: string, retriesLeft: number): void {
  const socket = net.connect(socketPath);
  socket.write(line);
  socket.on("data", (answer) => process.stdout.write(answer));
  // Whatever has happened to flickmux, the agent goes on.
  socket.on("error", ({ code }: NodeJS.ErrnoException) => {
    if (code !== "ENOENT" || retriesLeft === 0) return;
    setTimeout(send, retryMs, socketPath, line, retriesLeft - 1);
  });
  socket.setTimeout(5000, () => socket.destroy());
}

const { FLICKMUX_HOOK_SOCKET: socketPath, FLICKMUX_HOOK_TOKEN: token } = process.env;
if (socketPath && token) {
  const payload = require("node:fs").readFileSync(0, "utf8");
  send(socketPath, `${JSON.stringify({ token, payload })}\n`, retries);
}
