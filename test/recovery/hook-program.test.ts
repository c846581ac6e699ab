import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { drive } from "../support/driver.js";
import { Instance, scratchFolder } from "../support/instance.js";

const args = [resolve("test/support/hermes-stand-in.mjs")];
const agents = [{ id: "mine", kind: "hermes", command: process.execPath, args, configDir: "." }];

/** An instance whose addon is in a folder of its own, with no hook program beside it yet. */
async function installation() {
  const root = scratchFolder();
  mkdirSync(`${root}/build/Release`, { recursive: true });
  symlinkSync(resolve("build/Release/flickmux.node"), `${root}/build/Release/flickmux.node`);
  const instance = new Instance({ agents, env: { FLICKMUX_PREBUILD: root } });
  await instance.cli(["agents", "setup", "mine", "--yes"]);
  const finding = async () =>
    (await instance.json(["doctor"])).findings.find(({ check }) => check === "hook program");
  return { instance, finding, program: `${root}/build/Release/flickmux_hook` };
}

test("a program that was unpacked without its mode works, and agents outlive its removal", async () => {
  const { instance, finding, program } = await installation();
  writeFileSync(program, readFileSync("build/Release/flickmux_hook"), { mode: 0o644 });
  const { ask } = await drive(instance, "mine");
  expect(await ask("first")).toMatchObject({ evidence: "hook", reply: "first" });
  rmSync(program);
  expect(await ask("second")).toMatchObject({ evidence: "hook", reply: "second" });
  expect(await finding()).toBeUndefined();
});

test("with no program the agent runs, and the turn, the log and doctor say what is wrong", async () => {
  const { instance, finding } = await installation();
  const { ask, screen, service } = await drive(instance, "mine");
  expect(await ask("unheard")).toMatchObject({
    status: "failed",
    message:
      "no hook confirmed the prompt; Hermes has none until you run `flickmux agents setup mine`",
  });
  expect(await screen()).toContain("unheard");
  expect(service.stderr.items.join("\n")).toContain("Agents' hooks will not work");
  expect(await finding()).toMatchObject({ level: "failure", fix: expect.stringContaining("npm") });
});
