import type { CommandEntry, ListedCommand } from "./program.js";

const entry = (summary: string, load: CommandEntry["load"]): CommandEntry => ({ summary, load });

/** `--help` lists the entries under this heading. With none, it leaves them out. */
function group(
  heading: string | null,
  entries: Record<string, CommandEntry>,
): Record<string, ListedCommand> {
  return Object.fromEntries(
    Object.entries(entries).map(([name, one]) => [name, { ...one, heading }]),
  );
}

/** Only the command that is run gets loaded: the service must not carry the addon or the prompts. */
// biome-ignore format: one line per command
export const commands: Record<string, ListedCommand> = {
  ...group("See your agents", {
    attach: entry("start the service and attach this terminal (the default)", () => import("./commands/attach.js")),
    panel: entry("serve the web panel and open it in a browser", () => import("./commands/panel.js")),
    status: entry("show the hook and this workspace's agents, or every workspace's", () => import("./commands/status.js")),
    attention: entry("list the agents that need you, go to the first, or feed a status bar", () => import("./commands/attention.js")),
    switch: entry("make an agent the active one and start it", () => import("./commands/switch.js")),
    panes: entry("put two or three agents side by side", () => import("./commands/panes.js")),
  }),
  ...group("Talk to agents", {
    ask: entry("send one or more agents a prompt and print their replies", () => import("./commands/ask.js")),
    send: entry("type text or keys into an agent", () => import("./commands/send.js")),
    read: entry("print an agent's screen", () => import("./commands/read.js")),
    wait: entry("return when an agent is neither starting nor working", () => import("./commands/wait.js")),
    interrupt: entry("interrupt an agent's turn", () => import("./commands/interrupt.js")),
    pins: entry("list, add and remove the files that go along with each prompt", () => import("./commands/pins.js")),
  }),
  ...group("Review their work", {
    changes: entry("show what a turn or a task did to the files", () => import("./commands/changes.js")),
    revert: entry("take a turn's changes back; undo restores them", () => import("./commands/revert.js")),
    history: entry("list, show, search, export, resume and delete sessions", () => import("./commands/history.js")),
    usage: entry("sum up tokens and estimated cost by day, agent, model and task", () => import("./commands/usage.js")),
    trace: entry("show the model requests of a traced agent's turn", () => import("./commands/trace.js")),
  }),
  ...group("Hand work between agents", {
    relay: entry("pass a prompt through a chain of agents", () => import("./commands/relay.js")),
    tasks: entry("list, show, cancel and continue delegated work", () => import("./commands/tasks.js")),
    tools: entry("list, run and approve tools", () => import("./commands/tools.js")),
    mcp: entry("serve the delegation tools, and your own, over MCP on stdio", () => import("./commands/mcp.js")),
    mailbox: entry("print the instructions for a mailbox agent", () => import("./commands/mailbox.js")),
  }),
  ...group("Add agents, projects and machines", {
    agents: entry("start more agents, and close, rename, merge, restart or set up one", () => import("./commands/agents.js")),
    workspaces: entry("list, open and close projects", () => import("./commands/workspaces.js")),
    remote: entry("join other machines over ssh, and say what they may do here", () => import("./commands/remote.js")),
  }),
  ...group("Set up gestures", {
    record: entry("record a gesture from three samples", () => import("./commands/record.js")),
    bind: entry("give a gesture an action", () => import("./commands/bind.js")),
    unbind: entry("take a gesture's action away", () => import("./commands/unbind.js")),
    gestures: entry("list, remove, rename, export and import gestures", () => import("./commands/gestures.js")),
    recognize: entry("classify the strokes in a JSON Lines file", () => import("./commands/recognize.js")),
  }),
  ...group("Use gestures", {
    why: entry("show the last stroke and what became of it", () => import("./commands/why.js")),
    watch: entry("print gestures and events as they happen", () => import("./commands/watch.js")),
    draw: entry("send a stroke through the recognizer, as if drawn", () => import("./commands/draw.js")),
    undo: entry("reverse the last reversible action", () => import("./commands/undo.js")),
    pause: entry("give the button back to applications", () => import("./commands/pause.js")),
    resume: entry("take gestures again", () => import("./commands/pause.js")),
  }),
  ...group("Run the service", {
    start: entry("start the service in the background, or give it this display", () => import("./commands/start.js")),
    stop: entry("stop the service and its agents", () => import("./commands/stop.js")),
    restart: entry("replace the service with the installed version; agents keep running", () => import("./commands/restart.js")),
    serve: entry("run the service in the foreground", () => import("./commands/serve.js")),
    autostart: entry("start flickmux at login, or stop doing so", () => import("./commands/autostart.js")),
  }),
  ...group("Look after the installation", {
    doctor: entry("check the installation, and say how to fix what is wrong", () => import("./commands/doctor.js")),
    config: entry("check the configuration files", () => import("./commands/config.js")),
    logs: entry("print the service's log", () => import("./commands/logs.js")),
    backup: entry("write configuration and history to a file", () => import("./commands/backup.js")),
    restore: entry("put a backup in place", () => import("./commands/restore.js")),
    completions: entry("print the tab completion script for a shell", () => import("./commands/completions.js")),
    bench: entry("measure speed and cost at rest, on a private display", () => import("./commands/bench.js")),
  }),
  ...group(null, {
    bridge: entry("serve another machine's flickmux on stdio", () => import("./commands/bridge.js")),
  }),
};
