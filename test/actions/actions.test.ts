import { mkdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Instance, isRunning } from "../support/instance.js";
import { Tenant } from "../support/shared-service.js";
import { standIn } from "../support/stand-in.js";
import { openTerminal } from "../support/terminal.js";

test("undo reverses switches, latest first", async () => {
  const instance = new Instance();
  await instance.serve();
  await instance.cli(["draw", "swipe-right"]);
  await instance.cli(["switch", "three"]);
  expect((await instance.cli(["undo"])).stdout).toBe("Undone: → two");
  expect((await instance.cli(["undo"])).stdout).toBe("Undone: → one");
  expect(await instance.cli(["undo"])).toMatchObject({
    code: 1,
    stderr: "There is nothing to undo.",
  });
});

test("the cooldown stops the action, and the feed still shows the gesture", async () => {
  const instance = new Instance({ gestures: { cooldownMs: 60_000 } });
  const { gestures, nextEvent } = await instance.serve();
  const outcomes = [];
  for (const name of ["circle", "circle", "swipe-right", "swipe-right"]) {
    await instance.cli(["draw", name]);
    expect((await gestures.next()).payload.name).toBe(name);
    outcomes.push((await nextEvent("gesture.handled")).payload.outcome);
  }
  expect(outcomes).toEqual(["done", "cooldown", "done", "done"]);
});

test("a pause is visible, stops actions, and outlasts the input process", async () => {
  const instance = new Instance();
  const { nextEvent, stateWhere } = await instance.serve();
  const { pid } = await instance.json(["pause"]);
  process.kill(pid, "SIGKILL");
  await stateWhere(({ input }) => input.pid && input.pid !== pid);
  expect((await instance.cli(["status"])).stdout).toContain("Gestures are paused");
  await instance.cli(["draw", "swipe-right"]);
  expect((await nextEvent("gesture.handled")).payload.outcome).toBe("paused");

  await instance.cli(["resume"]);
  await instance.cli(["draw", "swipe-right"]);
  expect((await nextEvent("gesture.handled")).payload.outcome).toBe("done");
});

describe("run", () => {
  async function run(fields, env) {
    // The variables must be in the service's own environment too.
    const instance = env ? new Instance({ env }) : new Tenant();
    mkdirSync(instance.file("sub"));
    const { client, nextEvent } = await instance.serve();
    await client.request("action.run", { action: "run", ...fields });
    return { instance, ...(await nextEvent("run.finished")).payload };
  }

  test("has no shell, a working directory, and only allowed variables", async () => {
    const script = 'echo "$1|$PWD|$WANTED|$SECRET"; exit 3';
    const { instance, output, code } = await run(
      { command: ["sh", "-c", script, "sh", "$(touch pwned); *"], cwd: "sub", env: ["WANTED"] },
      { WANTED: "yes", SECRET: "no" },
    );
    expect([output, code]).toEqual([`$(touch pwned); *|${instance.file("sub")}|yes|\n`, 3]);
  });

  test("caps its output", async () => {
    const { output, truncated, code } = await run({ command: ["seq", "100000"] });
    expect([output.length, truncated, code]).toEqual([16384, true, 0]);
  });

  test("ends the whole process group at its timeout", async () => {
    const command = ["sh", "-c", "sleep 600 & echo $!; wait"];
    const { output, timedOut } = await run({ command, timeoutSeconds: 1 });
    expect(timedOut).toBe(true);
    await expect.poll(() => isRunning(Number(output))).toBe(false);
  });

  test("says why it failed, with the end of its output", async () => {
    const { client, events } = await new Tenant().serve();
    const cases = [
      [
        "seq 100000; printf '\\033[31mbad\\033[0m\\n'; exit 3",
        0,
        "exited with code 3",
        "99997\n99998\n99999\n100000\nbad",
      ],
      ["echo dying >&2; kill -SEGV $$", 0, "was ended by SIGSEGV", "dying"],
      ["sleep 600", 0.1, "timed out after 0.1 s", ""],
      ["sleep 600 & echo left one; exit 1", 0, "exited with code 1", "left one"],
    ];
    for (const [script, timeoutSeconds, reason, lastOutput] of cases) {
      const command = ["sh", "-c", script];
      const started = await client.request("action.run", {
        action: "run",
        command,
        timeoutSeconds,
      });
      expect(started).toEqual({ message: "Started sh" });
      const { payload } = await events.next(({ topic }) => topic === "run.failed");
      expect(payload).toMatchObject({ command, reason: `sh ${reason}`, lastOutput });
    }
  });

  test("its failure shows wherever its start did, and a success raises no alarm", async () => {
    const bound = (script) => ({ action: "run", command: ["sh", "-c", script] });
    const bindings = {
      circle: bound("echo no luck; exit 3"),
      "l-shape": bound("true"),
      "swipe-up": bound("sleep 600"),
      "swipe-down": "reply.copy",
    };
    const instance = new Instance({ gestures: { bindings } });
    standIn(instance.file("bin"), "notify-send", 'echo "$*" >> "$HOME/notified"');
    instance.env.PATH += `:${instance.file("bin")}`;
    await instance.serve();
    const terminal = openTerminal(instance);
    const watch = instance.spawnCli(["watch"]);
    await watch.stderr.next((line) => line.includes("Watching"));
    await terminal.shows("I am one");
    const draw = (name, wait = "30") => instance.cli(["draw", name, "--wait", wait]);

    expect(await draw("l-shape")).toMatchObject({ code: 0, stderr: "" });
    expect(await draw("swipe-down")).toMatchObject({ code: 1, stderr: "one has not replied yet" });
    expect(await draw("swipe-up", "0")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("no outcome yet"),
    });
    expect(await draw("circle")).toMatchObject({
      code: 1,
      stderr: "sh exited with code 3:\nno luck",
    });
    await terminal.shows("sh exited with code 3 · no luck");
    await watch.stdout.next((line) => /run.failed.*exited with code 3.*no luck/.test(line));
    expect((await instance.cli(["why"])).stdout).toContain("sh exited with code 3: no luck");
    await expect
      .poll(() => readFileSync(instance.file("notified"), "utf8"))
      .toBe("--app-name=flickmux -- sh exited with code 3 no luck\n");
  });

  test("names a program that is missing", async () => {
    const { client } = await new Tenant().serve();
    await expect(
      client.request("action.run", { action: "run", command: ["nope"] }),
    ).rejects.toMatchObject({
      code: "refused",
      message: expect.stringContaining("Cannot run nope"),
    });
  });
});

test("bind adds an application's binding beside the general one", async () => {
  const instance = new Instance();
  await instance.cli(["bind", "swipe-left", "keys", "alt+Left", "--class", "firefox"]);
  await instance.cli(["bind", "shift+ctrl+circle", "run", "--", "tmux", "-V"]);
  expect(JSON.parse(readFileSync(instance.file("gestures.json"), "utf8")).bindings).toEqual({
    "swipe-left": ["agent.previous", { action: "keys", keys: "alt+Left", class: "firefox" }],
    "ctrl+shift+circle": { action: "run", command: ["tmux", "-V"] },
  });
  expect((await instance.cli(["gestures"])).stdout).toContain("with ctrl+shift: run tmux -V");
});
