import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Agent } from "../agents/agent.js";
import { inherit } from "../agents/checkpoint.js";
import type { Habitat } from "../agents/habitat.js";
import type { AgentDefinition } from "../config/agents.js";
import { isFolder, rootOf } from "../config/project-root.js";
import { refuse } from "../protocol/errors.js";
import type { Focus } from "../protocol/methods.js";
import type { Seat } from "../store/seats.js";
import { AttentionQueue } from "./attention-queue.js";
import { type FrontEnd, FrontEnds } from "./front-ends.js";
import { Workspace } from "./workspace.js";

/** How many workspaces a start lists again. An older one still has its active agent when opened. */
const reopened = 50;

/** An agent is killed after 2 s, so only a frozen host takes this long. */
const stopMs = 4000;

/** Every workspace in use, and which of them a gesture acts on. */
export class Workspaces {
  readonly queue: AttentionQueue;
  readonly #byFolder = new Map<string, Workspace>();
  readonly #frontEnds = new FrontEnds();
  #usedLast: Workspace;
  #remembered: Workspace | undefined;
  /** Those of other machines, and the one of them that was used after all of these. */
  #elsewhere: string[] = [];
  #usedElsewhere: string | undefined;

  constructor(
    startFolder: string,
    private definitions: AgentDefinition[],
    private readonly habitat: Habitat,
  ) {
    this.queue = new AttentionQueue(
      habitat,
      () => this.#byFolder.size + this.#elsewhere.length > 1,
    );
    const inherited = inherit(habitat.host);
    const running = inherited.map(({ instance }) => instance.workspace);
    // One where an agent still runs is listed even if its folder has gone.
    const recent = habitat.seats
      .recentWorkspaces(reopened)
      .filter(
        ({ folder }) => running.includes(folder) || (isFolder(folder) && rootOf(folder) === folder),
      );
    const order = [...new Set([...recent.map(({ folder }) => folder), ...running])];
    for (const folder of order) {
      const own = inherited.filter(({ instance }) => instance.workspace === folder);
      this.#byFolder.set(folder, new Workspace(folder, definitions, habitat, this.queue, own));
    }
    // A service that takes over from another goes on where the user was.
    const last = recent.toSorted((one, other) => one.usedAt - other.usedAt).at(-1);
    this.#usedLast = this.find((inherited.length > 0 && last?.folder) || startFolder);
  }

  /** That of the front end focused last, else the one used last. */
  get current(): Workspace {
    return this.#byFolder.get(this.#frontEnds.latest?.workspace ?? "") ?? this.#usedLast;
  }

  /** The folder of `current`, unless the user is in a workspace of another machine. */
  get whereabouts(): string {
    return this.#frontEnds.latest?.workspace ?? this.#usedElsewhere ?? this.#usedLast.folder;
  }

