import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { signal } from "../../src/platform/processes.js";
import { run, startOpenbox } from "../mouse-hook/programs.js";
import { Instance, isRunning, shellAgent } from "../support/instance.js";
import { standIn } from "../support/stand-in.js";

const launching = (...command) => ({ action: "launch", command });

/** A process that `instance` launched, and that wrote its id to the file `pid`. */
async function launched(instance) {
  const read = () => readFileSync(instance.file("pid"), "utf8");
  await expect.poll(read).toContain("\n");
  const pid = Number(read());
  onTestFinished(() => void signal(pid, "SIGKILL"));
  return pid;
}

test.each(["stop", "kill -9"])(
  "xterm opens, holds nothing of ours, and outlives %s",
  async (end) => {
    const desktop = await startOpenbox();
    const inside = "env > env; echo $PPID > pid; read -r _";
    const instance = new Instance({
      agents: [shellAgent("one", "trap '' HUP; while :; do sleep 1; done")],
      gestures: {
        bindings: { "swipe-up": launching("xterm", "-T", "mine", "-e", "sh", "-c", inside) },
      },
      env: { DISPLAY: desktop.display },
    });
    instance.write(".profile", "export TOKEN=from-profile");
    const { client, service, stateWhere } = await instance.serve();
    await client.request("agent.switch", { agent: "one" });
    const { agents } = await stateWhere(({ agents }) => agents[0].pid);

    await desktop.mouse.draw(line([400, 600], [400, 200]));
    const pid = await launched(instance);
    const windows = () => run(desktop, "xwininfo", ["-root", "-tree"]);
    await expect.poll(windows).toContain('"mine"');
    const env = readFileSync(instance.file("env"), "utf8");
    expect(env).toContain("TOKEN=from-profile");
    expect(env).not.toContain("FLICKMUX_CONNECTION");
    // Its own terminal is the only one.
    const held = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    expect(held.filter((file) => file.endsWith("ptmx"))).toHaveLength(1);

    if (end === "stop") await instance.cli(["stop"]);
    else await instance.cutPower(service);
    // The agent ignores a hang-up, so it is gone only once the reaper has done all that it does.
    await expect.poll(() => isRunning(agents[0].pid)).toBe(false);
    expect(isRunning(pid)).toBe(true);
    expect(windows()).toContain('"mine"');
  },
);

test("a program has only its three streams, and can print once the service has gone", async () => {
  const instance = new Instance();
  const { client } = await instance.serve();
  for (const agent of ["one", "two"]) await client.request("agent.switch", { agent });
  const script =
    "echo $$ > pid; until [ -e go ]; do sleep 0.1; done; seq 99999 && echo ok > printed";
  await client.request("action.run", launching("sh", "-c", script));
  const pid = await launched(instance);
  // What the shell that runs the tests has left open passes down to every program.
  const isFromShell = (fd) =>
    existsSync(`/proc/self/fd/${fd}`) &&
    readlinkSync(`/proc/self/fd/${fd}`) === readlinkSync(`/proc/${pid}/fd/${fd}`);
  await expect
    .poll(() => readdirSync(`/proc/${pid}/fd`).filter((fd) => fd < 3 || !isFromShell(fd)))
    .toEqual(["0", "1", "2"]);
  await instance.cli(["stop"]);
  instance.write("go", "");
  await expect.poll(() => readFileSync(instance.file("printed"), "utf8")).toBe("ok\n");
});

test("draw tells a program that stays from one that fails or is missing", async () => {
  const bindings = {
    circle: launching("xterm", "-display", "nonsense"),
    "l-shape": launching("nope"),
    "swipe-up": launching("sh", "-c", "echo $$ > pid; exec sleep 600"),
  };
  const instance = new Instance({ gestures: { bindings } });
  await instance.serve();
  const draw = (name) => instance.cli(["draw", name, "--wait", "600"]);
  expect(await draw("circle")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^xterm exited with code 1:\n.*open display/s),
  });
  expect((await instance.cli(["why"])).stdout).toContain("xterm exited with code 1");
  expect(await draw("l-shape")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nope is not on the PATH"),
  });
  expect(await draw("swipe-up")).toMatchObject({ code: 0, stderr: "" });
  expect(isRunning(await launched(instance))).toBe(true);
});

const scope = "--user --scope --quiet --collect";
const oom = "--property=OOMPolicy=continue";

test.each([
  ["a new systemd", "", `${scope} ${oom} --expand-environment=no`],
  ["an old systemd", 'case "$*" in *--expand*) exit 1 ;; esac', `${scope} ${oom}`],
  ["an older systemd", 'case "$*" in *OOM*) exit 1 ;; esac', scope],
  ["a systemd out of reach", "exit 1", ""],
])("under %s it opens in the scope that can be had", async (_, check, flags) => {
  const instance = new Instance({ env: { INVOCATION_ID: "ours" } });
  const systemdRun = `${check}
    while [ "$1" != -- ]; do export FLAGS="$FLAGS $1"; shift; done; shift; exec "$@"`;
  standIn(instance.file("bin"), "systemd-run", systemdRun);
  instance.env.PATH = `${instance.file("bin")}:${instance.env.PATH}`;
  const { client, nextEvent } = await instance.serve();
  await client.request("action.run", launching("sh", "-c", "echo $FLAGS$INVOCATION_ID"));
  expect((await nextEvent("run.finished")).payload).toMatchObject({
    code: 0,
    output: `${flags}\n`,
  });
});
