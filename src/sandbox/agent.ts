import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Profile } from "../agents/kinds/profile.js";
import { profileOf } from "../agents/kinds/profiles.js";
import type { AgentDefinition } from "../config/agents.js";
import { usableConfigFolders } from "../config/config-folders.js";
import { expandHome } from "../config/home.js";
import { readPlainFile } from "../config/jsonc.js";
import type { RunSpec } from "../host/protocol.js";
import { findProgram } from "../platform/find-program.js";
import { resolvePaths } from "../platform/paths.js";
import { refuse } from "../protocol/errors.js";
import type { AgentInstance } from "../store/instances.js";
import { addressOf, confineWith } from "./confine.js";
import type { Address } from "./confinement.js";
import { type DoorParts, renewDoor } from "./door.js";
import { withGitSettings } from "./git-settings.js";
import { vet } from "./hidden.js";
import type { Layout } from "./layout.js";
import { trailOf } from "./trail.js";

export interface SandboxParts extends DoorParts {
  /** Of the model proxy, once an agent has been traced. */
  proxyPort(): number;
}

export async function confineAgent(
  given: RunSpec,
  definition: AgentDefinition,
  { workspace }: AgentInstance,
  parts: SandboxParts,
): Promise<RunSpec> {
  const { sandbox, kind } = definition;
  if (!sandbox) return given;
  const spec = await withGitSettings(given, parts.folder);
  const profile = profileOf(kind);

  function addTo(layout: Layout): void {
    if (profile) openConfiguration(layout, profile, { ...spec, args: definition.args }, workspace);
    const shellFiles = readdirSync(parts.folder)
      .filter((name) => name.startsWith("shell-"))
      .map((name) => join(parts.folder, name));
    for (const path of [parts.door, ...shellFiles, ...Object.keys(spec.files)])
      layout.grant(path, "readable");
    layout.reveal(resolvePaths().toolsDir);
    const { FLICKMUX_HOOK_PROGRAM: hookProgram } = spec.env;
    if (hookProgram) layout.reveal(dirname(hookProgram));
  }

  const confined = await confineWith(spec, sandbox, async () => ({
    reachable: modelsOf(definition, parts),
    variables: renewDoor(parts),
    lateVariables: ["FLICKMUX_HOOK_TOKEN"],
    statedVariables: Object.keys(definition.env),
    needsHookProgram: profile !== undefined,
    hasTerminal: true,
    programs: await programsOf(definition, spec),
    addTo,
  }));
  return { ...spec, ...confined };
}

/** Where its model is, as far as flickmux knows. Throws if it would have none. */
export function modelsOf(
  definition: AgentDefinition,
  parts: Pick<SandboxParts, "proxyPort">,
): Address[] {
  const { kind, model, trace, sandbox } = definition;
  const addresses = [
    ...(trace ? [{ host: "127.0.0.1", port: parts.proxyPort() }] : []),
    ...(model?.endpoints ?? []).map(({ baseUrl }) => addressOf(baseUrl)),
  ];
  if (addresses.length === 0 && !sandbox?.network && !sandbox?.reach && kind !== "terminal")
    refuse(
      'with no network it would have no model. Give "sandbox" either "network": true or its model\'s address, as in "reach": ["api.example.com:443"]',
    );
  return addresses;
}

/** Its command and its MCP servers, with their scripts. The chat program starts some of them itself. */
async function programsOf(definition: AgentDefinition, spec: RunSpec): Promise<string[]> {
  const commands = [definition, ...Object.values(definition.mcpServers ?? {})];
  const found = await Promise.all(
    commands.map(({ command = "" }) => findProgram(expandHome(command), spec)),
  );
  // Any other argument may well name a secret.
  const scripts = commands
    .flatMap(({ args }) => args.map(expandHome))
    .filter((word) => /^\/.*\.([cm]?[jt]s|py|rb|sh|jar)$/.test(word));
  return [...found.filter((file) => file !== null), ...scripts];
}

function openConfiguration(
  layout: Layout,
  profile: Profile,
  launch: RunSpec & { args: string[] },
  workspace: string,
): void {
  const { env } = launch;
  const { variable, besideUsual, settings, trustIn } = profile.configDir;
  const { root, own: folder } = usableConfigFolders(profile, launch);
  for (const path of new Set([root, folder])) vet("its configuration folder", path, true, env);
  // The program itself may be installed there, with the file that chooses `folder`.
  if (root !== folder) layout.grant(root, "readable");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  layout.grant(folder, "writable");
  if (besideUsual && !env[variable]) {
    const file = join(env.HOME ?? homedir(), besideUsual);
    if (!existsSync(file)) writeFileSync(file, "{}", { mode: 0o600 });
    layout.grant(file, "writable");
  }
  for (const [name, standIn] of Object.entries(settings)) {
    const path = join(trailOf(folder).real, name);
    const isYetToTrust =
      name === trustIn && !readPlainFile(path)?.includes(JSON.stringify(workspace));
    if (!isYetToTrust) layout.guard(path, standIn);
    // It may be a link to the user's dotfiles.
    layout.reveal(path);
  }
}
