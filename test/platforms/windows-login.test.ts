import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { cliPath, Instance } from "../support/instance.js";
import { useWine } from "./wine/desk.js";
import { onWindows } from "./wine/session.js";

const rig = useWine();

/** Prints the Run value as Windows holds it, with no help from flickmux. */
const readRunValue = String.raw`
  const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
  require("child_process").execFileSync("reg", ["export", key, "run.reg", "/y"], { stdio: "ignore" });
  const line = /^"flickmux-\w+"=(.*)$/m.exec(require("fs").readFileSync("run.reg", "utf16le"));
  console.log(line?.[1] ?? null);`;

/** Hands a command line to Windows as it is. Wine's conhost runs no command, so it is left out. */
const runValue = `
  const [, program, rest] = /--headless "([^"]+)" (.*)/.exec(process.env.VALUE);
  const options = { windowsVerbatimArguments: true, argv0: "node", detached: true, stdio: "ignore" };
  require("child_process").spawn(program, [rest], options).unref();`;

test("the logon entry starts the service, passes doctor, and is removed", async () => {
  const { session } = await rig();
  const instance = new Instance({ agents: [{ id: "shell", command: "cmd" }] });
  const home = instance.file("José 中文");
  symlinkSync(instance.home, home);
  const env = { FLICKMUX_HOME: onWindows(home) };
  const node = async (args) => JSON.parse((await session.node(args, { env })).stdout);
  const json = (...args) => node([onWindows(cliPath), ...args, "--json"]);

  const status = await json("autostart", "enable");
  expect(status).toMatchObject({ enabled: true, problem: null });
  expect(status.command.at(-1)).toBe(`FLICKMUX_HOME=${env.FLICKMUX_HOME}`);
  expect(await json("autostart", "enable")).toEqual(status);

  const VALUE = await node(["-e", readRunValue]);
  expect(VALUE).toMatch(/^C:\\windows\\system32\\conhost\.exe --headless "/i);
  await session.node(["-e", runValue], { env: { VALUE } });
  await expect
    .poll(() => json("status"), { timeout: 120_000 })
    .toMatchObject({ input: { backend: "windows" } });
  expect(await json("doctor")).toMatchObject({ healthy: true });
  expect((await json("logs")).lines.join("\n")).toContain("flickmux is ready");
  await json("stop");

  expect(await json("autostart", "disable")).toMatchObject({ enabled: false, places: [] });
  expect(await node(["-e", readRunValue])).toBe(null);
}, 400_000);
