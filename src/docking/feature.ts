import type { Docking } from "./docking.js";
import type { Needs } from "./needs.js";

/** Loads docking once agents.json has a desktop agent. */
export class DockingFeature {
  #loading: Promise<Docking> | undefined;

  constructor(private readonly needs: Needs) {}

  /** Undefined until there is one. */
  load(): Promise<Docking> | undefined {
    if (this.needs.definitions().some(({ window }) => window))
      this.#loading ??= import("./docking.js").then(({ Docking }) => new Docking(this.needs));
    return this.#loading;
  }

  async close(): Promise<void> {
    await (await this.#loading)?.close();
  }
}
