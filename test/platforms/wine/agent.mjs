// Stands in for Claude Code on Windows: it runs the hooks in its --settings around each prompt.
import { execSync } from "node:child_process";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { ReadStream, WriteStream } from "node:tty";

const args = process.argv.slice(2);
writeFileSync("started.json", JSON.stringify({ args, pid: process.pid }));
const { hooks } = JSON.parse(readFileSync(args[args.indexOf("--settings") + 1], "utf8"));

// Wine 8 gives a program in a pseudo-console no standard handles, so it opens the console itself.
const keyboard = new ReadStream(openSync("\\\\.\\CONIN$", "r+")).setRawMode(true);
const screen = new WriteStream(openSync("\\\\.\\CONOUT$", "r+"));

function hook(event, fields) {
  const input = JSON.stringify({ hook_event_name: event, session_id: "s1", ...fields });
  const answer = execSync(hooks[event][0].hooks[0].command, { input, stdio: "pipe" });
  return JSON.parse(`${answer}` || "{}").hookSpecificOutput;
}

screen.write("────\r\n>\r\n────\r\n");
let typed = "";
for await (const keys of keyboard.setEncoding("utf8")) {
  typed += keys;
  if (!typed.endsWith("\r")) continue;
  const prompt = typed.trim();
  typed = "";
  if (prompt === "quit") process.exit(3);
  const context = hook("UserPromptSubmit", { prompt })?.additionalContext;
  hook("Stop", { last_assistant_message: `heard ${prompt}${context ? ` / ${context}` : ""}` });
}
