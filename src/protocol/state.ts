import * as z from "zod";
import { Attention, PermissionRequest } from "./attention.js";
import { features } from "./features.js";
import { chatKinds, codingKinds } from "./kinds.js";
import { RemoteStatuses } from "./remotes.js";

export const AgentKind = z.enum(["terminal", ...codingKinds, "mailbox", "desktop", ...chatKinds]);
export type AgentKind = z.infer<typeof AgentKind>;

export const AgentState = z.enum([
  "stopped",
  "starting",
  "idle",
  "working",
  "blocked",
  "asleep",
  "exited",
  "unknown",
]);
export type AgentState = z.infer<typeof AgentState>;

export const AgentStatus = z.object({
  id: z.string(),
  name: z.string(),
  kind: AgentKind,
  state: AgentState,
  pid: z.int().nullable(),
  exit: z
    .object({ reason: z.string(), code: z.int().nullable(), lastOutput: z.string() })
    .nullable()
    .describe("Why an exited agent ended, or could not start."),
  dialog: z.string().nullable().describe("What a blocked agent is asking."),
  delegable: z.boolean().describe("It takes work from other agents."),
  unseen: z.boolean().describe("It replied while it was out of view."),
  failed: z.literal(true).optional().describe("That turn did not succeed."),
  request: PermissionRequest.optional().describe("What `permission.answer` can answer."),
  definitionId: z.string().optional().describe("Its entry in agents.json, unless that has its id."),
  worktree: z.object({ folder: z.string(), branch: z.string() }).optional(),
  sandbox: z
    .enum(["on", "missing"])
    .optional()
    .describe("`missing`: it was started before its entry had one, and takes no prompts."),
  sessionId: z.string(),
  handOff: z
    .string()
    .optional()
    .describe("Context that will go along with the user's next prompt."),
});
export type AgentStatus = z.infer<typeof AgentStatus>;

export const BackendName = z.enum(["x11", "evdev", "windows", "quartz", "uiohook"]);
export type BackendName = z.infer<typeof BackendName>;

export const Feature = z.enum(features);
export type Feature = z.infer<typeof Feature>;

export const InputStatus = z.object({
  backend: z.enum([...BackendName.options, "none"]),
  pid: z.int().nullable(),
  reason: z.string().describe("Why this back end was chosen, or why the hook is off."),
  desktop: z
    .string()
    .optional()
    .describe("The kind of desktop, which gives the trail, keys and facts about windows."),
  lacks: z
    .array(z.object({ feature: Feature, message: z.string() }))
    .describe("What the back end and the desktop cannot do, and which settings are idle for it."),
  paused: z.boolean(),
  heldButton: z
    .enum(["left", "middle", "right", "back", "forward", "other"])
    .optional()
    .describe(
      "A mouse button that has been down for some seconds, and keeps gestures from working.",
    ),
});
export type InputStatus = z.infer<typeof InputStatus>;

export const TerminalSettings = z.object({
  prefix: z.string().describe('The key that comes before flickmux\'s own, such as "ctrl+]".'),
  mouse: z.boolean().describe("The attached terminal takes the wheel, clicks and selections."),
});
export type TerminalSettings = z.infer<typeof TerminalSettings>;

/** One workspace as of the event `seq`. */
export const State = z.object({
  epoch: z.string(),
  seq: z.int(),
  workspace: z.string(),
  activeAgent: z.string(),
  agents: z.array(AgentStatus),
  panel: z.object({ menu: z.boolean(), sidebar: z.boolean() }),
  panes: z.array(z.string()).optional().describe("The agents that are side by side, if any are."),
  attention: Attention.optional(),
  remotes: RemoteStatuses.optional(),
  terminal: TerminalSettings.optional(),
  drafts: z.record(z.string(), z.string()).describe("Unsent text by agent id."),
  input: InputStatus,
  storageProblem: z
    .string()
    .nullable()
    .describe(
      "Why the latest turns are only in memory so far, or what happened to the history's file.",
    ),
  configProblems: z
    .array(z.string())
    .describe("While there are any, the last good configuration runs."),
});
export type State = z.infer<typeof State>;

/** The parts of a state that are the same in every workspace. */
export type SharedState = Omit<
  State,
  "workspace" | "activeAgent" | "agents" | "panel" | "panes" | "drafts"
>;
