import type { Surroundings } from "../actions/action.js";
import { Dispatcher } from "../actions/dispatcher.js";
import { FrontEndWindows } from "../actions/front-end-windows.js";
import { UndoStack } from "../actions/undo-stack.js";
import type { HookServer } from "../host/process/hook-socket.js";
import { Workspaces } from "../workspaces/workspaces.js";
import type { LiveConfig } from "../config/live-config.js";
import { Supervisor } from "../input/supervisor.js";
import { currentDisplay } from "../platform/display.js";
import type { Backlog } from "../store/backlog.js";
import type { Cards } from "../store/cards.js";
import type { History } from "../store/history.js";
import type { Seats } from "../store/seats.js";
import { Mailbox } from "../tasks/mailbox.js";
import { Tasks } from "../tasks/tasks.js";
import type { ServiceEndpoints } from "../transport/endpoints.js";
import { configNotice } from "./config-notice.js";
import type { Environments } from "./environments.js";
import type { EventLog } from "./event-log.js";
import type { NodeKeeper } from "./node-keeper.js";

export interface Foundation {
  config: LiveConfig;
  events: EventLog;
  endpoints: ServiceEndpoints;
  hooks: HookServer;
  history: History;
  seats: Seats;
  cards: Cards;
  backlog: Backlog;
  environments: Environments;
  node: NodeKeeper;
  shutdown: AbortController;
}

export interface Parts extends Foundation {
  /** The login environment, for what belongs to no workspace. */
  env: NodeJS.ProcessEnv;
  workspaces: Workspaces;
  input: Supervisor;
  dispatcher: Dispatcher;
  frontEndWindows: FrontEndWindows;
  tasks: Tasks;
  mailbox: Mailbox;
  surroundings: Surroundings;
  tellOfLastGoodCopy(): void;
}

/** Creates the service's parts and connects each to the others. Nothing is started. */
export function assemble(foundation: Foundation): Parts {
  const { config, events, endpoints, hooks, history, cards, backlog, environments, shutdown } =
    foundation;
  const env = environments.login;
  const { publish } = events;
  const habitat = {
    environmentOf: (folder: string) => environments.of(folder),
    hooks,
    history,
    seats: foundation.seats,
    backlog,
    publish,
    post: (): Mailbox => mailbox,
  };
  const workspaces = new Workspaces(process.cwd(), config.agentsFile.agents, habitat);
  const { starter } = environments;
  if (starter) environments.setOpener(workspaces.find(process.cwd()).folder, starter);
  const input = new Supervisor(endpoints, () => config.gestures, currentDisplay());
  const tasks = new Tasks(
    cards,
    backlog,
    workspaces,
    () => config.agentsFile.delegation,
    publish,
    shutdown.signal,
  );
  const mailbox = new Mailbox(tasks, cards, workspaces, (window, text) =>
    input.process.call("pasteInto", window, text),
  );
  const surroundings = {
    publish,
    input,
    tasks,
    env,
    undo: new UndoStack(),
    shutdown: shutdown.signal,
  };
  const frontEndWindows = new FrontEndWindows(input);
  const dispatcher = new Dispatcher(
    () => config.gestures,
    workspaces,
    frontEndWindows,
    surroundings,
  );

  const tellOfLastGoodCopy = configNotice(config, () => environments.widest);

  input.on("gesture", (message) => dispatcher.receive(message));
  input.on("reflex", (reflex) => dispatcher.record(reflex));
  input.on("status", (status) => publish("input.changed", status));
  backlog.on("problem", (problem) => {
    console.error(problem ?? "All that was waiting has been stored.");
    publish("storage.changed", { problem });
  });
  // The default agents are those on the PATH, and a Node REPL.
  foundation.node.on("replaced", () => config.reload());
  config.on("changed", (part) => {
    if (part === "agentsFile") {
      workspaces.redefine(config.agentsFile.agents);
      void mailbox.open(config.agentsFile.delegation.mailbox);
    }
    if (part === "gestures") void input.configure().then(() => publish("gestures.changed", {}));
    if (part === "problems") {
      for (const problem of config.problems) console.error(problem);
      publish("config.problems", { problems: config.problems });
    }
  });
  return {
    ...foundation,
    env,
    workspaces,
    input,
    dispatcher,
    frontEndWindows,
    tasks,
    mailbox,
    surroundings,
    tellOfLastGoodCopy,
  };
}
