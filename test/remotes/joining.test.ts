import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { candidates } from "../../src/cli/candidates.js";
import { commands } from "../../src/cli/commands.js";
import { Program } from "../../src/cli/program.js";
import { checkRemotes } from "../../src/doctor/remotes.js";
import { Instance, shellAgent } from "../support/instance.js";
import { twoMachines } from "./rig.js";

test("add joins a machine or changes nothing, and remove gives the file back as it was", async () => {
  const { near, far, settings, network } = await twoMachines();
  const text = `// Mine\r\n{\r\n  "agents": [${JSON.stringify(shellAgent("near1"))}] // just one\r\n}\r\n`;
  const original = Buffer.from(`\uFEFF${text}`, "utf16le");
  near.write("dotfile", original);
  rmSync(near.file("agents.json"));
  symlinkSync("dotfile", near.file("agents.json"));
  const saved = () => readFileSync(near.file("dotfile"));
  const add = (...words) => near.cli(["remote", "add", ...words, "--", ...settings.sshArgs]);

  network.cut();
  expect(await add("box", "far")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Cannot join far."),
  });
  expect(saved()).toEqual(original);

  network.mend();
  const added = await add("box", "far", "--allow", "ask", "--as", "laptop");
  expect(added).toMatchObject({ code: 0, stderr: "" });
  expect(added.stdout).toMatch(
    new RegExp(`box is connected.*box:${far.home} +far1, far2.*Next:`, "s"),
  );
  expect(saved().toString("utf16le")).toMatch(/^\uFEFF\/\/ Mine\r\n.*just one\r\n.*"box"/s);
  expect(lstatSync(near.file("agents.json")).isSymbolicLink()).toBe(true);

  const once = saved();
  expect((await add("box", "far")).code).toBe(0);
  expect((await add("box", "direct")).stderr).toContain("box is far already");
  expect((await add("twin", "direct")).stderr).toContain("added already, as box");
  expect(saved()).toEqual(once);
  expect((await near.json(["remote"])).remotes).toMatchObject([
    { name: "box", state: "connected", allow: ["ask"] },
  ]);
  expect((await far.cli(["remote"])).stdout).toBe(
    "laptop has joined this machine, and is connected.",
  );

  expect(await near.json(["remote", "remove", "box"])).toEqual({ name: "box" });
  expect(saved()).toEqual(original);
  expect((await near.json(["workspaces"])).workspaces).toHaveLength(1);
}, 120_000);

test("with no agents.json, add uses the terminal's ssh-agent, also after a restart", async () => {
  const { near, settings, folder } = await twoMachines();
  rmSync(near.file("agents.json"));
  // A shell and a REPL are all that can be found.
  near.env.PATH = join(folder, "bin");
  near.write(".profile", `PATH=${near.env.PATH}`);
  symlinkSync("/usr/bin/ssh", join(near.env.PATH, "ssh"));
  await near.start();

  const env = { SSH_AUTH_SOCK: join(folder, "agent"), PATH: "/usr/bin:/bin" };
  await near.spawn("ssh-agent", ["-D", "-a", env.SSH_AUTH_SOCK], { env }).stdout.next();
  execFileSync("ssh-add", ["-q", join(folder, "key")], { env });
  writeFileSync(join(folder, "key"), "");
  const words = [
    "remote",
    "add",
    "box",
    "far",
    "--",
    "-o",
    "IdentityAgent=SSH_AUTH_SOCK",
    ...settings.sshArgs,
  ];
  expect((await near.cli(words)).stderr).toContain("ssh-add");
  expect(existsSync(near.file("agents.json"))).toBe(false);
  expect((await near.cli(words, { env: { SSH_AUTH_SOCK: env.SSH_AUTH_SOCK } })).code).toBe(0);

  await near.cli(["restart"]);
  const { stateWhere } = await near.observe(near.project);
  const { agents } = await stateWhere(({ remotes }) => remotes[0].state === "connected");
  expect(agents.map(({ id }) => id)).toEqual(["shell", "node"]);
}, 120_000);

test("mistakes are named, and allow and list need no service", async () => {
  const near = new Instance();
  near.write("agents.json", {
    agents: [shellAgent("one")],
    remotes: { box: { destination: "far" } },
  });
  const mistakes = {
    "add b far": '"b" cannot be a machine\'s name',
    "add lab far --allow asks": 'did you mean "ask"',
    "add lab far -p 2222": "Options for ssh go last",
    "remove bxo": 'There is no machine "bxo"',
    "allow constructor ask": 'There is no machine "constructor"',
  };
  for (const [line, words] of Object.entries(mistakes))
    expect(await near.cli(["remote", ...line.split(" ")])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(words),
    });
  expect((await near.json(["remote", "allow", "box", "keys,", "ask"])).allow).toEqual([
    "ask",
    "keys",
  ]);
  expect((await near.cli(["remote"])).stdout).toMatch(
    /box +far +out of reach +allowed here: ask, keys/,
  );
  expect(
    (await near.cli(["completions", "bash", "--suggest", "--", "remote", "remove", ""])).stdout,
  ).toBe("box\tfar");
  expect(
    await candidates(new Program(commands), ["remote", "allow", "box", "ask", "k"]),
  ).toMatchObject([{ word: "keys" }]);
  expect(existsSync(near.file("connection.json"))).toBe(false);
});

test("doctor warns of a machine that is out of reach or has another version", () => {
  const known = [
    { name: "away", state: "unreachable", problem: "It is off." },
    { name: "older", state: "connected", version: "0.0.1" },
  ];
  expect(checkRemotes({ away: {}, older: {}, untried: {} }, known)).toMatchObject([
    { level: "warning", message: expect.stringContaining("It is off.") },
    { level: "warning", message: expect.stringContaining("0.0.1") },
    { level: "warning", fix: "flickmux remote connect untried" },
  ]);
});
