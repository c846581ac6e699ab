// An agent that starts what it is told to, in a session of its own, and prints the process id.
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const stubborn = ["-c", 'trap "" HUP TERM; exec sleep 600'];
const child = (options) => spawn("sh", stubborn, { detached: true, ...options }).pid;
// It tells its id itself, so that it is in its own session by then.
const apart = "setsid sh -c 'echo $$; exec sleep 600 >/dev/null'";
const run = (...words) => execFileSync(words[0], words.slice(1), { encoding: "utf8" });
const tmux = (...args) => run("tmux", "-S", "tmux.socket", "-f", "/dev/null", ...args);

const orders = {
  piped: () => child({ stdio: "pipe" }),
  shown: () => child({ stdio: "inherit" }),
  // Nothing but its parent ties this one to the agent.
  bare: () => child({ stdio: "ignore", env: {} }),
  nested: () =>
    new Promise((resolve) => {
      const script = `env -i ${apart} 2>/dev/null & wait`;
      spawn("sh", ["-c", script]).stdout.once("data", resolve);
    }),
  tmux: () => tmux("new", "-d", "-P", "-F", "#{pid}", "sleep 600"),
  // It keeps the agent's terminal as its standard error.
  loose: () =>
    execFileSync("sh", ["-c", `${apart} &`], {
      stdio: ["ignore", "pipe", "inherit"],
    }),
  exit: () => process.exit(),
};

const status = (state) => process.stdout.write(`\x1b]7501;state=${state}\x1b\\`);

status("idle");
for await (const line of createInterface(process.stdin)) {
  status("working");
  for (const word of line.split(" ")) console.log(`${word}=${Number(await orders[word]())}`);
  // Nothing tells when the host has counted them, and some cannot be traced without that.
  await delay(700);
  status("done");
}
