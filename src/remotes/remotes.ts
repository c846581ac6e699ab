import { isDeepStrictEqual } from "node:util";
import type { Place } from "../actions/places.js";
import type { RemoteSettings } from "../config/remotes.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { RemoteStatus } from "../protocol/remotes.js";
import { Calls } from "./calls.js";
import { Directory } from "./directory.js";
import { FarPlace } from "./far-place.js";
import { Gateway } from "./gateway.js";
import type { Home } from "./home.js";
import { dial } from "./link/dial.js";
import type { Outline } from "./mirror.js";
import { Remote } from "./remote.js";
import type { Local } from "./visitors/local.js";

/** What the next service begins with, so that front ends there can come back before the link does. */
type Note = [name: string, outlines: Outline[]][];
const noteKey = "remotes";
const noteMs = 1000;

/** The other machines, and their workspaces and attention queues beside this one's. */
export class Remotes {
  readonly directory = new Directory();
  readonly gateway: Gateway;
  /** The service is ending, which is not to be taken for the removal of its machines. */
  isClosed = false;
  readonly #places = new Map<string, FarPlace>();
  readonly #calls: Calls;
  /** For the first entry of each name. A later one may be another machine. */
  readonly #inherited: Map<string, Outline[]>;
  #told: RemoteStatus[] = [];
  #noting: NodeJS.Timeout | undefined;

  constructor(
    private readonly home: Home,
    private readonly local: Promise<Local>,
  ) {
    this.gateway = new Gateway(home, this.directory);
    this.#calls = new Calls(home);
    this.#inherited = new Map(home.notes.inherited.get(noteKey) as Note | undefined);
  }

  get statuses(): RemoteStatus[] {
    return this.directory.all.map(({ machine }) => machine.status);
  }

  get places(): Place[] {
    return [...this.#places.values()];
  }

  get listing(): ResponseOf<"workspace.list">["workspaces"] {
    return this.directory.all
      .flatMap(({ mirror }) => mirror.outlines)
      .map(({ workspace: folder, activeAgent, agents }) => ({ folder, activeAgent, agents }));
  }

  placeAt(workspace: string): Place | undefined {
    return this.#places.get(this.directory.opened(workspace)?.workspace ?? "");
  }

  /** Brings the machines into line with agents.json. */
  configure(): void {
    if (this.isClosed) return;
    const wanted = new Map(Object.entries(this.home.config.agentsFile.remotes));
    for (const { name, machine } of this.directory.all) {
      const settings = wanted.get(name);
      // What it is allowed needs no new link.
      if (settings && isDeepStrictEqual({ ...machine.settings, allow: settings.allow }, settings)) {
        machine.settings = settings;
      } else {
        this.directory.byName.delete(name);
        machine.leave();
      }
    }
    for (const [name, settings] of wanted)
      if (!this.directory.byName.has(name)) this.#join(name, settings);
    this.#update();
  }

  /** At the service's end. */
  close(): void {
    this.isClosed = true;
    this.#note();
    for (const { machine } of this.directory.all) machine.hangUp();
  }

  #join(name: string, settings: RemoteSettings): void {
    const { epoch, environment } = this.home;
    const around = {
      epoch,
      dial,
      environment,
      publish: this.home.surroundings().publish,
      onChange: () => this.#update(),
      onRequest: async (method: unknown, payload: unknown, signal: AbortSignal) => {
        const { receive } = await import("./visitors/reception.js");
        const visitor = { machine: name, home: this.home, local: await this.local, signal };
        return receive(visitor, method, payload);
      },
    };
    const remote = new Remote(name, settings, around, this.#inherited.get(name));
    this.#inherited.delete(name);
    this.directory.byName.set(name, remote);
    remote.machine.join();
  }

  #update(): void {
    const { workspaces, publish } = this.home.surroundings();
    if (!isDeepStrictEqual(this.statuses, this.#told)) {
      this.#told = this.statuses;
      publish("remotes.changed", { remotes: this.#told });
    }
    const before = new Map(this.#places);
    this.#places.clear();
    for (const remote of this.directory.all) {
      for (const { workspace } of remote.mirror.outlines) {
        const known = before.get(workspace);
        const isSame = known?.remote === remote;
        this.#places.set(
          workspace,
          isSame ? known : new FarPlace(workspace, remote, this.home, this.gateway),
        );
      }
    }
    for (const [workspace, place] of before)
      if (this.#places.get(workspace) !== place) place.close();
    workspaces.setElsewhere([...this.#places.keys()]);

    // Nothing could be done for an agent that is out of reach, and it would hold up the queue.
    const inReach = this.directory.all.filter(
      ({ machine }) => machine.status.state !== "unreachable",
    );
    workspaces.queue.setElsewhere(inReach.flatMap(({ mirror }) => mirror.attention));
    for (const remote of this.directory.all) this.#calls.review(remote);
    this.#noting ??= setTimeout(() => this.#note(), noteMs).unref();
  }

  #note(): void {
    clearTimeout(this.#noting);
    this.#noting = undefined;
    const note: Note = this.directory.all.map(({ name, mirror }) => [
      name,
      mirror.outlines.map(({ workspace, activeAgent, agents, panes }) => ({
        ...{ workspace, activeAgent, agents, panes },
        drafts: {},
      })),
    ]);
    this.home.notes.note(noteKey, () => note);
  }
}
