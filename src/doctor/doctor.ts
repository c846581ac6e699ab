import { statSync } from "node:fs";
import { basename } from "node:path";
import { autostartStatus } from "../autostart/autostart.js";
import { parseAgentsFile } from "../config/agents.js";
import { parseGestures } from "../config/gestures.js";
import { readText } from "../config/jsonc.js";
import { lastGood, lastGoodFile } from "../config/last-good.js";
import { unknownAgentsInBindings, unknownNamesInAgents } from "../config/references.js";
import { cliFile, manifest } from "../platform/installation.js";
import { loginEnvironment, openedFrom } from "../platform/login-environment.js";
import type { Paths } from "../platform/paths.js";
import { toFailure } from "../protocol/errors.js";
import { isCodingKind } from "../protocol/kinds.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { RemoteStatus } from "../protocol/remotes.js";
import type { InputStatus } from "../protocol/state.js";
import { checkHookProgram, checkSetup } from "./agent-hooks.js";
import { checkAgent, profileFix } from "./agents.js";
import { checkCommands } from "./commands.js";
import { checkDesktopTools } from "./desktop-tools.js";
import { type Finding, failure, isOlder, ok, restart, warning } from "./finding.js";
import { checkGit } from "./git.js";
import { checkAddon, checkMouseHook } from "./mouse-hook.js";
import { checkServiceFiles } from "./node.js";
import { checkRemotes } from "./remotes.js";
import { checkTools } from "./tools.js";
import { checkTracing } from "./tracing.js";

export interface RunningService {
  pid: number;
  version?: string;
  input: InputStatus;
  remotes?: RemoteStatus[];
  /** Null from a version that does not say. */
  files: ResponseOf<"service.get"> | null;
}

export interface SilentService {
  /** What came of trying to reach it. */
  silence: string;
}

/** Yields each finding as it is made. A check is left out when one that it rests on has failed. */
export async function* examine(
  paths: Paths,
  found: RunningService | SilentService | null,
): AsyncGenerator<Finding> {
  const addon = await checkAddon();
  yield addon;
  const running = checkService(paths, found);
  const service = found && "pid" in found ? found : null;
  yield running;
  if (service?.files) yield* checkServiceFiles(service.files);

  const { gesturesFile, agentsFile } = paths;
  const gestures = yield* checkFile(
    paths,
    gesturesFile,
    (text) => parseGestures(gesturesFile, text),
    () => unknownAgentsInBindings(gesturesFile, agentsFile),
  );
  if (gestures && addon.level !== "failure" && running.level !== "failure") {
    yield await checkMouseHook(gestures, service?.input);
  }

  const { finding, enabled } = checkAutostart();
  yield finding;

  const login = await loginEnvironment();
  if (login.problem) yield warning("login shell", login.problem, profileFix);
  const env = openedFrom(process.env, login.env);
  yield* checkDesktopTools(env);
  yield checkGit(env);
  if (gestures) yield* checkCommands(gestures, env);
  const file = yield* checkFile(
    paths,
    agentsFile,
    (text) => parseAgentsFile(agentsFile, text, env),
    () => unknownNamesInAgents(agentsFile),
  );
  yield* (file?.agents ?? []).map(async (agent) => {
    const endpoint = agent.model?.endpoints[0];
    if (endpoint) return (await import("./model.js")).checkModel(agent, endpoint, env);
    return checkAgent(agent, { env, login, autostart: enabled });
  });
  const coding = (file?.agents ?? []).filter(({ kind }) => isCodingKind(kind));
  if (coding.length > 0 && addon.level !== "failure") yield* checkHookProgram(paths);
  for (const agent of coding) yield* await checkSetup(agent, env);
  for (const agent of file?.agents ?? []) if (agent.trace) yield checkTracing(agent, env);
  for (const agent of file?.agents ?? [])
    if (agent.sandbox) yield (await import("./sandbox.js")).checkSandbox(agent, agent.sandbox, env);
  yield* checkRemotes(file?.remotes ?? {}, service?.remotes);
  yield* checkTools(paths, file?.mcpServers ?? {}, env);
}

/** Returns what the service would run with. */
function* checkFile<T>(
  paths: Paths,
  file: string,
  parse: (text: string) => T,
  unknownAgents: () => string[],
): Generator<Finding, T | null> {
  const name = basename(file);
  try {
    const content = parse(readText(file) ?? "");
    const unknown = unknownAgents().join("\n");
    const fix = "Correct the name, or add that agent or folder.";
    yield unknown ? warning(name, unknown, fix) : ok(name, "No problem.");
    return content;
  } catch (error) {
    const content = lastGood(paths, file, parse);
    const meanwhile = content
      ? `Meanwhile flickmux runs on the last good copy, ${lastGoodFile(paths, file)}.`
      : "There is no last good copy, so flickmux cannot start.";
    const fix = "Correct that, or move the file away to get the defaults.";
    yield failure(name, `${toFailure(error).message}\n${meanwhile}`, fix);
    return content;
  }
}

function checkService(paths: Paths, found: RunningService | SilentService | null): Finding {
  if (!found) return ok("service", "Not running.");
  if ("silence" in found) {
    const fix = "See `flickmux logs`, end that process, and run `flickmux start`.";
    return failure("service", found.silence, fix);
  }
  const { pid, version } = found;
  if (version !== manifest.version) {
    const age = !version || isOlder(version, manifest.version) ? "an older" : "a newer";
    const message = `It runs ${age} version (${version ?? "unknown"}) than this command (${manifest.version}).`;
    return failure("service", message, restart);
  }
  // An installation from git changes without a new version number.
  const readyAt = statSync(paths.connectionFile, { throwIfNoEntry: false })?.mtimeMs;
  if (readyAt && statSync(cliFile).mtimeMs > readyAt) {
    return warning("service", "flickmux was installed or built again since it started.", restart);
  }
  return ok("service", `Running version ${version} (pid ${pid}).`);
}

function checkAutostart(): { finding: Finding; enabled: boolean } {
  const broken = (message: string): Finding =>
    failure("autostart", message, "flickmux autostart enable");
  try {
    const { enabled, problem, command } = autostartStatus();
    const state = command ? `On, with ${command[0]}` : "Off.";
    return { enabled, finding: problem ? broken(problem) : ok("autostart", state) };
  } catch (error) {
    const finding = broken(`The entry cannot be read: ${toFailure(error).message}`);
    return { enabled: false, finding };
  }
}
