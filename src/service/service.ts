import { rmSync } from "node:fs";
import { HookServer } from "../host/process/hook-socket.js";
import { LiveConfig } from "../config/live-config.js";
import { Claim } from "../platform/claim.js";
import { manifest } from "../platform/installation.js";
import { loginEnvironment, sessionOf } from "../platform/login-environment.js";
import type { Paths } from "../platform/paths.js";
import type { InputStatus } from "../protocol/state.js";
import { Backlog } from "../store/backlog.js";
import { Cards } from "../store/cards.js";
import { Database } from "../store/database.js";
import { History } from "../store/history.js";
import { Seats } from "../store/seats.js";
import type { Connection } from "../transport/connection-file.js";
import { ControlServer } from "../transport/control-server.js";
import { createEndpoints, removeEndpoints } from "../transport/endpoints.js";
import { Environments } from "./environments.js";
import { EventLog } from "./event-log.js";
import { createHandlers } from "./handlers.js";
import { compactWhenQuiet } from "../platform/memory.js";
import { NodeKeeper } from "./node-keeper.js";
import { assemble } from "./parts.js";
import { Presence } from "./presence.js";
import { answer } from "./requests.js";
import { keepChecking } from "../platform/upkeep.js";

export interface ServiceOptions {
  paths: Paths;
  /** The environment of the terminal that started it. Null at login, where all of it is shared. */
  starter: NodeJS.ProcessEnv | null;
  /** Aborting it stops the service. So does the `service.stop` request. */
  shutdown: AbortController;
  onReady(): void;
  onInput(status: InputStatus): void;
}

/** Runs the service until it is told to stop. */
export async function runService({
  paths,
  starter,
  shutdown,
  onReady,
  onInput,
}: ServiceOptions): Promise<void> {
  const stopRequested = new Promise((resolve) =>
    shutdown.signal.addEventListener("abort", resolve),
  );
  const cleanups: (() => unknown)[] = [];
  try {
    // Binding an ipc socket would silently take over a live one, so the lock comes first.
    const claim = new Claim(paths);
    rmSync(paths.connectionFile, { force: true });

    const control = new ControlServer();
    const events = new EventLog();
    // Clients take the closing of `control` to mean that all is over, the lock included.
    cleanups.push(
      () => control.close(),
      () => claim.release(),
      () => events.publisher.close(),
    );

    const session = starter ? sessionOf(starter) : { ...process.env };
    const login = await loginEnvironment(session);
    if (login.problem) console.error(login.problem);
    const env = {
      ...login.env,
      FLICKMUX_CONNECTION: paths.connectionFile,
      FLICKMUX_NODE: paths.nodeLink,
    };
    const environments = new Environments(session, env, starter);
    const node = new NodeKeeper(paths.nodeLink, environments);
    cleanups.push(node.start());
    const config = new LiveConfig(paths, () => environments.widest);
    for (const problem of config.problems) console.error(`Using the last good copy. ${problem}`);
    const database = new Database(paths.databaseFile);
    const backlog = new Backlog(database);
    cleanups.push(
      () => database.close(),
      () => backlog.flush(),
    );
    const history = new History(database);
    const cards = new Cards(database);
    const seats = new Seats(database);
    history.closeUnfinished(seats);
    cards.closeUnfinished();

    const endpoints = await createEndpoints(paths.stateDir);
    cleanups.push(() => removeEndpoints(endpoints));
    const { gestures, key, secretKey, privateFolder } = endpoints;
    const eventsAt = await events.publisher.bind(endpoints.events, secretKey);
    const hooks = new HookServer(endpoints.hooks, privateFolder);
    await hooks.listen();
    cleanups.push(() => hooks.close());

    const parts = assemble({
      config,
      events,
      endpoints,
      hooks,
      history,
      seats,
      cards,
      backlog,
      environments,
      node,
      shutdown,
    });
    cleanups.push(
      () => parts.mailbox.open(undefined),
      () => parts.workspaces.stop(),
      () => parts.input.stop(),
    );
    parts.input.on("status", onInput);
    await parts.input.start();
    await parts.mailbox.open(config.agentsFile.delegation.mailbox);
    cleanups.push(await config.watch());

    const noteActivity = compactWhenQuiet();
    parts.input.on("gesture", noteActivity);
    const handlers = createHandlers(parts);
    const controlAt = await control.listen(endpoints.control, secretKey, (peer, frames) => {
      noteActivity();
      if (!shutdown.signal.aborted) void answer(handlers, peer, frames);
    });

    const { version } = manifest;
    const published = { gestures, events: eventsAt, control: controlAt, key };
    const connection: Connection = { protocol: 1, version, pid: process.pid, ...published };
    const presence = new Presence(paths, claim, control, connection, parts);
    presence.announce();
    cleanups.push(
      () => presence.withdraw(),
      keepChecking(
        () => [paths.stateDir, privateFolder],
        () => presence.mend(),
      ),
    );
    parts.tellOfLastGoodCopy();
    onReady();
    await stopRequested;
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