  get all(): Workspace[] {
    return [...this.#byFolder.values()];
  }

  get agents(): Agent[] {
    return this.all.flatMap(({ agents }) => agents);
  }

  get focus(): Focus {
    return this.#frontEnds.latest?.focus ?? "none";
  }

  get focusedFrontEnd(): string | undefined {
    return this.#frontEnds.focused;
  }

  /** By its exact id. It opens no workspace. */
  agentAt({ workspace, agentId }: Seat): Agent | undefined {
    return this.#byFolder.get(workspace)?.agents.find(({ id }) => id === agentId);
  }

  find(folder: string | null | undefined): Workspace {
    return folder ? (this.#byFolder.get(folder) ?? this.#open(folder)) : this.current;
  }

  /** An instance's worktree belongs to the workspace that it was made from. */
  rootOf(folder: string): string {
    const found = rootOf(folder);
    return this.#byFolder.has(found) ? found : (this.habitat.instances.workspaceOf(found) ?? found);
  }

  /** Like `find`, but it opens none. */
  listed(folder: string | null | undefined): Workspace {
    if (!folder) return this.current;
    const found = this.#byFolder.get(folder) ?? this.#byFolder.get(this.rootOf(folder));
    return found ?? refuse(`${folder} is not open.`);
  }

  /** Like `find`, for a request that acts on the workspace. */
  use(folder: string | null | undefined): Workspace {
    const workspace = this.find(folder);
    if (workspace !== this.#remembered) workspace.remember();
    this.#usedLast = workspace;
    this.#usedElsewhere = undefined;
    this.#remembered = workspace;
    return workspace;
  }

  /** Notes that the user is in a workspace, here or on another machine. */
  goTo(folder: string): void {
    this.#usedElsewhere = this.#byFolder.has(folder) ? undefined : folder;
    this.#usedLast = this.#byFolder.get(folder) ?? this.#usedLast;
  }

  /** Lists the workspaces of other machines after these. */
  setElsewhere(folders: string[]): void {
    if (isDeepStrictEqual(folders, this.#elsewhere)) return;
    this.#elsewhere = folders;
    this.#announce();
  }

  hasFocus(frontEnd: string): boolean {
    return this.#frontEnds.get(frontEnd)?.focus === "input";
  }

  setFocus(id: string, frontEnd: FrontEnd, focusedAt?: number | null): void {
    this.#frontEnds.note(id, frontEnd, focusedAt);
    if (frontEnd.focus !== "none") this.goTo(frontEnd.workspace);
    this.#noteWhereUserIs();
  }

  /** Names the front end whose docked window has the focus, if one has. */
  setDockedFocus(id: string | undefined): void {
    this.#frontEnds.docked = id;
    this.#noteWhereUserIs();
  }

  forgetFrontEnd(id: string): void {
    this.#frontEnds.forget(id);
    this.#noteWhereUserIs();
  }

  moveFrontEnd(id: string, folder: string): void {
    const frontEnd = this.#frontEnds.get(id);
    if (frontEnd) frontEnd.workspace = folder;
    this.#noteWhereUserIs();
  }

  /** Where the user goes when this one closes. */
  after(workspace: Workspace): Workspace {
    const others = this.all.filter((other) => other !== workspace);
    const next = others.includes(this.current) ? this.current : others.at(-1);
    return next ?? refuse("That is the only workspace. To stop its agents: flickmux stop");
  }

  /** A request that names it opens it again, and only then do its agents start. */
  async close(workspace: Workspace, next: Workspace): Promise<void> {
    const { folder } = workspace;
    const { backlog, seats } = this.habitat;
    // It is listed until its agents have ended, or a second one could start them beside those.
    await Promise.race([workspace.close(), delay(stopMs, null, { ref: false })]);
    if (this.#byFolder.get(folder) !== workspace) return;
    this.#byFolder.delete(folder);
    if (this.#usedLast === workspace) this.use(next.folder);
    backlog.keep(`workspace ${folder}`, () => seats.forgetWorkspace(folder));
    this.#announce();
  }

  redefine(definitions: AgentDefinition[]): void {
    this.definitions = definitions;
    for (const workspace of this.#byFolder.values()) workspace.redefine(definitions);
  }

  async stop(): Promise<void> {
    const stopped = Promise.all(this.agents.map((agent) => agent.stop()));
    await Promise.race([stopped, delay(stopMs, null, { ref: false })]);
  }

  /** Resolves when every agent's status is whole. */
  async spawned(): Promise<void> {
    const isSpawning = (agent: Agent): boolean => agent.isSpawning;
    for (let agent = this.agents.find(isSpawning); agent; agent = this.agents.find(isSpawning))
      await agent.spawned();
  }

  #noteWhereUserIs(): void {
    for (const workspace of this.all) workspace.setFrontEnds(this.#frontEnds.of(workspace.folder));
  }

  #announce(): void {
    this.habitat.publish("workspaces.changed", {
      folders: [...this.#byFolder.keys(), ...this.#elsewhere],
    });
  }

  #open(folder: string): Workspace {
    const root = this.rootOf(folder);
    const known = this.#byFolder.get(root);
    if (known) return known;
    const workspace = new Workspace(root, this.definitions, this.habitat, this.queue);
    this.#byFolder.set(root, workspace);
    this.#announce();
    return workspace;
  }
}
