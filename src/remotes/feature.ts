import type { Elsewhere, Place } from "../actions/places.js";
import type { RemoteStatus } from "../protocol/remotes.js";
import type { Home } from "./home.js";
import type { Dialling } from "./link/link.js";
import type { Remotes } from "./remotes.js";
import type { Joiners } from "./visitors/joiners.js";
import type { Local } from "./visitors/local.js";

const joinersKey = "joiners";

/** All that is loaded of other machines while agents.json lists none. */
export class RemotesFeature implements Elsewhere {
  loaded: Remotes | undefined;
  #loading: Promise<Remotes> | undefined;
  /** Once a machine has joined this one. */
  joiners: Joiners | undefined;
  #loadingJoiners: Promise<Joiners> | undefined;
  /** Gives the handlers that the other machines' requests wait for, once the service has them. */
  serveVisitors!: (local: Local) => void;
  readonly #local = new Promise<Local>((resolve) => {
    this.serveVisitors = resolve;
  });

  constructor(private readonly home: Home) {}

  get places(): Place[] {
    return this.loaded?.places ?? [];
  }

  /** For a state, which has no such field while there are none. */
  get state(): { remotes?: RemoteStatus[] } {
    return this.loaded ? { remotes: this.loaded.statuses } : {};
  }

  placeAt(workspace: string): Place | undefined {
    return this.loaded?.placeAt(workspace);
  }

  /** Joins the machines that agents.json lists now. It does not wait to reach them. */
  async configure(): Promise<void> {
    if (this.home.notes.inherited.has(joinersKey)) await this.loadJoiners();
    if (this.#loading || Object.keys(this.home.config.agentsFile.remotes).length > 0)
      (await this.load()).configure();
  }

  /** Resolves with the version of its flickmux. */
  async try(target: Pick<Dialling, "name" | "settings" | "signal">): Promise<string> {
    const { tryMachine } = await import("./trial.js");
    return tryMachine(this.home, this.loaded?.directory.all ?? [], target);
  }

  loadJoiners(): Promise<Joiners> {
    const { notes } = this.home;
    this.#loadingJoiners ??= import("./visitors/joiners.js").then(({ Joiners }) => {
      const joiners = new Joiners(this.home, (notes.inherited.get(joinersKey) ?? []) as string[]);
      this.joiners = joiners.on("joined", () => notes.note(joinersKey, () => joiners.names));
      return joiners;
    });
    return this.#loadingJoiners;
  }

  load(): Promise<Remotes> {
    this.#loading ??= import("./remotes.js").then(({ Remotes }) => {
      this.loaded = new Remotes(this.home, this.#local);
      return this.loaded;
    });
    return this.#loading;
  }
}
