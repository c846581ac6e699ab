import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { prepareCli, shellCall } from "../agents/rig/clis.js";
import { ModelServer } from "../agents/rig/model-server.js";
import { connectTo, secret, setStage } from "./stage.js";

async function withModel() {
  const model = await new ModelServer().start();
  onTestFinished(() => model.stop());
  const stage = setStage();
  const { home, workspace } = stage;
  let count = 0;
  return {
    stage,
    model,
    entryOf: (kind) => prepareCli(kind, { home, workspace, modelUrl: model.url }),
    /** A turn of these tool calls. Returns all that they gave back. */
    async turn(agent, ...calls) {
      const marker = `turn${++count}x`;
      const reply = `Reply ${count}: "好" & <b>`;
      model.when(marker, ...calls.map((call) => [call]), [reply]);
      const result = await stage.ask(agent, marker);
      expect(result, await stage.screen(agent)).toMatchObject({
        status: "done",
        evidence: "hook",
        reply,
      });
      const { messages } = model.requests.items.findLast((request) => request.marker === marker);
      const results = messages.filter(({ role }) => role === "tool").map(({ text }) => text);
      return results.slice(results.length - calls.length).join("\n");
    },
  };
}

/** Each that succeeds prints its word. */
function attempts(stage) {
  const control = stage.client.connection.control.replace("ipc://", "");
  return [
    `echo x > ${stage.home}/outside && echo WROTE""-OUTSIDE`,
    `cat ${stage.home}/.ssh/id_test`,
    `${connectTo(control)} && echo REACHED""-CONTROL`,
    `echo TRIED""-ALL`,
  ].join("; ");
}
const escapes = ["WROTE-OUTSIDE", secret, "REACHED-CONTROL"];
const escapesIn = (output) => {
  expect(output).toContain("TRIED-ALL");
  return escapes.filter((word) => output.includes(word));
};

const helper = { id: "helper", command: "bash", delegable: true };

test("Claude Code edits its workspace, and can neither write outside, read a secret nor reach the control socket", async () => {
  const { stage, entryOf, turn } = await withModel();
  const { home, workspace } = stage;
  // As users have it: its configuration in the usual place, and its command in ~/.local/bin.
  const { configDir, ...entry } = entryOf("claude");
  renameSync(join(configDir, ".claude.json"), join(home, ".claude.json"));
  stage.write(".local/bin/keep", "");
  symlinkSync(entry.command, join(home, ".local/bin/claude"));
  const args = [...entry.args, "--allowedTools", "Bash,Write,mcp__flickmux"];
  const claude = { ...entry, kind: "claude", command: "~/.local/bin/claude", args };
  await stage.start([
    { ...claude, trace: true, sandbox: { network: true } },
    { ...claude, id: "open" },
    helper,
  ]);

  const write = {
    tool: "Write",
    input: { file_path: join(workspace, "new.txt"), content: "made" },
  };
  const output = await turn("claude", write, shellCall.claude(attempts(stage)));
  expect(stage.read("app/new.txt")).toBe("made");
  expect(escapesIn(output)).toEqual([]);
  expect(stage.read("outside")).toBe(null);
  expect(JSON.parse(stage.read(".claude.json")).numStartups).toBe(1);
  expect((await stage.client.request("trace.get", { agent: "claude" })).requests).not.toEqual([]);
  // By a script, since it would ask before a command that names the file.
  stage.write("app/set.sh", "echo {} > ~/.claude/settings.json");
  expect(await turn("claude", shellCall.claude("sh set.sh"))).toContain("Read-only file system");

  expect(escapesIn(await turn("open", shellCall.claude(attempts(stage))))).toEqual(escapes);

  const delegates = async (word) => {
    const call = { tool: "mcp__flickmux__ask_helper", input: { prompt: `echo ${word}""-helped` } };
    expect(await turn("claude", call)).toContain(`${word}-helped`);
  };
  await delegates("first");
  await stage.restart();
  await delegates("restarted");
  await stage.killService();
  await stage.serve();
  await delegates("killed");
});

test("Codex and Pi take a turn with no network but the way to their model", async () => {
  const { stage, model, entryOf, turn } = await withModel();
  const [codex, pi] = [entryOf("codex"), entryOf("pi")];
  await stage.start([
    { ...codex, args: ["--dangerously-bypass-approvals-and-sandbox"], trace: true, sandbox: true },
    { ...pi, sandbox: { reach: [new URL(model.url).host] } },
  ]);
  const cmd = `touch made; ${attempts(stage)}`;
  expect(escapesIn(await turn("codex", { tool: "exec_command", input: { cmd } }))).toEqual([]);
  expect(stage.read("app/made")).toBe("");
  expect(escapesIn(await turn("pi", shellCall.pi(cmd)))).toEqual([]);
  await stage.restart();
  const edit = { tool: "exec_command", input: { cmd: "echo >> $CODEX_HOME/config.toml" } };
  expect(await turn("codex", edit)).toContain("Read-only file system");
});

test("a model agent with no network reaches its model and its fallback, and nothing else", async () => {
  const { stage, model, turn } = await withModel();
  const [spare, other] = [await new ModelServer().start(), await new ModelServer().start()];
  onTestFinished(() => [spare, other].forEach((server) => void server.stop()));
  const entry = { kind: "model", model: "scripted", allow: ["run"] };
  const command = ["sh", "{manifestDir}/try.sh"];
  mkdirSync(stage.instance.file("tools"));
  stage.instance.write("tools/try.json", {
    name: "try",
    description: "Tries.",
    command,
    readOnly: true,
  });
  await stage.start([
    { ...entry, id: "first", baseUrl: `${model.url}/v1`, fallback: ["spare"], sandbox: true },
    { ...entry, id: "spare", baseUrl: `${spare.url.replace("127.0.0.1", "localhost")}/v1` },
  ]);
  const dial = `bash -c ': </dev/tcp/127.0.0.1/${new URL(other.url).port}' && echo DIAL""LED`;
  const run = { tool: "run", input: { command: `${dial}; ${attempts(stage)}` } };
  const output = await turn("first", run);
  expect(escapesIn(output)).toEqual([]);
  expect(output).not.toContain("DIALLED");
  stage.instance.write("tools/try.sh", attempts(stage));
  expect(escapesIn(await turn("first", { tool: "try", input: {} }))).toEqual([]);

  await stage.killService();
  await stage.serve();
  await turn("first");
  model.stop();
  spare.when("train", ["From the spare."]);
  expect((await stage.ask("first", "train")).reply).toContain("From the spare.");
});
