import { execFile } from "node:child_process";
import { basename } from "node:path";
import { promisify } from "node:util";
import which from "which";
import { profileOf, withoutAgentMarks } from "../agents/kinds/profiles.js";
import type { AgentDefinition } from "../config/agents.js";
import type { ShellAnswer } from "../platform/login-shell.js";
import { commandLine } from "../platform/programs.js";
import { toFailure } from "../protocol/errors.js";
import { type Finding, failure, isOlder, ok, warning } from "./finding.js";

const versionTimeoutMs = 20_000;

export const profileFix =
  "Set PATH early in your shell's start-up files, and skip what is slow or ends the shell when there is no terminal, as in `[ -t 0 ] && exec tmux`. Or give each agent's full path as \"command\" in agents.json.";

export interface AgentSetting {
  /** What a workspace opened from this terminal would have. */
  env: NodeJS.ProcessEnv;
  login: ShellAnswer;
  autostart: boolean;
}

export async function checkAgent(
  agent: AgentDefinition,
  { env, login, autostart }: AgentSetting,
): Promise<Finding> {
  const check = `agent ${agent.id}`;
  if (agent.window) return checkDesktopAgent(check, agent, env);
  if (agent.byMail) return ok(check, "Reached through the mailbox.");
  if (agent.sandbox?.image) return ok(check, `It runs in ${agent.sandbox.image}.`);

  const locate = (base: NodeJS.ProcessEnv): string | null =>
    which.sync(agent.command, { path: agent.env.PATH ?? base.PATH, nothrow: true });
  const program = locate(env);
  const missedAtLogin = autostart && !locate(login.env);
  if (login.problem && (!program || missedAtLogin) && basename(agent.command) === agent.command) {
    const message = `The command ${agent.command} was not found, as your PATH could not be read in full. ${login.problem}`;
    return failure(check, message, profileFix);
  }
  if (!program) return notFound(check, agent.command);
  if (missedAtLogin) {
    return failure(
      check,
      `${program} is on this terminal's PATH, but a service started at login will not find it.`,
      'Add its folder to PATH in your shell profile, or give its full path as "command" in agents.json.',
    );
  }
  // Any other command might take --version for something else, and none may run outside its sandbox.
  if (agent.kind === "terminal" || agent.sandbox) return ok(check, program);
  const own = { ...withoutAgentMarks(env), ...agent.env };
  return (agent.kind === "acp" ? checkGreeting : checkVersion)(check, program, agent, own);
}

/** The finding on the mouse hook says if this desktop cannot dock. */
function checkDesktopAgent(check: string, agent: AgentDefinition, env: NodeJS.ProcessEnv): Finding {
  const { launches, command, docks } = agent;
  if (launches && !which.sync(command, { path: agent.env.PATH ?? env.PATH, nothrow: true }))
    return notFound(check, command);
  const window = docks ? "docked on X11, and elsewhere raised" : "raised";
  return ok(check, `Its window is ${window}.${launches ? ` ${command} opens it.` : ""}`);
}

function notFound(check: string, command: string): Finding {
  return failure(
    check,
    `The command ${command} was not found.`,
    'Install it, or give its full path as "command" in agents.json.',
  );
}

/** It opens no session, since an agent may keep each one. So a missing login does not show. */
async function checkGreeting(
  check: string,
  program: string,
  agent: AgentDefinition,
  env: NodeJS.ProcessEnv,
): Promise<Finding> {
  const { Peer } = await import("../chat/acp/peer.js");
  try {
    const peer = await Peer.start(agent, { cwd: process.cwd(), env });
    await peer.kill();
    const { agentInfo } = peer.about;
    const version = agentInfo ? `, version ${agentInfo.version}` : "";
    const lack = peer.resumeMethod ? "" : ", but cannot resume a conversation";
    return ok(check, `${program}${version}, speaks ACP${lack}.`);
  } catch (error) {
    const line = [program, ...agent.args].join(" ");
    return failure(
      check,
      toFailure(error).message,
      `Run \`${line}\` yourself, and see what it says.`,
    );
  }
}

async function checkVersion(
  check: string,
  program: string,
  { args, kind, name }: AgentDefinition,
  env: NodeJS.ProcessEnv,
): Promise<Finding> {
  // With its arguments, since the command may be a launcher such as npx.
  const words = [...args, "--version"];
  const line = [program, ...words].join(" ");
  let output: string;
  try {
    const start = commandLine(program, words, { cwd: process.cwd(), env });
    const running = promisify(execFile)(start.command, start.args, {
      ...start.options,
      timeout: versionTimeoutMs,
      killSignal: "SIGKILL",
    });
    running.child.stdin?.end();
    const { stdout, stderr } = await running;
    output = `${stdout}\n${stderr}`;
  } catch (error) {
    return failure(
      check,
      toFailure(error).message.trim(),
      `Run \`${line}\` yourself, and reinstall ${name} if it fails.`,
    );
  }

  const version = /\d+\.\d+\.\d+/.exec(output)?.[0];
  if (!version) {
    return warning(
      check,
      `\`${line}\` printed no version.`,
      'If this is another program, give it "kind": "terminal" in agents.json.',
    );
  }
  const tested = profileOf(kind)?.testedVersion;
  if (!tested || !isOlder(version, tested)) return ok(check, `${program}, version ${version}`);
  return warning(
    check,
    `${program} is version ${version}, and flickmux is tested with ${tested}.`,
    `Update ${name}.`,
  );
}
