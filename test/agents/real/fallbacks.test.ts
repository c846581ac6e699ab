import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { cliKinds, shellCall } from "../rig/clis.js";
import { never, openRig, through } from "../rig/index.js";

const commandHook = (command) => [{ hooks: [{ type: "command", command }] }];

test.each(cliKinds)("%s with no status sequence: hooks are enough", async (kind) => {
  const { instance, ask, act, script, requestFor, turn } = await openRig(kind, {
    adjust: through("without-status"),
  });
  await turn();
  expect((await ask(script(["a\n\n", () => delay(2500), "b"]))).reply).toBe("a\n\nb");

  const marker = script([never]);
  const asked = ask(marker);
  await requestFor(marker);
  await act("agent.interrupt");
  expect((await asked).status).toBe("interrupted");
  const next = await turn();
  expect(next.told).toMatch(new RegExp(`^${next.marker}$`, "m"));

  if (kind === "pi") return;
  expect((await ask(script([shellCall[kind]("touch made")]))).status).toBe("blocked");
  expect((await ask("y", { timeoutSeconds: 1 })).message).toMatch(/^not sent/);
  expect(existsSync(instance.file("made"))).toBe(false);
});

test("claude: the user's own hooks run, and one that sends it back to work is waited for", async () => {
  const again = `test -e again || { touch again; echo 'Once more: sendback' >&2; exit 2; }`;
  const allow = { hookEventName: "PermissionRequest", decision: { behavior: "allow" } };
  const own = JSON.stringify({
    hooks: {
      Stop: commandHook(again),
      PermissionRequest: commandHook(`echo '${JSON.stringify({ hookSpecificOutput: allow })}'`),
    },
  });
  let file;
  const { instance, ask, script, model } = await openRig("claude", {
    adjust(entry) {
      file = join(entry.configDir, "settings.json");
      writeFileSync(file, own);
      const given = JSON.stringify({ hooks: { Stop: commandHook("touch from-args") } });
      return { ...entry, args: [...entry.args, "--settings", given] };
    },
  });
  const marker = script([shellCall.claude("touch made")], ["Too early."]);
  model.when("sendback", [() => delay(1000), "The last word."]);
  expect(await ask(marker, { waitOnDialog: true })).toMatchObject({
    status: "done",
    reply: "The last word.",
  });
  for (const name of ["made", "from-args"]) expect(existsSync(instance.file(name))).toBe(true);
  expect(readFileSync(file, "utf8")).toBe(own);
});

test("claude: a reply is not final while work runs in the background", async () => {
  const adjust = (entry) => ({ ...entry, args: [...entry.args, "--allowedTools", "Bash"] });
  const { ask, script, model, turn, turnWhere, instance } = await openRig("claude", { adjust });
  const input = { command: "until [ -e go ]; do sleep 0.1; done", run_in_background: true };
  const asked = ask(script([{ tool: "Bash", input }], ["Started."]));
  await turnWhere(({ reply }) => reply === "Started.");
  model.when("<task-notification>", ["Finished."]);
  instance.write("go", "");
  expect(await asked).toMatchObject({ status: "done", reply: "Finished." });

  // A server that is left running holds up only the turn that started it.
  const server = { command: "sleep 1000", run_in_background: true };
  const serving = script([{ tool: "Bash", input: server }], ["Serving."]);
  expect(await ask(serving, { timeoutSeconds: 4 })).toMatchObject({ status: "timeout" });
  await turn();
});

test("codex: the user's hooks in its arguments stay, and are not trusted for them", async () => {
  const own = 'hooks.Stop=[{hooks=[{type="command",command="touch theirs # hooks="}]}]';
  const adjust = (entry) => ({ ...entry, args: ["-c", own] });
  const { instance, client, screen, status, press, turn } = await openRig("codex", { adjust });
  await client.request("agent.switch", { agent: "codex" });
  await expect.poll(screen).toContain("1 hook is new or changed");
  await expect.poll(async () => (await status()).state).toBe("blocked");
  const queued = turn();
  // The second choice trusts it.
  await press("\x1b[B");
  await press("\r");
  await queued;
  expect(existsSync(instance.file("theirs"))).toBe(true);
});

test("codex: with its hooks off, the status ends the turn and the screen gives the reply", async () => {
  const adjust = (entry) => ({ ...entry, args: ["--disable", "hooks"] });
  const { ask, script } = await openRig("codex", { adjust });
  expect(await ask(script(["Seen on the screen."]))).toMatchObject({
    status: "done",
    evidence: "status",
    reply: expect.stringContaining("Seen on the screen."),
  });
});
