import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { processesWith, scratchFolder } from "../../support/instance.js";
import { outages } from "../../support/outage.js";
import { shellCall } from "../rig/clis.js";
import { handMs, openRig } from "../rig/index.js";

async function openAsker(kind, options?) {
  const rig = await openRig(kind, options);
  const now = { served: rig };
  const statusWhere = async (check) =>
    (await now.served.stateWhere(({ agents }) => check(agents[0]))).agents[0];
  return Object.assign(rig, {
    now,
    statusWhere,
    made: (name) => existsSync(rig.instance.file(name)),
    /** Begins a turn with these tool calls. It resolves with the way to wait for its end. */
    async begin(...calls) {
      const prompt = rig.script(calls, ["Over."]);
      await now.served.client.request("agent.ask", { agent: kind, prompt });
      return async () => {
        const isIt = ({ topic, payload }) =>
          topic === "turn.changed" && payload.prompt === prompt && payload.endedAt;
        return (await now.served.events.next(isIt)).payload;
      };
    },
    requestWith: async (text) =>
      (await statusWhere(({ request }) => request?.text.includes(text))).request,
    answer: ({ id }, allow, more = {}) =>
      now.served.client.request("permission.answer", { agent: kind, request: id, allow, ...more }),
  });
}

const answersIn = ({ steps }) =>
  steps.map(({ title }) => title).filter((title) => /^(Approved|Denied)/.test(title));
const gone = { code: "refused", message: expect.stringContaining("no such request") };

test.each(["claude", "codex"])(
  "%s: a request is answered once, and by whoever is first",
  async (kind) => {
    const rig = await openAsker(kind);
    const { instance, begin, requestWith, answer, made, statusWhere } = rig;
    const shell = shellCall[kind];

    // It is too high for Codex's dialog.
    let ended = await begin(shell(`touch a\n${"true\n".repeat(20)}touch 'z 好'`));
    const first = await requestWith("    touch a\n    true\n");
    expect(first.text).toContain("    touch 'z 好'");
    await expect.poll(rig.screen).toMatch(/1\. Yes/);
    expect((await instance.json(["status", "--all"])).attention).toMatchObject([
      { request: first },
    ]);
    const { pid } = await rig.status();
    const [, caller] = /FLICKMUX_CALLER=([\w-]+)/.exec(
      readFileSync(`/proc/${pid}/environ`, "utf8"),
    );
    await expect(answer(first, true, { caller })).rejects.toThrow("Only the user");
    await rig.act("agent.approve");

    // It outlasts the service, and the time that any other hook call gets.
    rig.now.served = await outages["kill -9"](instance, rig, () => {});
    expect(await requestWith("touch a")).toEqual(first);
    expect(made("a")).toBe(false);
    await answer(first, true);
    await expect(answer(first, true)).rejects.toMatchObject(gone);
    expect(await ended()).toMatchObject({ status: "done", reply: "Over." });
    expect([made("a"), made("z 好")]).toEqual([true, true]);
    expect((await instance.cli(["history", kind])).stdout).toContain("Approved: Bash: touch a");

    // The approval was for that once. Codex takes a no for an interrupt.
    ended = await begin(shell("touch b"));
    const second = await requestWith("touch b");
    await expect(answer(first, true)).rejects.toMatchObject(gone);
    await answer(second, false);
    const denied = await ended();
    expect(denied.status).toBe(kind === "claude" ? "done" : "interrupted");
    expect(answersIn(denied)).toEqual(["Denied: Bash: touch b"]);

    const { client } = rig.now.served;
    for (const [name, first, status] of [
      ["c", () => client.request("terminal.write", { agent: kind, data: "\r" }), "done"],
      ["d", () => client.request("action.run", { action: "agent.interrupt" }), "interrupted"],
    ]) {
      ended = await begin(shell(`touch ${name}`));
      const request = await requestWith(`touch ${name}`);
      await expect
        .poll(async () => (await client.request("terminal.read", { agent: kind })).data)
        .toMatch(/1\. Yes/);
      await delay(handMs);
      await first();
      await expect(answer(request, status !== "done")).rejects.toMatchObject(gone);
      const turn = await ended();
      expect([turn.status, answersIn(turn)]).toEqual([status, []]);
    }
    expect(["b", "c", "d"].map(made)).toEqual([false, true, false]);

    const edit = {
      claude: {
        tool: "Write",
        input: { file_path: instance.file("e"), content: "one\n\u202etwo\n" },
      },
      codex: {
        tool: "exec_command",
        input: {
          cmd: "apply_patch <<'E'\n*** Begin Patch\n*** Add File: e\n+one\n+\u202etwo\n*** Add File: f\n+three\n*** End Patch\nE",
        },
      },
    };
    ended = await begin(edit[kind]);
    await answer(await requestWith("<U+202E>two"), true);
    expect((await ended()).status).toBe("done");
    expect(readFileSync(instance.file("e"), "utf8")).toBe("one\n\u202etwo\n");
    await statusWhere(({ state }) => state === "idle");
  },
);

