// All that each folder of src may import, besides its own files and `node:` modules. `npm run
// generate` turns this into Biome's rules. A folder names only folders above it, so imports point
// one way. A subfolder with a row of its own is no part of its parent.

/** Folders or single files from src, and after the bar, packages. */
// biome-ignore format: one line per folder
export const allowedImports = {
  protocol: "| leven msgpackr zod",
  "../bindings": "protocol | node-gyp-build",
  platform: "protocol ../bindings/heap.js | @exodus/bytes env-paths libsql node-gyp-build which",
  screen: "protocol platform/slices.js | @xterm/headless get-east-asian-width",
  git: "protocol platform screen/sequences.js",
  transport: "protocol platform/slices.js | zeromq",

  client: "protocol platform transport",
  "frontends/terminal": "client protocol platform screen",
  "frontends/panel": "client protocol | ws",
  "frontends/panel/page": `client protocol frontends/panel/messages.js screen/widths.js
    | @codemirror/commands @codemirror/language @codemirror/language-data @codemirror/merge @codemirror/search @codemirror/state @codemirror/view
    @lezer/common @lezer/highlight @lezer/markdown @preact/signals @xterm/addon-fit @xterm/xterm preact vite`,

  host: "protocol platform screen",
  "host/process": "protocol platform screen host | @xterm/headless node-pty",

  "agents/kinds": "protocol platform screen | @xterm/headless smol-toml yaml zod",
  config: "protocol platform agents/kinds/profile.js agents/kinds/profiles.js | @exodus/bytes chokidar jsonc-parser leven which zod",
  store: "protocol platform config | libsql",
  agents: "protocol platform screen host agents/kinds config store | which",
  workspaces: "protocol platform screen config store agents",
  instances: "protocol platform screen/sequences.js git agents/kinds/profiles.js config store agents workspaces",
  files: "protocol platform config/jsonc.js | @exodus/bytes diff ignore",
  pins: "protocol platform git store files",
  changes: "protocol platform screen/sequences.js git config store agents workspaces",
  sandbox: "protocol platform git host agents/kinds config store agents | which",
  tools: "protocol platform config store/approvals.js sandbox/confine.js sandbox/confinement.js | @modelcontextprotocol/client ajv ajv-formats",
  "frontends/mcp": "client protocol/errors.js protocol/tools.js tools/manifest-call.js | @modelcontextprotocol/server zod",
  chat: "protocol platform screen agents/kinds agents/permissions/request-text.js agents/drivers/chat/settings.js",
  "chat/model": "protocol platform screen agents/kinds agents/drivers/chat/settings.js config files tools chat | diff openai undici zod",
  "chat/acp": "protocol platform agents/kinds agents/drivers/chat/settings.js config tools/own-servers.js chat | @agentclientprotocol/sdk diff",
  proxy: "protocol platform host agents/kinds config store agents",
  "proxy/process": "protocol platform proxy/messages.js | eventsource-parser undici",
  usage: "protocol platform agents/kinds config store agents",
  tasks: "protocol platform git config store agents workspaces files | jsonc-parser zod",

  gestures: "protocol platform ../bindings/recognizer.js config | atomically zod",
  desktop: "protocol ../bindings config gestures | @jellybrick/dbus-next",
  input: "protocol platform transport ../bindings config gestures desktop | birpc uiohook-napi",
  actions: "protocol platform screen config store/seats.js agents workspaces instances changes files pins tasks tools gestures input/messages.js input/supervisor.js",
  docking: "protocol platform screen/sequences.js transport/control-server.js host/host.js config agents workspaces actions",
  "remotes/link": "protocol platform screen/sequences.js transport client config/remotes.js",
  remotes: "protocol platform screen agents/agent.js workspaces/workspace.js store/cards.js usage/sums.js transport/control-server.js host/host.js config tasks actions remotes/link | zod",

  service: "protocol platform screen/keys.js transport ../bindings/process.js host agents/kinds config store agents workspaces proxy sandbox instances changes files pins tasks tools usage gestures input actions docking remotes | zod",
  autostart: "protocol platform | atomically plist which",
  doctor: "protocol platform agents/kinds config proxy/grant.js sandbox tools chat/model chat/acp/peer.js input autostart | openai which",
  // The single files are for what must work with no service, and for starting one.
  cli: `protocol platform screen client frontends/mcp frontends/terminal frontends/panel config autostart doctor
    agents/kinds/profile.js agents/kinds/profiles.js gestures/recognizer.js host/address.js host/reach.js store/backup.js tasks/mail.js tools/manifests.js tools/names.js tools/user-call.js
    remotes/link/bridge.js service/in-process.js service/service.js
    | @clack/prompts @exodus/bytes atomically commander diff`,
};
