import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { findHome } from "../../../src/agents/kinds/hermes/home.js";
import { readPlainFile } from "../../../src/config/jsonc.js";
import { Instance, scratchFolder } from "../../support/instance.js";

/** A home folder in which each root has the profiles `work` and `play`. */
function homeWithProfiles() {
  const home = scratchFolder();
  for (const root of [".hermes", "moved", "local/hermes"])
    for (const name of ["work", "play"])
      mkdirSync(join(home, root, "profiles", name), { recursive: true });
  return home;
}

function find({ args = "", env = {}, active = {}, platform = "linux" }) {
  const home = homeWithProfiles();
  for (const [root, text] of Object.entries(active))
    writeFileSync(join(home, root, "active_profile"), text);
  const start = { args: args.split(" "), env, home, cwd: home, platform, readText: readPlainFile };
  const { own, problem } = findHome(start);
  return problem ?? relative(home, own);
}

const sticky = { active: { ".hermes": "work\n" } };
const windows = { platform: "win32", env: { LOCALAPPDATA: "local" } };

test.each([
  [{}, ".hermes"],
  [{ env: { HERMES_HOME: " " } }, ".hermes"],
  [sticky, ".hermes/profiles/work"],
  [{ active: { ".hermes": "\uFEFFWork\r\n" } }, ".hermes/profiles/work"],
  [{ active: { ".hermes": "default\n" } }, ".hermes"],
  [{ ...sticky, args: "-p play" }, ".hermes/profiles/play"],
  [{ ...sticky, args: "chat --profile play -p work" }, ".hermes/profiles/play"],
  [{ ...sticky, args: "--profile=default" }, ".hermes"],
  [{ args: "-- -p play" }, ".hermes"],
  [{ args: "-p" }, ".hermes"],
  [{ ...sticky, env: { HERMES_HOME: "moved" } }, "moved"],
  [{ active: { moved: "play" }, env: { HERMES_HOME: "moved" } }, "moved/profiles/play"],
  [{ ...sticky, env: { HERMES_HOME: ".hermes/profiles/play/" } }, ".hermes/profiles/play"],
  [{ args: "-p work", env: { HERMES_HOME: "moved/profiles/play" } }, "moved/profiles/work"],
  [windows, "local/hermes"],
  [{ ...windows, active: { "local/hermes": "play" } }, "local/hermes/profiles/play"],
  [{ platform: "win32" }, "AppData/Local/hermes"],
  [{ args: "-p gone" }, expect.stringContaining("hermes profile create gone")],
  [{ active: { ".hermes": "../.." } }, expect.stringMatching(/Correct .*active_profile$/)],
])("Hermes's folder, given %j", (start, expected) => {
  expect(find(start)).toEqual(expected);
});

test("set-up and doctor use each agent's profile, and make none", async () => {
  const home = homeWithProfiles();
  writeFileSync(join(home, ".hermes/active_profile"), "work\n");
  const agent = (id, ...args) => ({ id, kind: "hermes", command: "true", args });
  const agents = [agent("sticky"), agent("named", "-p", "play"), agent("lost", "-p", "gone")];
  const instance = new Instance({ agents, env: { HOME: home } });
  const setUp = (id) => instance.json(["agents", "setup", id, "--yes"]);
  const fileOf = (name) => join(home, ".hermes/profiles", name, "config.yaml");

  expect(await Promise.all(agents.map(({ id }) => setUp(id)))).toMatchObject([
    { file: fileOf("work"), changed: true },
    { file: fileOf("play"), changed: true },
    { error: { message: expect.stringContaining("hermes profile create gone") } },
  ]);
  expect(existsSync(join(home, ".hermes/profiles/gone"))).toBe(false);

  writeFileSync(fileOf("play"), "hooks: [");
  const { findings } = await instance.json(["doctor"]);
  expect(findings.filter(({ check }) => check.startsWith("hooks of"))).toMatchObject([
    { check: "hooks of named", message: expect.stringContaining(fileOf("play")) },
    { check: "hooks of lost", message: expect.stringContaining('no profile "gone"') },
  ]);
});
