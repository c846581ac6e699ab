// Prints what comes on a socket, and sends back each byte that its terminal gives it.
import { spawnSync } from "node:child_process";
import { connect } from "node:net";

process.stdin.setRawMode(true);
spawnSync("stty", ["-opost"], { stdio: "inherit" });
const socket = connect(process.argv[2]);
socket.on("close", () => process.exit()).pipe(process.stdout);
process.stdin.pipe(socket);
