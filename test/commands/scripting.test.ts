// read, send, wait, interrupt and ask --no-wait.
import { expect, test } from "vitest";
import { Instance, shellAgent, statusAgent } from "../support/instance.js";
import { openProbe } from "../support/probe.js";
import { startTeam } from "../support/team.js";

test("a script starts a turn, waits for a dialog, answers it and reads the reply", async () => {
  const instance = new Instance({ agents: [statusAgent("a")] });
  const { turnId } = await instance.json(["ask", "a", "dialog", "--no-wait"]);
  const next = (await instance.cli(["ask", "a", "slow next", "--no-wait"])).stdout;
  expect(await instance.json(["wait", "a"])).toMatchObject({ state: "blocked", dialog: "May I?" });
  expect(await instance.cli(["send", "a", "yes", "--enter"])).toMatchObject({
    code: 0,
    stdout: "",
  });
  expect(await instance.cli(["wait", "a"])).toMatchObject({ code: 0, stdout: "idle" });
  expect((await instance.json(["read", "a"])).text).toMatch(/answered yes\n[\s\S]*a: slow next$/);
  expect((await instance.json(["wait", "a", "--turn", turnId])).reply).toContain("answered yes");
  expect((await instance.cli(["wait", "a", "--turn", next])).stdout).toBe("a: slow next");
});

test("wait fails at its timeout and outlasts a restart, and interrupt ends the turn", async () => {
  const instance = new Instance({ agents: [{ id: "bash", args: ["--norc"] }] });
  const { turnId } = await instance.json(["ask", "bash", "sleep 100", "--no-wait"]);
  for (const more of [[], ["--turn", turnId]]) {
    const late = await instance.cli(["wait", "bash", "--timeout", "0.2", "--json", ...more]);
    expect([late.code, JSON.parse(late.stdout).error.code]).toEqual([1, "timeout"]);
  }
  const waiting = instance.json(["wait", "bash"]);
  await instance.cli(["restart"]);
  expect((await instance.cli(["interrupt", "bash"])).code).toBe(0);
  expect((await waiting).state).toBe("idle");
  expect(await instance.cli(["wait", "bash", "--turn", turnId, "--exit-status"])).toMatchObject({
    code: 130,
  });
  expect(await instance.cli(["interrupt", "bash"])).toMatchObject({
    code: 1,
    stderr: "bash is not working.",
  });

  const failed = await instance.cli(["ask", "bash", "false"]);
  expect(failed).toMatchObject({ code: 0, stderr: expect.stringContaining("exit status 1") });
});

test("send starts the agent, and its keys are those that the program has asked for", async () => {
  const probe = await openProbe();
  const instance = new Instance({ agents: [probe.agent] });
  const gets = async (args, input) => {
    const { code, stderr } = await instance.cli(["send", "probe", ...args], { input });
    expect(code, stderr).toBe(0);
    await instance.cli(["send", "probe", "."]);
    return Buffer.from(await probe.receivedBefore("."), "latin1").toString();
  };
  const set = async (modes) => {
    await probe.say(`${modes}\x1b[5n`);
    await probe.receivedBefore("\x1b[0n");
  };
  const keys = ["--keys", "C-c Escape up shift+enter", "^D", "shift+tab alt+b F5 A"];
  void probe.say("ready");
  expect(await gets(["好\tx\n", ...keys])).toBe("好\tx\r\x03\x1b\x1b[A\r\x04\x1b[Z\x1bb\x1b[15~A");
  await set("\x1b[?2004h\x1b[?1h\x1b[>4;2m");
  expect(await gets(["-", "--keys", "up shift+enter"], "\uFEFFa\r\nb")).toBe(
    "\x1b[200~a\nb\x1b[201~\x1bOA\x1b[27;2;13~",
  );
  await set("\x1b[>1u");
  expect(await gets(["--keys", "ctrl+c esc shift+enter", "--enter"])).toBe(
    "\x1b[99;5u\x1b[27u\x1b[13;2u\r",
  );

  for (const [args, why] of [
    [["a\x1b[201~"], "control character"],
    [["a", "--keys", "entr"], 'Did you mean "Enter"?'],
    [["--keys", "VolumeUp"], "no key VolumeUp"],
    [[], "nothing to send"],
  ])
    expect(await instance.cli(["send", "probe", ...args])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(why),
    });
  expect(await gets(["z", "--keys", "BSpace"])).toBe("z\x7f");
});

test("two scripts' keys do not mix", async () => {
  const probe = await openProbe();
  const { client } = await startTeam({ more: [probe.agent] });
  void probe.say("ready");
  const send = (keys) => client.request("agent.send", { agent: "probe", keys });
  await Promise.all([send("a b c"), send("x y z .")]);
  expect(await probe.receivedBefore(".")).toBe("abcxyz");
});

test("read gives the screen, and on request what has scrolled off it", async () => {
  const instance = new Instance({ agents: [shellAgent("long", "seq 20000; exit 3")] });
  await instance.cli(["switch", "long"]);
  expect(await instance.json(["wait", "long"])).toMatchObject({
    state: "exited",
    exit: { code: 3 },
  });
  const firstOf = async (...flags) =>
    Number.parseInt((await instance.cli(["read", "long", ...flags])).stdout, 10);
  expect([
    await firstOf(),
    await firstOf("--scrollback", "500"),
    await firstOf("--scrollback"),
  ]).toEqual([19_978, 19_478, 9978]);
  expect((await instance.cli(["send", "long", "x"])).stderr).toContain("has ended");
  expect((await instance.json(["read", "lung"])).error.code).toBe("unknown_agent");
});

test("an agent cannot type into a shell that takes no delegated work, or answer another's dialog", async () => {
  const { instance, client } = await startTeam({ more: [{ id: "bash", args: ["--norc"] }] });
  const run = (words) =>
    client.request("agent.ask", {
      agent: "bash",
      prompt: `${instance.command.join(" ")} ${words}`,
    });
  await client.request("agent.ask", { agent: "a", prompt: "dialog" });
  expect((await run("send shell 'rm -r .' --enter")).reply).toContain(
    "does not take delegated work",
  );
  expect((await run("send a yes --enter")).reply).toContain("only the user may answer");
  expect((await run("interrupt a")).reply).toContain("only the user may answer");
  const { reply: turnId } = await run("ask b hello --no-wait 2>/dev/null");
  expect((await instance.cli(["wait", "b", "--turn", turnId])).stdout).toBe("b: hello");
  expect((await instance.json(["wait", "a", "--turn", turnId])).error.code).toBe("not_found");
  expect((await instance.json(["tasks"])).tasks).toMatchObject([{ from: "bash" }]);
});

test("read and history take an agent's name as well as its id", async () => {
  const instance = new Instance({ agents: [{ ...statusAgent("a"), name: "Reviewer" }] });
  await instance.json(["ask", "Reviewer", "hello"]);
  expect(await instance.json(["read", "Reviewer"])).toMatchObject({ agentId: "a", state: "idle" });
  expect((await instance.json(["history", "Reviewer"])).turns).toMatchObject([{ prompt: "hello" }]);
});
