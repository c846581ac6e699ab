import type { CommandEntry } from "./program.js";

const entry = (summary: string, load: CommandEntry["load"]): CommandEntry => ({ summary, load });

/** Only the command that is run gets loaded: the service must not carry the addon or the prompts. */
// biome-ignore format: one line per command
export const commands: Record<string, CommandEntry> = {
  attach: entry("start the service and attach this terminal (the default)", () => import("./commands/attach.js")),
  panel: entry("serve the web panel and open it in a browser", () => import("./commands/panel.js")),
  serve: entry("run the service in the foreground", () => import("./commands/serve.js")),
  start: entry("start the service in the background, or give it this display", () => import("./commands/start.js")),
  restart: entry("replace the service with the installed version; agents keep running", () => import("./commands/restart.js")),
  stop: entry("stop the service and its agents", () => import("./commands/stop.js")),
  status: entry("show the hook and this workspace's agents", () => import("./commands/status.js")),
  switch: entry("make an agent the active one and start it", () => import("./commands/switch.js")),
  ask: entry("send an agent a prompt and print its reply", () => import("./commands/ask.js")),
  relay: entry("pass a prompt through a chain of agents", () => import("./commands/relay.js")),
  tasks: entry("list, show, cancel and continue delegated work", () => import("./commands/tasks.js")),
  mcp: entry("serve the delegation tools over MCP on stdio", () => import("./commands/mcp.js")),
  mailbox: entry("print the instructions for a mailbox agent", () => import("./commands/mailbox.js")),
  history: entry("list, show, search, export and delete sessions", () => import("./commands/history.js")),
  agents: entry("restart, reset or set up an agent", () => import("./commands/agents.js")),
  backup: entry("write configuration and history to a file", () => import("./commands/backup.js")),
  restore: entry("put a backup in place", () => import("./commands/restore.js")),
  watch: entry("print gestures and events as they happen", () => import("./commands/watch.js")),
  pause: entry("give the button back to applications", () => import("./commands/pause.js")),
  resume: entry("take gestures again", () => import("./commands/pause.js")),
  undo: entry("reverse the last reversible action", () => import("./commands/undo.js")),
  config: entry("check the configuration files", () => import("./commands/config.js")),
  gestures: entry("list, remove, rename, export and import gestures", () => import("./commands/gestures.js")),
  record: entry("record a gesture from three samples", () => import("./commands/record.js")),
  bind: entry("give a gesture an action", () => import("./commands/bind.js")),
  unbind: entry("take a gesture's action away", () => import("./commands/unbind.js")),
  why: entry("show the last stroke and what became of it", () => import("./commands/why.js")),
  draw: entry("send a stroke through the recognizer, as if drawn", () => import("./commands/draw.js")),
  recognize: entry("classify the strokes in a JSON Lines file", () => import("./commands/recognize.js")),
  autostart: entry("start flickmux at login, or stop doing so", () => import("./commands/autostart.js")),
  doctor: entry("check the installation, and say how to fix what is wrong", () => import("./commands/doctor.js")),
  logs: entry("print the service's log", () => import("./commands/logs.js")),
  completions: entry("print the tab completion script for a shell", () => import("./commands/completions.js")),
  bench: entry("measure speed and cost at rest, on a private display", () => import("./commands/bench.js")),
};
