// What each CLI does that neither its status nor its hooks say outright.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { installedHookProgram } from "../../../src/platform/hook-program.js";
import { drive } from "../../support/driver.js";
import { cliKinds } from "../rig/clis.js";
import { never, openRig, through } from "../rig/index.js";

test("codex: a plan is its turn's reply, and no queued prompt approves it", async () => {
  const { ask, type, press, script, model, screen, status, turn, turnWhere } =
    await openRig("codex");
  await turn();
  await type("/plan");
  await press("\r");
  await expect.poll(screen).toContain("Plan mode");

  for (const lead of ["", "Here it is.\n\n"]) {
    const plan = `# 计划 ${lead.length}\n\n1. Do "it"`;
    const planned = ask(script([`${lead}<proposed_plan>\n${plan}\n</proposed_plan>`]));
    const queued = turn();
    expect(await planned).toMatchObject({ status: "done", evidence: "hook", reply: lead + plan });
    await turnWhere(
      ({ message }) => message === "it is waiting for the user: Implement this plan?",
    );
    expect(await status()).toMatchObject({ state: "blocked", dialog: "Implement this plan?" });
    await press("\x1b");
    await queued;
  }
  expect(JSON.stringify(model.requests.items.at(-1).messages)).not.toContain("Implement the plan");
});

const block = "if grep -q secret; then echo No secrets >&2; exit 2; fi";
const withBlockingHook = {
  claude(entry) {
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: block }] }] };
    writeFileSync(join(entry.configDir, "settings.json"), JSON.stringify({ hooks }));
    return entry;
  },
  codex: (entry) => ({
    ...entry,
    args: ["-c", `hooks.UserPromptSubmit=[{hooks=[{type="command",command="${block}"}]}]`],
  }),
};

test.each(["claude", "codex"])(
  "%s: a prompt that the user's hook blocks has failed",
  async (kind) => {
    const { client, ask, press, screen, turn } = await openRig(kind, {
      adjust: withBlockingHook[kind],
    });
    if (kind === "codex") {
      await client.request("agent.switch", { agent: kind });
      await expect.poll(screen).toContain("1 hook is new or changed");
      await press("\x1b[B");
      await press("\r");
    }
    for (let round = 0; round < 2; round++) {
      expect(await ask("my secret")).toMatchObject({
        status: "failed",
        reply: null,
        message: expect.stringContaining("hooks"),
      });
      expect((await turn()).told).not.toContain("my secret");
    }
  },
);

test.each(["claude", "codex"])(
  "%s: a turn whose hooks have gone silent has failed",
  async (kind) => {
    const { instance, ask, script, turn } = await openRig(kind);
    const program = instance.file("service-bin/flickmux_hook");
    await turn();
    chmodSync(program, 0o600);
    expect(await ask(script(["Only on the screen."]))).toMatchObject({
      status: "failed",
      reply: null,
      message: expect.stringContaining("flickmux doctor"),
    });
    chmodSync(program, 0o700);
    await turn();
  },
);

test.each(cliKinds)(
  "%s: an Enter that is absorbed is repeated, and the text is not",
  async (kind) => {
    const { model, turn } = await openRig(kind, { adjust: through("absorb-enter") });
    for (const lines of [1, 60]) {
      const { marker, told } = await turn((marker) => `${marker}${"\nmore".repeat(lines - 1)}`);
      expect(told.split(marker)).toHaveLength(2);
    }
    expect(model.requests.items.filter(({ marker }) => marker)).toHaveLength(2);
  },
);

