import type { Elsewhere, Place } from "../actions/places.js";
import type { RemoteStatus } from "../protocol/remotes.js";
import type { Home } from "./home.js";
import type { Remotes } from "./remotes.js";

/** All that is loaded of other machines while agents.json lists none. */
export class RemotesFeature implements Elsewhere {
  loaded: Remotes | undefined;
  #loading: Promise<Remotes> | undefined;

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
    if (this.#loading || Object.keys(this.home.config.agentsFile.remotes).length > 0)
      (await this.load()).configure();
  }

  load(): Promise<Remotes> {
    this.#loading ??= import("./remotes.js").then(({ Remotes }) => {
      this.loaded = new Remotes(this.home);
      return this.loaded;
    });
    return this.#loading;
  }
}
