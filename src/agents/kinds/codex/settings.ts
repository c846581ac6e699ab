import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import * as z from "zod";
import type { McpOffer } from "../../../platform/mcp-offer.js";

const require = createRequire(import.meta.url);

/** Each event's time limit in seconds. Codex allows `Interrupt` no more than 3. */
const events = {
  UserPromptSubmit: 30,
  PreToolUse: 30,
  PostToolUse: 30,
  PermissionRequest: 30,
  Stop: 30,
  Interrupt: 3,
};

/** What Codex calls the source of settings that come by `-c`. */
const sessionFlags =
  process.platform === "win32"
    ? "C:\\<session-flags>\\config.toml"
    : "/<session-flags>/config.toml";

const Table = z.record(z.string(), z.unknown());
const List = z.array(z.unknown());
const Setting = z.object({ hooks: z.object({ state: Table.optional() }).catchall(z.unknown()) });

export function isAboutHooks(setting: string): boolean {
  return /^\s*hooks\s*[.=]/.test(setting);
}

export function mcpSetting({ command, args, variables, timeoutSeconds }: McpOffer): string {
  const server = { command, args, env_vars: variables, tool_timeout_sec: timeoutSeconds };
  return `mcp_servers.flickmux=${inline(server)}`;
}

/**
 * A later `-c` for a key replaces an earlier one, so ours go into the user's own lists. They go
 * last because Codex knows a trusted hook by its place.
 */
export function hookSettings(given: string[], command: string): string[] {
  const hooks: z.infer<typeof Setting>["hooks"] = Object.assign({}, ...given.map(hooksIn));
  const state = { ...hooks.state };
  for (const [event, timeout] of Object.entries(events)) {
    const theirs = List.safeParse(hooks[event] ?? []).data ?? refuse();
    hooks[event] = [...theirs, { hooks: [{ type: "command", command, timeout }] }];
    Object.assign(state, trust(event, theirs.length, command, timeout));
  }
  return Object.entries({ ...hooks, state }).map(([key, value]) => `hooks.${key}=${inline(value)}`);
}

function hooksIn(setting: string): object {
  // Few launches have such a setting, so the service does not start with a parser.
  const { parse, TomlError }: typeof import("smol-toml") = require("smol-toml");
  try {
    return Setting.parse(parse(setting)).hooks;
  } catch (error) {
    return refuse(error instanceof TomlError ? error.message.split("\n", 1)[0] : undefined);
  }
}

function refuse(cause?: string): never {
  const advice = "in agents.json, give Codex each event's hooks as -c hooks.EVENT=[…]";
  throw new Error(cause ? `${advice} (${cause})` : advice);
}

/**
 * Trusts this one hook for this one launch. The format is undocumented: if it changes, Codex asks
 * the user to review the hooks, which shows as a dialog like any other.
 */
function trust(event: string, place: number, command: string, timeout: number): object {
  const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const hook = { event_name: name, hooks: [{ async: false, command, timeout, type: "command" }] };
  const hash = createHash("sha256").update(JSON.stringify(hook)).digest("hex");
  return { [`${sessionFlags}:${name}:${place}:0`]: { trusted_hash: `sha256:${hash}` } };
}

/** `-c` takes one value, and TOML libraries write whole documents. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(",")}]`;
  if (typeof value !== "object" || value === null)
    return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  const members = Object.entries(value).map(
    ([key, member]) => `${/^[\w-]+$/.test(key) ? key : inline(key)}=${inline(member)}`,
  );
  return `{${members.join(",")}}`;
}