test.each(cliKinds)("%s: a card that is cancelled as it is sent does not run on", async (kind) => {
  const { client, script, turn, turnWhere } = await openRig(kind);
  await turn();
  for (const wait of [0, 10, 40]) {
    const prompt = script([never]);
    const card = await client.request("task.start", { hops: [{ agent: kind }], prompt });
    await turnWhere(({ id, status }) => id === card.id && status === "running");
    // These aim at the moments before and after the Enter. Any order must give the same end.
    await delay(wait);
    await client.request("task.cancel", { task: card.taskId });
    const { status } = await turnWhere(({ id, endedAt }) => id === card.id && endedAt);
    expect(status).toBe("interrupted");
    const next = await turn();
    expect(next.told).toMatch(new RegExp(`^${next.marker}$`, "m"));
  }
});

test("codex: an interrupt that is lost before its turn exists is repeated", async () => {
  const { instance, ask, act, script, turn, screen } = await openRig("codex", {
    adjust: through("absorb-escape"),
  });
  await turn();
  // The prompt's hook is held back, so that the Esc comes before it.
  const gated = `until [ -e escaped ]; do sleep 0.05; done; exec '${installedHookProgram()}'`;
  instance.write("service-bin/flickmux_hook", `#!/bin/sh\n${gated}\n`);
  const asked = ask(script([never]), { timeoutSeconds: 30 });
  await expect.poll(screen).toContain("esc to interrupt");
  await act("agent.interrupt");
  expect((await asked).status).toBe("interrupted");
  await turn();
});

/** It sleeps after a moment. A second agent that is slower to, shows when that moment has passed. */
async function openSleepy(kind, args = []) {
  const rig = await openRig(kind, {
    adjust: (entry) => ({ ...entry, args: [...entry.args, ...args], sleepAfterSeconds: 0.3 }),
  });
  const settings = JSON.parse(readFileSync(rig.instance.file("agents.json"), "utf8"));
  const clock = { id: "cat", silenceMs: 50, sleep: "exit", sleepAfterSeconds: 1.5 };
  rig.instance.write("agents.json", { ...settings, agents: [...settings.agents, clock] });
  await rig.client.request("config.reload", {});
  return Object.assign(rig, {
    async stateAfterBedtime() {
      await rig.client.request("agent.ask", { agent: "cat", prompt: "tick" });
      await rig.stateWhere(({ agents }) => agents[1].state === "idle");
      return (await rig.stateWhere(({ agents }) => agents[1].state === "asleep")).agents[0].state;
    },
  });
}

test("claude: it stays awake while it has work scheduled, also after a restart", async () => {
  const rig = await openSleepy("claude");
  const input = { cron: "0 0 1 7 *", prompt: "tick", recurring: true };
  const marker = rig.script([{ tool: "CronCreate", input }], ["Scheduled."]);
  await rig.ask(marker);
  expect(await rig.stateAfterBedtime()).toBe("idle");

  rig.service.child.kill();
  await rig.service.exited;
  Object.assign(rig, await drive(rig.instance, "claude"));
  await rig.client.request("agent.switch", { agent: "claude" });
  await rig.stateWhere(({ agents }) => agents[0].state === "idle");
  expect(await rig.stateAfterBedtime()).toBe("idle");

  const [id] = /\b[\da-f]{8}\b/.exec(
    rig.model.requests.items.at(-1).messages.findLast(({ role }) => role === "tool").text,
  );
  await rig.ask(rig.script([{ tool: "CronDelete", input: { id } }], ["Gone."]));
  await rig.stateWhere(({ agents }) => agents[0].state === "asleep");
});

test("codex: it stays awake while a background terminal runs", async () => {
  const rig = await openSleepy("codex", ["--dangerously-bypass-approvals-and-sandbox"]);
  const input = { cmd: "until [ -e go ]; do sleep 0.1; done; touch ended", yield_time_ms: 300 };
  await rig.ask(rig.script([{ tool: "exec_command", input }], ["Started."]));
  expect(await rig.stateAfterBedtime()).toBe("idle");
  rig.instance.write("go", "");
  await rig.stateWhere(({ agents }) => agents[0].state === "asleep");
  expect(existsSync(rig.instance.file("ended"))).toBe(true);
});
