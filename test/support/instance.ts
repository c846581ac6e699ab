import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { connect } from "../../src/client/index.js";
import { readAddress } from "../../src/host/address.js";
import { endHost } from "../../src/host/reach.js";
import { resolvePaths } from "../../src/platform/paths.js";
import { isRunning, untilEnded } from "../../src/platform/processes.js";
import { Feed } from "./feed.js";

export { isRunning };

export const cliPath = resolve("dist/src/cli/main.js");

export function scratchFolder(onEnd = onTestFinished) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "flickmux-test-")));
  // Unlike rmSync, rm lists the folder again when it retries, so it also removes a late file.
  onEnd(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** An agent that prints its name and then runs `script`. */
export function shellAgent(id, script = "exec cat") {
  return { id, command: "sh", args: ["-c", `echo "I am ${id}"; ${script}`] };
}

export function statusAgent(id) {
  return { id, command: process.execPath, args: [resolve("test/support/status-agent.mjs"), id] };
}

export function linesOf(stream) {
  const lines = new Feed<string>();
  createInterface({ input: stream }).on("line", lines.push);
  return lines;
}

/** The running processes that have `variable`, written NAME=VALUE, in their environment. */
export function processesWith(variable) {
  return readdirSync("/proc").filter((pid) => {
    try {
      const environment = readFileSync(`/proc/${pid}/environ`, "latin1").split("\0");
      return environment.includes(variable) && isRunning(pid);
    } catch {
      return false;
    }
  });
}

/** A flickmux with its own home, and an environment that has nothing of the user's. */
export class Instance {
  home;
  env;
  /** The command line that is `flickmux`. */
  command;
  /** Takes what is to be done at its end, which is by default the test's. */
  onEnd;

  constructor({
    agents = ["one", "two", "three"].map((id) => shellAgent(id)),
    gestures,
    env,
    command = [process.execPath, cliPath],
    onEnd = onTestFinished,
  } = {}) {
    this.onEnd = onEnd;
    this.home = scratchFolder(onEnd);
    this.command = command;
    this.env = {
      PATH: "/usr/bin:/bin",
      SHELL: "/bin/sh",
      LANG: "C.UTF-8",
      HOME: this.home,
      DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
      FLICKMUX_HOME: this.home,
      ...env,
    };
    this.write("agents.json", { agents });
    if (gestures) this.write("gestures.json", gestures);
    onEnd(async () => {
      const client = await connect({ home: this.home }).catch(() => null);
      await client?.request("service.stop", {}).catch(() => {});
      await client?.closed;
      await endHost(resolvePaths(this.home));
    });
  }

  file(name) {
    return join(this.home, name);
  }

  write(name, content) {
    const raw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(this.file(name), raw ? content : JSON.stringify(content, null, 2));
  }

  /** Starts a program in this instance's environment, and ends it with the instance. */
  spawn(command, args, options = {}) {
    const child = spawn(command, args, {
      cwd: this.home,
      ...options,
      env: { ...this.env, ...options.env },
    });
    const exited = once(child, "close").then(([code]) => code);
    this.onEnd(async () => {
      child.kill();
      await exited;
    });
    return { child, exited, stdout: linesOf(child.stdout), stderr: linesOf(child.stderr) };
  }

  spawnCli(args, options) {
    return this.spawn(this.command[0], [...this.command.slice(1), ...args], options);
  }

  async cli(args, options = {}) {
    const { child, exited, stdout, stderr } = this.spawnCli(args, options);
    child.stdin.end(options.input);
    const code = await exited;
    return { code, stdout: stdout.items.join("\n"), stderr: stderr.items.join("\n") };
  }

  async json(args, options) {
    return JSON.parse((await this.cli([...args, "--json"], options)).stdout);
  }

  get hostPid() {
    return readAddress(resolvePaths(this.home)).pid;
  }

  /** Kills `serve` and the host together, as a power cut would. */
  async cutPower({ child, exited }) {
    const { hostPid } = this;
    // Or it would start another host.
    child.kill("SIGSTOP");
    process.kill(hostPid, "SIGKILL");
    child.kill("SIGKILL");
    await Promise.all([exited, untilEnded(hostPid, 30_000)]);
  }

  /** Runs `serve`, and returns it with a client that follows everything. */
  async serve() {
    const service = this.spawnCli(["serve"]);
    await service.stderr.next((line) => line.includes("is ready"));
    return { service, ...(await this.observe()) };
  }

  async observe(workspace) {
    const client = await connect({ home: this.home, workspace });
    onTestFinished(() => client.close());
    const events = new Feed();
    const gestures = new Feed();
    const states = new Feed();
    await client.onGesture(gestures.push);
    await client.follow((state, event) => {
      states.push(state);
      if (event) events.push(event);
    });
    return {
      client,
      events,
      gestures,
      nextEvent: (topic) => events.next((event) => event.topic === topic),
      stateWhere: (check) => states.until(() => check(states.items.at(-1)) && states.items.at(-1)),
    };
  }
}
