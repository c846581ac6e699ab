import { readFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { profiles } from "../../src/agents/kinds/profiles.js";
import { openDesktop } from "../support/desktop.js";
import { Instance, scratchFolder } from "../support/instance.js";
import { standIn } from "../support/stand-in.js";

async function examine(instance, options) {
  const { code, stdout } = await instance.cli(["doctor", "--json"], options);
  const { healthy, findings } = JSON.parse(stdout);
  expect(code).toBe(healthy ? 0 : 1);
  return { healthy, ...Object.fromEntries(findings.map(({ check, ...rest }) => [check, rest])) };
}

const finding = (level, message, fix) => ({
  level,
  message: expect.stringMatching(message),
  ...(fix && { fix: expect.stringMatching(fix) }),
});

test("all is well on a desktop, with the service stopped or running", async () => {
  const { display } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display } });
  const well = { healthy: true, hook: finding("ok", /^x11/), "agent one": finding("ok", /\/sh$/) };
  expect(await examine(instance)).toMatchObject({ ...well, service: finding("ok", "Not running") });
  await instance.serve();
  expect(await examine(instance)).toMatchObject({ ...well, service: finding("ok", "Running") });

  await instance.cli(["pause"]);
  expect((await instance.cli(["doctor"])).stdout).toContain(
    "warn  hook: Gestures are paused.\n      Fix: flickmux resume",
  );
});

test("it names the notifier, the clipboard tool and git, or what to install", async () => {
  const instance = new Instance({ env: { WAYLAND_DISPLAY: "none" } });
  instance.write(".profile", `PATH="${instance.file("bin")}"`);
  const here = { env: { PATH: instance.file("bin") } };
  expect(await examine(instance, here)).toMatchObject({
    notifier: finding("warning", /notify-send/, /libnotify-bin/),
    clipboard: finding("warning", /No clipboard tool/, /wl-clipboard/),
    git: finding("warning", /no turn has a snapshot/, /Install git/),
  });
  for (const name of ["notify-send", "wl-copy", "git"]) standIn(instance.file("bin"), name, "true");
  expect(await examine(instance, here)).toMatchObject({
    notifier: finding("ok", /notify-send/),
    clipboard: finding("ok", /wl-copy/),
    git: finding("ok", /bin\/git/),
  });
});

test("a rival's grab, no display, and a service that lacks this display", async () => {
  const { display } = await openDesktop();
  const here = { env: { DISPLAY: display } };
  const instance = new Instance();
  expect((await examine(instance)).hook).toEqual(finding("failure", /no display/, /desktop/));
  await instance.serve();
  expect((await examine(instance, here)).hook).toEqual(
    finding("failure", /the service's is off/, /^flickmux start$/),
  );
  await instance.cli(["start"], here);
  expect((await examine(instance, here)).healthy).toBe(true);

  expect((await examine(new Instance(here))).hook).toEqual(
    finding("failure", /^Another program holds mouse button 3/, /^Close the other/),
  );
});

test("an addon that does not load, and broken configuration files", async () => {
  // node-gyp-build then looks for the addon in this folder.
  const instance = new Instance({ env: { FLICKMUX_PREBUILD: scratchFolder() } });
  instance.write("gestures.json", '{ "holdMz": 1 }');
  instance.write("agents.json", "[");
  expect(await examine(instance)).toMatchObject({
    addon: finding("failure", /No native build was found/, /npm run install --prefix/),
    "gestures.json": finding("failure", /did you mean "holdMs"/, /Correct/),
    "agents.json": finding("failure", /agents\.json:1/, /Correct/),
  });
});

test.each(["start", "serve", "restart"])("with no addon, %s says how to build it", async (name) => {
  const instance = new Instance({ env: { FLICKMUX_PREBUILD: scratchFolder() } });
  expect(await instance.cli([name])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /^flickmux's addon has not been built.* Run: npm --prefix .* start$/,
    ),
  });
});

test("each agent's command and version", async () => {
  const bin = scratchFolder();
  const coding = (id, script) => ({ id, kind: "codex", command: standIn(bin, id, script) });
  const instance = new Instance({
    agents: [
      coding("new", '[ "$1" = --version ] && echo codex-cli 0.1000.0'),
      coding("old", "echo codex-cli 0.99.0"),
      coding("mute", "cat"),
      coding("broken", "echo missing library >&2; exit 3"),
      { id: "absent", command: "no-such-program" },
      { id: "plain", command: standIn(bin, "plain", "exit 1") },
    ],
  });
  expect(await examine(instance)).toMatchObject({
    "agent new": finding("ok", /version 0\.1000\.0/),
    "agent old": finding("warning", /0\.99\.0.* tested with/, /Update/),
    "agent mute": finding("warning", /no version/, /"kind": "terminal"/),
    "agent broken": finding("failure", /missing library/, /reinstall/),
    "agent absent": finding("failure", /no-such-program was not found/, /full path/),
    "agent plain": finding("ok", /plain$/),
  });
});

test("with autostart on, an agent must be on the login shell's PATH", async () => {
  const bin = scratchFolder();
  standIn(bin, "systemctl", "exit 1");
  standIn(bin, "mine", "");
  const instance = new Instance({ agents: [{ id: "mine" }], env: { PATH: `${bin}:/usr/bin` } });
  await instance.cli(["autostart", "enable"]);
  expect((await examine(instance))["agent mine"]).toEqual(finding("failure", /login/, /profile/));
  instance.write(".profile", `PATH=${bin}:$PATH`);
  expect((await examine(instance))["agent mine"].level).toBe("ok");
});

test("a service that is older than the command", async () => {
  const instance = new Instance();
  const { client } = await instance.serve();
  utimesSync(instance.file("connection.json"), 1, 1);
  expect((await examine(instance)).service).toEqual(
    finding("warning", /again/, /flickmux restart/),
  );
  instance.write("connection.json", { ...client.connection, version: "0.0.9" });
  expect((await examine(instance)).service).toEqual(
    finding("failure", /an older version \(0\.0\.9\)/, /flickmux restart/),
  );
});

test("a frozen service is a failure, and a killed one is not running", async () => {
  const instance = new Instance();
  const { child, exited } = (await instance.serve()).service;
  child.kill("SIGSTOP");
  const frozen = await examine(instance).finally(() => child.kill("SIGKILL"));
  expect(frozen.service).toEqual(finding("failure", `not answer .pid ${child.pid}`, /end that/));
  await exited;
  expect((await examine(instance)).service).toEqual(finding("ok", /Not running/));
});

test("the versions that doctor calls tested are those that the tests install", () => {
  const { dependencies } = JSON.parse(readFileSync("test/agents/clis/package.json", "utf8"));
  expect(Object.values(dependencies)).toEqual(
    expect.arrayContaining(
      Object.values(profiles).flatMap(({ testedVersion }) => testedVersion ?? []),
    ),
  );
});
