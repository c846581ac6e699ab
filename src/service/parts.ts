import { isDeepStrictEqual } from "node:util";
import type { Surroundings } from "../actions/action.js";
import { raiseFor } from "../actions/actions.js";
import { bringUp } from "../actions/attention.js";
import { Dispatcher } from "../actions/dispatcher.js";
import { FrontEndWindows } from "../actions/front-end-windows.js";
import { currentQuestion } from "../actions/permission.js";
import { Places } from "../actions/places.js";
import { undoable } from "../actions/revert.js";
import { Selections } from "../actions/selections.js";
import { UndoStack } from "../actions/undo-stack.js";
import { drivers } from "../agents/drivers/drivers.js";
import type { Habitat } from "../agents/habitat.js";
import { ChangesFeature } from "../changes/feature.js";
import type { LiveConfig } from "../config/live-config.js";
import { isLocalOnly } from "../config/local-only.js";
import { DockingFeature } from "../docking/feature.js";
import type { HostClient } from "../host/client.js";
import { Supervisor } from "../input/supervisor.js";
import type { InstanceKeeper } from "../instances/keeper.js";
import { currentDisplay } from "../platform/display.js";
import type { SharedState } from "../protocol/state.js";
import type { Tracing } from "../proxy/tracing.js";
import { FarCourier } from "../remotes/delegation/courier.js";
import { RemotesFeature } from "../remotes/feature.js";
import { Sandboxing } from "../sandbox/sandboxing.js";
import type { Approvals } from "../store/approvals.js";
import type { Backlog } from "../store/backlog.js";
import type { Cards } from "../store/cards.js";
import type { Database } from "../store/database.js";
import type { History } from "../store/history.js";
import type { Instances } from "../store/instances.js";
import type { Ledger } from "../store/ledger.js";
import type { PinStore } from "../store/pins.js";
import type { Seats } from "../store/seats.js";
import { Mailbox } from "../tasks/mailbox.js";
import { Tasks } from "../tasks/tasks.js";
import type { Toolbox } from "../tools/toolbox.js";
import type { ServiceEndpoints } from "../transport/endpoints.js";
import { Meter } from "../usage/meter.js";
import { addUp } from "../usage/sums.js";
import { Workspaces } from "../workspaces/workspaces.js";
import { askerOf } from "./asker.js";
import { configNotice } from "./config-notice.js";
import type { Environments } from "./environments.js";
import type { EventLog } from "./event-log.js";
import { FocusReports } from "./focus-reports.js";
import { bequeath } from "./heritage.js";
import type { NodeKeeper } from "./node-keeper.js";
import { pinning } from "./pinning.js";
import type { Replacement } from "./replacement.js";
import { showsPresence } from "./typists.js";

export interface Foundation {
  config: LiveConfig;
  events: EventLog;
  endpoints: ServiceEndpoints;
  host: HostClient;
  database: Database;
  history: History;
  seats: Seats;
  instances: Instances;
  approvals: Approvals;
  pins: PinStore;
  cards: Cards;
  ledger: Ledger;
  backlog: Backlog;
  tracing: Tracing;
  environments: Environments;
  node: NodeKeeper;
  shutdown: AbortController;
  replacement: Replacement;
}

export interface Parts extends Foundation {
  /** The login environment, for what belongs to no workspace. */
  env: NodeJS.ProcessEnv;
  workspaces: Workspaces;
  input: Supervisor;
  dispatcher: Dispatcher;
  tasks: Tasks;
  mailbox: Mailbox;
  meter: Meter;
  sandboxing: Sandboxing;
  remotes: RemotesFeature;
  focus: FocusReports;
  docking: DockingFeature;
  surroundings: Surroundings;
  sharedState(): SharedState;
  tellOfLastGoodCopy(): void;
}

