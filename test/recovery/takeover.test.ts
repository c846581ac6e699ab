// Agents outlive the service, and the next one finishes what they did meanwhile.
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Instance, isRunning, shellAgent } from "../support/instance.js";
import { atGate, outages } from "../support/outage.js";
import { bash, startAgents } from "../support/programs.js";
import { startTeam } from "../support/team.js";
import { openTerminal } from "../support/terminal.js";

const turnsOf = async (instance, agent) => (await instance.json(["history", agent])).turns;

describe.each(Object.entries(outages))("after %s", (_, outage) => {
  test("a waiting ask gets the reply that came meanwhile, and the queue goes on", async () => {
    const { instance, prompts, ...first } = await startTeam();
    let served = first;
    const pids = new Set();
    for (const round of [1, 2]) {
      const asked = instance.json(["ask", "a", `gate ${round}`]);
      const gate = await atGate(instance, served.client, "a");
      pids.add(gate.pid);
      await served.client.request("draft.submit", { agent: "a", text: `next ${round}` });
      served = await outage(instance, served, gate.pass);

      expect(await asked).toMatchObject({ status: "done", reply: `at the gate\na: gate ${round}` });
      await expect.poll(async () => (await turnsOf(instance, "a")).at(-1).status).toBe("done");
    }
    expect(pids.size).toBe(1);
    expect(prompts()).toEqual(["a gate 1", "a next 1", "a gate 2", "a next 2"]);
    expect((await turnsOf(instance, "a")).map(({ reply }) => reply)).toEqual([
      "at the gate\na: gate 1",
      "a: next 1",
      "at the gate\na: gate 2",
      "a: next 2",
    ]);
  });

  test("a relay goes on to its next hop", async () => {
    const { instance, prompts, ...served } = await startTeam();
    const relay = instance.json(["relay", "--via", "a,b", "gate"]);
    const gate = await atGate(instance, served.client, "a");
    await outage(instance, served, gate.pass);
    expect(await relay).toMatchObject({
      status: "done",
      cards: [
        { to: "a", status: "done", reply: "at the gate\na: gate" },
        { to: "b", status: "done", prompt: "at the gate\na: gate" },
      ],
    });
    expect(prompts().filter((line) => line === "a gate" || line === "b at the gate")).toHaveLength(
      2,
    );
  });

  test("an attached terminal loses no key, and types none twice", async () => {
    const instance = new Instance({
      agents: [shellAgent("one", "stty -echo -icanon; echo on; exec tee typed")],
    });
    const served = await instance.serve();
    const terminal = openTerminal(instance);
    await terminal.shows("on\n");
    let typed = "";
    const typing = setInterval(() => {
      const word = `${typed.length} `;
      typed += word;
      terminal.type(word);
    }, 2);
    await terminal.shows("2 4 6 8");
    await outage(instance, served, () => terminal.shows("Your keys are kept")).finally(() =>
      clearInterval(typing),
    );
    terminal.type("end");
    await terminal.until(() => terminal.screen.text().replaceAll("\n", "").includes("end"));
    await expect.poll(() => readFileSync(instance.file("typed"), "utf8")).toBe(`${typed}end`);
  });
});

test("a shell's command ends by the silence that fell meanwhile, and half a line is left alone", async () => {
  const { instance, service, client, ask, type, screen } = await startAgents(bash);
  await ask("mkfifo gate");
  const turnId = crypto.randomUUID();
  const loop =
    "until read -t 0.1 <>gate; do printf .; done; printf '\\rall done\\033[K\\n'; >passed";
  ask(loop, { turnId }).catch(() => {});
  await expect.poll(screen).toMatch(/\.\.$/);
  const again = await outages["kill -9"](instance, { service, client }, async () => {
    instance.write("gate", "\n");
    await expect.poll(() => existsSync(instance.file("passed"))).toBe(true);
  });
  expect(await again.client.request("turn.wait", { agent: "bash", turnId })).toMatchObject({
    status: "done",
    reply: "all done",
  });

  await again.client.request("terminal.write", { agent: "bash", data: "echo mi" });
  const third = await outages.restart(instance, again);
  const late = { agent: "bash", prompt: "echo ours", timeoutSeconds: 0.5 };
  expect((await third.client.request("agent.ask", late)).message).toContain("the user has typed");
  await third.client.request("terminal.write", { agent: "bash", data: "ne\r" });
  await expect
    .poll(async () => (await turnsOf(instance, "bash")).at(-1))
    .toMatchObject({ origin: "typed", prompt: "echo mine", reply: "mine" });
  await expect(type("x")).rejects.toMatchObject({ code: "not_running" });
});

test("a flood meanwhile costs its oldest output, and not the end of the turn", async () => {
  const { instance, ...served } = await startTeam();
  const asked = instance.json(["ask", "a", "gate flood"]);
  const gate = await atGate(instance, served.client, "a");
  const { client } = await outages["kill -9"](instance, served, gate.pass);
  const { status, reply } = await asked;
  expect([status, reply.slice(0, 20), reply.slice(-25)]).toEqual([
    "done",
    "[earlier output cut]",
    "0123456789\n\na: gate flood",
  ]);
  expect((await client.request("terminal.read", { agent: "a" })).data).toMatch(/a: gate flood$/);
});

test("keys that were kept do not answer a dialog that opened meanwhile", async () => {
  const { instance, ...served } = await startTeam();
  const terminal = openTerminal(instance);
  await served.client.request("draft.submit", { agent: "a", text: "gate dialog" });
  const gate = await atGate(instance, served.client, "a");
  await terminal.shows("at the gate");
  const { stateWhere } = await outages["kill -9"](instance, served, async () => {
    await terminal.shows("Your keys are kept");
    terminal.type("yes\r");
    await gate.pass();
  });
  await terminal.shows("keys lost: a has opened a dialog");
  await stateWhere(({ agents }) => agents[0].state === "blocked");
  terminal.type("no\r");
  await terminal.shows("answered no");
});

test("an agent that exits meanwhile ends its turn so, with its last output", async () => {
  const { instance, ...served } = await startTeam();
  const asked = instance.json(["ask", "a", "gate"]);
  const { pid } = await atGate(instance, served.client, "a");
  const { client } = await outages["kill -9"](instance, served, async () => {
    process.kill(pid, "SIGKILL");
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
  expect(await asked).toMatchObject({ status: "exited", message: "ended by signal 9" });
  expect((await client.request("state.get", {})).agents[0].exit.lastOutput).toContain("the gate");
});

test("when the host dies, the turn says so and the queue goes to a new process, time after time", async () => {
  const { instance, client, prompts } = await startTeam();
  for (const round of [1, 2]) {
    const cut = client.request("agent.ask", { agent: "a", prompt: `gate ${round}` });
    const { pid } = await atGate(instance, client, "a");
    const next = client.request("agent.ask", { agent: "a", prompt: `next ${round}` });
    await client.request("state.get", {});
    process.kill(instance.hostPid, "SIGKILL");
    expect(await cut).toMatchObject({ status: "exited", message: expect.stringContaining("died") });
    expect(await next).toMatchObject({ status: "done", reply: `a: next ${round}` });
    await expect.poll(() => isRunning(pid)).toBe(false);
  }
  expect(prompts()).toEqual(["a gate 1", "a next 1", "a gate 2", "a next 2"]);
});
