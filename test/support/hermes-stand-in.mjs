// Stands in for Hermes, as its documentation describes it: hooks from config.yaml, a `❯` prompt, and
// Ctrl-C to interrupt. The prompt says how the turn goes, and the reply says what it was given.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

const file = join(process.env.HERMES_HOME, "config.yaml");
const { hooks = {} } = existsSync(file) ? parse(readFileSync(file, "utf8")) : {};
const resumed = process.argv[2] === "--resume";
const session = resumed ? process.argv[3] : `session-${process.pid}`;

function fire(event, extra, more = {}) {
  const input = JSON.stringify({
    hook_event_name: event,
    tool_name: null,
    tool_input: null,
    session_id: session,
    extra: { platform: "cli", ...extra },
    ...more,
  });
  const answers = (hooks[event] ?? []).map(({ command }) => `${execSync(command, { input })}`);
  return JSON.parse(answers.find(Boolean) ?? "{}");
}

const input = process.stdin.setRawMode(true).setEncoding("utf8")[Symbol.asyncIterator]();
async function readUntil(key) {
  let typed = "";
  while (!typed.endsWith(key)) typed += (await input.next()).value;
  return typed
    .slice(0, -1)
    .replaceAll("\x1b[200~", "")
    .replaceAll("\x1b[201~", "")
    .replaceAll("\x15", "")
    .trim();
}

async function turn(prompt) {
  const { context } = fire("pre_llm_call", { user_message: prompt });
  if (prompt === "fail") return { failed: true, turn_exit_reason: "api_error" };
  if (prompt === "hang") {
    process.stdout.write("thinking\r\n");
    await readUntil("\x03");
    return { interrupted: true };
  }
  let reply = [prompt, context, resumed && `in ${session}`].filter(Boolean).join(" / ");
  if (prompt === "tool") {
    const call = { tool_name: "terminal", tool_input: { command: "rm x" } };
    fire("pre_tool_call", { tool_call_id: "1" }, call);
    fire("post_llm_call", { platform: "subagent", assistant_response: "a sub-agent's" });
    fire("on_human_input_request", { kind: "approval", prompt: "rm x?" });
    reply = `answered ${await readUntil("\r")}`;
    fire("post_tool_call", { tool_call_id: "1", status: "ok" }, call);
  }
  fire("post_llm_call", { assistant_response: reply });
  return { completed: true };
}

for (;;) {
  process.stdout.write("\x1b[?2004h❯ ");
  const prompt = await readUntil("\r");
  process.stdout.write("\r\n");
  const outcome = await turn(prompt);
  fire("on_session_end", { completed: false, failed: false, interrupted: false, ...outcome });
}
