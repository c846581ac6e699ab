import { once } from "node:events";
import { rmSync } from "node:fs";
import { LiveConfig } from "../config/live-config.js";
import { readAddress } from "../host/address.js";
import { HostClient } from "../host/client.js";
import { Claim } from "../platform/claim.js";
import { builtAt, manifest } from "../platform/installation.js";
import { compactWhenQuiet } from "../platform/memory.js";
import type { Paths } from "../platform/paths.js";
import { createPrivateFolder, removePrivateFolder } from "../platform/private-folder.js";
import { keepChecking } from "../platform/upkeep.js";
import type { InputStatus } from "../protocol/state.js";
import { Tracing } from "../proxy/tracing.js";
import { Approvals } from "../store/approvals.js";
import { Backlog } from "../store/backlog.js";
import { Cards } from "../store/cards.js";
import { Database } from "../store/database.js";
import { History } from "../store/history.js";
import { Instances } from "../store/instances.js";
import { Ledger } from "../store/ledger.js";
import { ModelRequests } from "../store/model-requests.js";
import { PinStore } from "../store/pins.js";
import { Seats } from "../store/seats.js";
import type { Connection } from "../transport/connection-file.js";
import { ControlServer } from "../transport/control-server.js";
import { createEndpoints, type ServiceEndpoints } from "../transport/endpoints.js";
import { forAgents } from "./delegation-socket.js";
import { Environments } from "./environments.js";
import { EventLog } from "./event-log.js";
import { createHandlers } from "./handlers.js";
import { inheritedFrom } from "./heritage.js";
import { NodeKeeper } from "./node-keeper.js";
import { assemble } from "./parts.js";
import { Presence } from "./presence.js";
import { acrossMachines } from "./remote-handlers.js";
import { Replacement } from "./replacement.js";
import { answer, type Handlers } from "./requests.js";
import { takeOver } from "./succession.js";

export interface ServiceOptions {
  paths: Paths;
  /** The environment of the terminal that started it. Null at login, where all of it is shared. */
  starter: NodeJS.ProcessEnv | null;
  /** Null in the foreground. In the background it has no supervisor, and sees to its own restart. */
  background: { earlierStarts: number[] } | null;
  /** Aborting it stops the service and its agents. So does the `service.stop` request. */
  shutdown: AbortController;
  onReady(): void;
  onInput(status: InputStatus): void;
}

/** Runs the service until it is told to stop. At a restart it does not return. */
export async function runService({
  paths,
  starter,
  background,
  shutdown,
  onReady,
  onInput,
}: ServiceOptions): Promise<void> {
  const stopRequested = shutdown.signal.aborted
    ? Promise.resolve()
    : once(shutdown.signal, "abort");
  const noteActivity = compactWhenQuiet();
  // Binding an ipc socket would silently take over a live one, so the lock comes first.
  const claim = new Claim(paths);
  const replacement = new Replacement(paths, background, (pid) => claim.nameHeir(pid));
  const cleanups: (() => unknown)[] = [];
  try {
    rmSync(paths.connectionFile, { force: true });

    const control = new ControlServer();
    const delegation = new ControlServer();
    const events = new EventLog();
    // Clients take the closing of `control` to mean that all is over, the lock included.
    cleanups.push(
      () => control.close(),
      () => delegation.close(),
      () => claim.release(),
      () => events.publisher.close(),
    );

    const folder = createPrivateFolder(paths.stateDir, readAddress(paths) !== null);
    const host = await HostClient.open(paths, folder);
    // A service that fails or is replaced leaves the agents to the next. Only a stop ends them.
    cleanups.push(async () => {
      const isNeeded = replacement.isWanted || host.inherited.size > 0;
      if (isNeeded && !shutdown.signal.aborted) return host.leave();
      await host.end();
      removePrivateFolder(folder);
    });

    const heritage = inheritedFrom(host);
    const environments = await Environments.gather(paths, starter, heritage);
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

    const endpoints = await createEndpoints(folder);
    const { gestures, key, secretKey } = endpoints;
    const eventsAt = await events.publisher.bind(endpoints.events, secretKey);
    const requests = new ModelRequests(database);
    const tracing = await Tracing.open({ host, paths, requests, backlog, publish: events.publish });
    cleanups.push(() => tracing.close(shutdown.signal.aborted));
    const parts = assemble({
      config,
      events,
      endpoints,
      host,
      database,
      history: new History(database),
      seats: new Seats(database),
      instances: new Instances(database),
      approvals: new Approvals(database),
      pins: new PinStore(database),
      cards: new Cards(database),
      ledger: new Ledger(database),
      backlog,
      tracing,
      environments,
      node,
      shutdown,
      replacement,
    });
    cleanups.push(
      () => parts.meter.close(),
      () => parts.mailbox.close(),
      () => parts.workspaces.queue.withdrawAll(),
      () => (shutdown.signal.aborted ? parts.workspaces.stop() : host.pause()),
      () => parts.input.stop(),
      () => parts.remotes.loaded?.close(),
      () => parts.docking.close(),
    );
    const caughtUp = takeOver(parts);
    parts.input.on("status", onInput);
    await parts.input.update({ paused: heritage.paused ?? false });
    await parts.input.start();
    await parts.remotes.configure();
    parts.mailbox.open(config.agentsFile.delegation.mailbox);
    await parts.docking.load();
    cleanups.push(await config.watch());
    await Promise.race([caughtUp, stopRequested]);
    if (!shutdown.signal.aborted) for (const agent of parts.workspaces.agents) agent.goOn();

    parts.input.on("gesture", noteActivity);
    const handlers = createHandlers(parts);
    const serve = (
      server: ControlServer,
      at: ServiceEndpoints["delegation"] | ServiceEndpoints,
      allowed: Partial<Handlers>,
    ): Promise<string> =>
      server.listen(at.control, at.secretKey, (peer, frames) => {
        noteActivity();
        if (!shutdown.signal.aborted && !replacement.isWanted) void answer(allowed, peer, frames);
      });
    const controlAt = await serve(control, endpoints, acrossMachines(handlers, parts));
    const delegationAt = await serve(delegation, endpoints.delegation, forAgents(handlers, parts));

    await parts.sandboxing.mend().catch(console.error);

    const build = { version: manifest.version, builtAt: builtAt() };
    const published = {
      gestures,
      events: eventsAt,
      control: controlAt,
      delegation: delegationAt,
      key,
    };
    const connection: Connection = { protocol: 1, ...build, pid: process.pid, ...published };
    const presence = new Presence(paths, claim, { control, delegation }, connection, parts);
    replacement.guardAgainstCrash();
    presence.announce();
    cleanups.push(
      // While the file is there, clients wait for the next service.
      () => shutdown.signal.aborted && presence.withdraw(),
      keepChecking(
        () => [paths.stateDir, folder],
        () => presence.mend(),
      ),
    );
    parts.tellOfLastGoodCopy();
    onReady();
    await Promise.race([stopRequested, replacement.wanted]);
  } finally {
    for (const cleanup of cleanups.reverse()) {
      if (shutdown.signal.aborted) replacement.cancel();
      await cleanup();
    }
  }
  replacement.finish();
}