/** Creates the service's parts and connects each to the others. Nothing is started. */
export function assemble(foundation: Foundation): Parts {
  const { config, events, endpoints, history, cards, backlog, environments, shutdown } = foundation;
  const env = environments.login;
  const { publish } = events;
  const input = new Supervisor(
    endpoints,
    () => config.gestures,
    environments.movedTo ?? currentDisplay(),
  );
  const docking = new DockingFeature({
    surroundings: () => surroundings,
    definitions: () => config.agentsFile.agents,
    notes: foundation.host,
    listen: (listener) => events.listen(listener),
  });
  const mailbox = new Mailbox(cards, history, async (agent, text) =>
    (await docking.load())?.paste(agent, text),
  );
  const pins = pinning(foundation.pins, publish);
  const meter = new Meter(foundation.ledger, backlog, () => config.agentsFile, publish);
  const environmentOf = (folder: string): NodeJS.ProcessEnv => environments.of(folder);
  const changes = new ChangesFeature({
    ...{ paths: config.paths, database: foundation.database, environmentOf, publish },
    definitions: () => config.agentsFile.agents,
    workspaces: () => workspaces,
  });
  const sandboxing = new Sandboxing({
    folder: foundation.host.folder,
    delegation: endpoints.delegation,
    proxyPort: () => foundation.tracing.port,
  });
  const habitat: Habitat = {
    ...foundation,
    environmentOf,
    isLocalOnly: (folder) => isLocalOnly(folder, config.agentsFile.localOnly),
    drive: drivers(mailbox),
    wrappers: [foundation.tracing, sandboxing],
    observers: [changes, meter, pins.observer],
    publish,
  };
  const workspaces: Workspaces = new Workspaces(process.cwd(), config.agentsFile.agents, habitat);
  foundation.tracing.connect((seat) => workspaces.agentAt(seat));
  const { starter } = environments;
  const folder = workspaces.rootOf(process.cwd());
  if (starter && !environments.hasOpener(folder)) environments.setOpener(folder, starter);
  const noteHeritage = (): void =>
    bequeath(foundation.host, () => ({
      openers: environments.openers,
      display: environments.movedTo,
      sshAgent: environments.sshAgent,
      paused: input.status.paused,
    }));
  noteHeritage();
  environments.on("changed", noteHeritage);
  input.on("status", noteHeritage);
  const sharedState = (): SharedState => ({
    epoch: events.publisher.epoch,
    seq: events.publisher.seq,
    attention: workspaces.queue.entries,
    ...remotes.state,
    terminal: config.agentsFile.terminal,
    input: input.status,
    configProblems: config.problems,
    storageProblem: backlog.problem,
  });
  const remotes: RemotesFeature = new RemotesFeature({
    config,
    cards,
    notes: foundation.host,
    folder: foundation.host.folder,
    epoch: events.publisher.epoch,
    environment: () => environments.forSsh,
    surroundings: () => surroundings,
    shared: sharedState,
    isAgent: (caller) => typeof caller === "string" && askerOf(workspaces, caller) !== null,
    askerOf: (caller) => (typeof caller === "string" ? askerOf(workspaces, caller) : null),
    eventsSince: (epoch, seq) => events.since(epoch, seq),
    onKeys: (peer, keys) => showsPresence(keys) && focus.onKeys(peer),
  });
  const farCourier = new FarCourier({
    remotes,
    config,
    cards,
    notes: foundation.host,
    listen: (listener) => events.listen(listener),
  });
  const tasks = new Tasks(
    cards,
    history,
    backlog,
    workspaces,
    () => config.agentsFile.delegation,
    publish,
    shutdown.signal,
    (taskId, since) => addUp([meter.spentBy(taskId, since), ...farCourier.spentBy(taskId, since)]),
    changes.diffOf,
    [farCourier],
  );
  mailbox.connect(tasks, workspaces);
  let keeper: Promise<InstanceKeeper> | undefined;
  let toolbox: Promise<Toolbox> | undefined;
  const surroundings: Surroundings = {
    publish,
    input,
    tasks,
    workspaces,
    places: new Places(workspaces, remotes),
    frontEnds: new FrontEndWindows(input, workspaces, publish),
    selections: new Selections(workspaces),
    pins: pins.load,
    changes,
    keeper() {
      keeper ??= import("../instances/keeper.js").then(
        ({ InstanceKeeper }) =>
          new InstanceKeeper(config.paths.worktreesDir, foundation.approvals, shutdown.signal),
      );
      return keeper;
    },
    tools() {
      toolbox ??= import("../tools/toolbox.js").then(
        ({ Toolbox }) => new Toolbox(config, foundation.approvals, environmentOf),
      );
      return toolbox;
    },
    docks: () => docking.load(),
    env,
    undo: new UndoStack(),
    shutdown: shutdown.signal,
  };
  for (const revertId of changes.revertIds) surroundings.undo.push(undoable(changes, { revertId }));
  const focus = new FocusReports(surroundings, remotes);
  const dispatcher = new Dispatcher(() => config.gestures, surroundings);
  workspaces.queue.on("clicked", async (seat) => {
    // The agent may have been closed, or its machine be out of reach.
    const effect = await bringUp(surroundings, seat).catch(() => null);
    if (!effect) return;
    surroundings.undo.push(effect);
    raiseFor(surroundings, effect);
  });

  const tellOfLastGoodCopy = configNotice(config, () => environments.widest);

  input.on("gesture", (message, sight) => dispatcher.receive(message, sight));
  input.on("question", () => input.showQuestion(currentQuestion(surroundings)));
  input.on("reflex", (reflex) => dispatcher.record(reflex));
  input.on("status", (status) => publish("input.changed", status));
  backlog.on("problem", (problem) => {
    console.error(problem ?? "All that was waiting has been stored.");
    publish("storage.changed", { problem });
  });
  // The default agents are those on the PATH, and a Node REPL.
  foundation.node.on("replaced", () => config.reload());
  let { terminal, prices } = config.agentsFile;
  config.on("changed", (part) => {
    if (part === "agentsFile") {
      workspaces.redefine(config.agentsFile.agents);
      mailbox.open(config.agentsFile.delegation.mailbox);
      remotes.configure().catch(console.error);
      docking.load()?.catch(console.error);
      const before = { terminal, prices };
      ({ terminal, prices } = config.agentsFile);
      if (!isDeepStrictEqual(terminal, before.terminal)) publish("terminal.changed", terminal);
      if (!isDeepStrictEqual(prices, before.prices)) publish("usage.changed", {});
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
    tasks,
    mailbox,
    meter,
    sandboxing,
    remotes,
    focus,
    sharedState,
    docking,
    surroundings,
    tellOfLastGoodCopy,
  };
}