test("claude: two requests get their own answers, and no dialog waits for flickmux", async () => {
  const allow = { hookEventName: "PermissionRequest", decision: { behavior: "allow" } };
  const command = `if grep -q by-rule; then echo '${JSON.stringify({ hookSpecificOutput: allow })}'; fi`;
  const hooks = { PermissionRequest: [{ hooks: [{ type: "command", command }] }] };
  const rig = await openAsker("claude", {
    adjust(entry) {
      writeFileSync(join(entry.configDir, "settings.json"), JSON.stringify({ hooks }));
      return entry;
    },
  });
  const { begin, answer, statusWhere, model, screen, press } = rig;

  const files = ["yes", "no"].map((name) => join(scratchFolder(), name));
  for (const file of files) writeFileSync(file, `Inside ${file}`);
  let ended = await begin(...files.map((file_path) => ({ tool: "Read", input: { file_path } })));
  const answered = [];
  // The second may take the first one's place before that is answered.
  while (answered.length < 2) {
    const { request } = await statusWhere(
      (one) => one.request && !answered.includes(one.request.id),
    );
    await answer(request, request.text.includes(files[0])).then(
      () => answered.push(request.id),
      (error) => expect(error).toMatchObject(gone),
    );
  }
  expect((await ended()).status).toBe("done");
  const told = JSON.stringify(model.requests.items.at(-1).messages);
  expect(files.map((file) => told.includes(`Inside ${file}`))).toEqual([true, false]);

  // The user's own hook answers, and ours is let go.
  ended = await begin(shellCall.claude("touch by-rule"));
  expect(answersIn(await ended())).toEqual([]);
  expect(rig.made("by-rule")).toBe(true);
  const waitingHooks = () =>
    processesWith(`HOME=${rig.instance.file("home")}`).filter((pid) =>
      readFileSync(`/proc/${pid}/comm`, "utf8").includes("flickmux_hook"),
    );
  await expect.poll(waitingHooks).toEqual([]);

  // A hook that is ended, as at its time limit, leaves the dialog to the user.
  ended = await begin(shellCall.claude("touch late"));
  const late = await rig.requestWith("touch late");
  process.kill(Number(waitingHooks()[0]));
  expect(await statusWhere(({ request }) => !request)).toMatchObject({ state: "blocked" });
  await expect(answer(late, false)).rejects.toMatchObject(gone);
  await press("\r");
  expect([(await ended()).status, rig.made("late")]).toEqual(["done", true]);

  // A click answers the dialog, and Claude Code leaves the hook running.
  ended = await begin(shellCall.claude("touch clicked"));
  const clicked = await rig.requestWith("touch clicked");
  await expect.poll(screen).toMatch(/touch clicked.*1\. Yes/s);
  const row = (await screen()).split("\n").findIndex((line) => line.includes("1. Yes")) + 1;
  await delay(handMs);
  const [, denial] = await Promise.allSettled([
    rig.type(`\x1b[<0;7;${row}M\x1b[<0;7;${row}m`),
    answer(clicked, false),
  ]);
  expect(denial.reason).toMatchObject(gone);
  expect([answersIn(await ended()), rig.made("clicked")]).toEqual([[], true]);

  ended = await begin({ tool: "mcp__flickmux__new_agent", input: { agent: "没有" } });
  await answer(await rig.requestWith("agent: 没有"), true);
  expect(answersIn(await ended())).toEqual(["Approved: mcp__flickmux__new_agent"]);
  expect(model.requests.items.at(-1).messages.at(-1).text).toContain("No agent that takes work");

  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which?", header: "Colour", multiSelect: false, options }];
  ended = await begin({ tool: "AskUserQuestion", input: { questions } });
  await expect.poll(screen).toContain("Blue");
  await expect.poll(rig.status).toMatchObject({ state: "blocked" });
  expect((await rig.status()).request).toBeUndefined();
  await press("\x1b");
  await ended();

  const prompt = rig.script([shellCall.claude("touch below")], ["Done below."]);
  const input = {
    description: "d",
    prompt,
    subagent_type: "general-purpose",
    run_in_background: true,
  };
  void rig.ask(rig.script([{ tool: "Agent", input }], ["Started."])).catch(() => {});
  expect((await statusWhere(({ state }) => state === "blocked")).request).toBeUndefined();
  await expect.poll(screen).toMatch(/touch below.*1\. Yes/s);
});

test("codex: a request names the command's own folder, and two at once get no key", async () => {
  const rig = await openAsker("codex");
  const { instance, begin, screen, status, statusWhere, requestWith, answer, press } = rig;
  const { tool, input } = shellCall.codex("touch a");
  for (const workdir of [scratchFolder(), scratchFolder()]) {
    const ended = await begin({ tool, input: { ...input, workdir } });
    await answer(await requestWith(`Bash in ${workdir}\n`), true);
    await ended();
    expect(existsSync(join(workdir, "a"))).toBe(true);
  }

  // Its hook names Codex's own folder, where the hint would have the file be.
  const cmd = "apply_patch <<'E'\n*** Begin Patch\n*** Add File: e\n+x\n*** End Patch\nE";
  mkdirSync(instance.file("elsewhere"));
  const ended = await begin({ tool, input: { cmd, workdir: instance.file("elsewhere") } });
  await expect.poll(screen).toMatch(/elsewhere\/e.*to cancel/s);
  await expect.poll(status).toMatchObject({ state: "blocked" });
  expect((await status()).request).toBeUndefined();
  await press("\x1b");
  await ended();

  await begin(shellCall.codex("touch a"), shellCall.codex("touch b"));
  await expect.poll(screen).toMatch(/1\. Yes/);
  await statusWhere(({ state, request }) => state === "blocked" && !request);
});
