import { isDeepStrictEqual } from "node:util";
import type { Docks, Surroundings } from "../actions/action.js";
import type { Agent } from "../agents/agent.js";
import type { WindowRule } from "../config/window-rule.js";
import { refuse, toFailure } from "../protocol/errors.js";
import type { EventTopic } from "../protocol/events.js";
import type { Peer } from "../transport/control-server.js";
import type { Workspace } from "../workspaces/workspace.js";
import { Application } from "./application.js";
import { Guest } from "./guest.js";
import { type Host, Hosts, placeOf, type Report } from "./hosts.js";
import { Keeper, type News } from "./keeper.js";
import type { Needs } from "./needs.js";

/** What the next service is told. */
interface Memo {
  undocked: string[];
  visited: string;
  seen: [frontEnd: string, window: number][];
}

const noteKey = "docking";
const switches: EventTopic[] = ["agent.switched", "frontEnd.moved"];
const changes: EventTopic[] = ["agent.changed", "agents.changed", "input.changed"];
/** The least time between two starts of the keeper. It doubles while that cannot run. */
const keeperRestMs = 1000;
const longestRestMs = 60_000;

/** Decides which desktop agents' windows are docked, hidden, raised or left alone. */
export class Docking implements Docks {
  readonly #around: Surroundings;
  readonly #hosts: Hosts;
  /** By their rule. Agents that have the same, as one has in every workspace, share a window. */
  readonly #guests = new Map<string, Guest>();
  readonly #undocked: Set<string>;
  /** Where the user last arrived. Only an arrival starts an application or moves the focus. */
  #visited: string;
  #noted: Memo | undefined;
  #keeper: Keeper | undefined;
  /** The docked window that has the focus, or 0. */
  #focused = 0;
  #mayKeep = true;
  #restMs = keeperRestMs;
  #hasSwitched = false;
  #due: NodeJS.Immediate | undefined;
  #isClosed = false;

  constructor(private readonly needs: Needs) {
    const memo: Partial<Memo> = needs.notes.inherited.get(noteKey) ?? {};
    this.#around = needs.surroundings();
    this.#hosts = new Hosts(this.#around.frontEnds, memo.seen);
    this.#undocked = new Set(memo.undocked);
    this.#visited = memo.visited ?? "";
    this.#around.frontEnds.onChange = () => this.#soon();
    needs.listen((topic) => {
      this.#hasSwitched ||= switches.includes(topic);
      if (this.#hasSwitched || changes.includes(topic)) this.#soon();
    });
    this.#soon();
  }

  take(peer: Peer, report: Report): void {
    const { reports } = this.#hosts;
    const isNew = !reports.has(peer.id);
    reports.set(peer.id, report);
    if (isNew) peer.onGone(() => reports.delete(peer.id) && this.#soon());
    this.#soon();
  }

  async dock(agent: Agent, workspace: Workspace): Promise<string> {
    this.#undocked.delete(agent.id);
    this.#visited = this.#whereabouts();
    await this.#visit(agent, workspace);
    const { name } = agent.definition;
    const obstacle = this.#obstacle(agent);
    if (obstacle) return `Raised ${name}. It is not docked: ${obstacle}.`;
    const isShown = agent === this.#workspace?.subject;
    return isShown ? `Docked ${name}` : `${name} docks once the terminal or panel shows it`;
  }

  async undock(agent: Agent): Promise<string> {
    this.#undocked.add(agent.id);
    await this.#carryOut();
    return `Undocked ${agent.definition.name}`;
  }

  revisit(): void {
    this.#visited = "";
    this.#hasSwitched = true;
    this.#soon();
  }

  /** Pastes a prompt into the agent's window, and presses Enter. */
  async paste(agent: Agent, text: string): Promise<void> {
    const guest = this.#guestOf(agent);
    this.#review();
    try {
      await guest.paste((rule) => this.#around.input.process.call("pasteInto", rule, text));
    } finally {
      this.#followFocus();
    }
  }

  /** Gives every window back. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#keeper?.close();
  }

  #soon(): void {
    this.#due ??= setImmediate(() => this.#review());
  }

  async #carryOut(): Promise<void> {
    this.#review();
    await this.#keeper?.order("sync");
  }

  #review(): void {
    clearImmediate(this.#due);
    this.#due = undefined;
    if (this.#isClosed) return;
    this.#tendKeeper();
    this.#hosts.learn((window) => this.#guestIn(window) !== undefined);
    this.#noteArrival();
    const host = this.#hosts.current;
    const shown = new Map(this.#shownBy(host).map((agent) => [this.#guestOf(agent), agent]));
    // These go first, since each gives the focus back to its host.
    for (const [key, guest] of this.#guests) {
      const { agent, rule } = guest.application;
      const isListed = this.#isListed(rule);
      if (!isListed) this.#guests.delete(key);
      const stays = isListed && this.#hosts.reports.size > 0 && this.#docks(agent);
      if (!stays) guest.release();
      else if (!shown.has(guest)) guest.hide();
    }
    for (const [guest, agent] of shown) {
      const place = host && placeOf(host, agent.id);
      if (place) guest.show(host, place, agent === this.#workspace?.subject);
    }
    this.#bequeath();
  }

  /** Where the user is. Undefined in another machine's. */
  get #workspace(): Workspace | undefined {
    const { workspaces, places } = this.#around;
    return places.current.perform ? undefined : workspaces.current;
  }

  /** The service knows of a switch before the front end does. */
  #shownBy(host: Host | undefined): Agent[] {
    const workspace = this.#workspace;
    if (!host || !workspace || host.report.workspace !== workspace.folder) return [];
    const inView = host.frontEnd.pinned ? [] : workspace.panes.agents;
    return [workspace.subject, ...inView].filter(
      (agent) => this.#docks(agent) && placeOf(host, agent.id),
    );
  }

  #docks(agent: Agent): boolean {
    const { window, docks } = agent.definition;
    if (!window || !docks || !this.#keeper || this.#undocked.has(agent.id)) return false;
    return !agent.isClosed && agent.state !== "stopped" && this.#isListed(window);
  }

  /** An agent that has left agents.json stays in the row while it has a card to answer. */
  #isListed(rule: WindowRule): boolean {
    return this.needs.definitions().some(({ window }) => window && keyOf(window) === keyOf(rule));
  }

  #obstacle(agent: Agent): string | null {
    if (!agent.definition.docks) return 'its entry has "dock": false';
    if (this.#undocked.has(agent.id)) return "it was undocked";
    if (!this.#keeper) return "that takes X11; see `flickmux doctor`";
    return this.#hosts.current ? null : "no terminal or panel in a window of its own was used last";
  }

  #whereabouts(): string {
    const agent = this.#workspace?.subject;
    const isStopped = agent?.state === "stopped";
    return JSON.stringify([
      this.#hosts.current?.frontEnd.name,
      agent?.folder,
      agent?.id,
      isStopped,
    ]);
  }

  #noteArrival(): void {
    const hasSwitched = this.#hasSwitched;
    this.#hasSwitched = false;
    const here = this.#whereabouts();
    // After a restart, front ends take a moment to come back.
    if (here === this.#visited || !(hasSwitched || this.#hosts.current)) return;
    this.#visited = here;
    for (const guest of this.#guests.values()) guest.takesFocus = false;
    const workspace = this.#workspace;
    const agent = workspace?.subject;
    if (!workspace || !agent?.definition.window || agent.state === "stopped") return;
    // A click on a terminal must not raise another window over it.
    if (!hasSwitched && this.#obstacle(agent)) return;
    this.#visit(agent, workspace).catch((error: unknown) =>
      this.#around.input.showOutcome(toFailure(error).message, false),
    );
  }

  async #visit(agent: Agent, workspace: Workspace): Promise<void> {
    const guest = this.#guestOf(agent);
    const { application } = guest;
    const visited = this.#visited;
    guest.takesFocus = true;
    try {
      const window = await (guest.window ?? application.open(workspace));
      application.sayFound();
      // It may have taken a while to start, and has then opened over what the user is typing in.
      const hasLeft = this.#visited !== visited;
      const isRaised = this.#obstacle(agent) !== null;
      if (isRaised) guest.release();
      else guest.window = window;
      if (hasLeft && !isRaised) guest.putAway();
      await this.#carryOut();
      if (isRaised && !hasLeft) await this.#around.input.process.call("raise", window);
    } catch (error) {
      application.say(toFailure(error).message);
      this.#soon();
      throw error;
    }
  }

  #guestIn(window: number): Guest | undefined {
    return [...this.#guests.values()].find((one) => one.window === window);
  }

  #guestOf(agent: Agent): Guest {
    const rule = agent.definition.window ?? refuse(`${agent.id} has no window.`);
    const guest = this.#guests.get(keyOf(rule)) ?? this.#newGuest(rule, agent);
    guest.application.agent = agent;
    return guest;
  }

  #newGuest(rule: WindowRule, agent: Agent): Guest {
    const isTaken = (window: number): boolean =>
      this.#hosts.windows.includes(window) || (this.#guestIn(window) ?? guest) !== guest;
    const guest: Guest = new Guest(
      new Application(rule, agent, this.#around, isTaken),
      () => this.#keeper,
      () => this.#soon(),
    );
    this.#guests.set(keyOf(rule), guest);
    return guest;
  }

  /** It starts before any window is docked, since it gives back those that a crash has left. */
  #tendKeeper(): void {
    const { status, display } = this.#around.input;
    if (this.#keeper && this.#keeper.display !== display) void this.#keeper.close();
    const canDock = status.desktop === "x11" && !status.lacks.some((one) => one.feature === "dock");
    if (this.#keeper || !this.#mayKeep || !canDock) return;
    const keeper = new Keeper(display, (news, window) => this.#hear(news, window));
    this.#keeper = keeper;
    this.#mayKeep = false;
    setTimeout(() => {
      this.#restMs = this.#keeper ? keeperRestMs : Math.min(2 * this.#restMs, longestRestMs);
      this.#mayKeep = true;
      this.#soon();
    }, this.#restMs).unref();
    void keeper.ended.then(() => {
      this.#keeper = undefined;
      for (const guest of this.#guests.values()) guest.forget();
      this.#hear("focused", 0);
    });
  }

  #hear(news: News, window: number): void {
    if (news === "focused") {
      this.#focused = window;
      this.#followFocus();
    } else {
      this.#guestIn(window)?.hear(news);
      this.#soon();
    }
  }

  #followFocus(): void {
    if (this.#isClosed) return;
    const { workspaces, input } = this.#around;
    const guest = this.#guestIn(this.#focused);
    const host = this.#hosts.current;
    this.#soon();
    workspaces.setDockedFocus(guest && host?.frontEnd.id);
    void input.update({ focus: workspaces.focus });
    // A click in it is as one in any other pane, but a paste only borrows the focus.
    if (!guest || guest.isPasting) return;
    const [workspace, { agent }] = [this.#workspace, guest.application];
    if (agent !== workspace?.subject && this.#shownBy(host).includes(agent))
      workspace?.switchTo(agent);
  }

  #bequeath(): void {
    const memo = { undocked: [...this.#undocked], visited: this.#visited, seen: this.#hosts.seen };
    if (isDeepStrictEqual(memo, this.#noted)) return;
    this.#noted = memo;
    this.needs.notes.note(noteKey, () => memo);
  }
}

const keyOf = (rule: WindowRule): string => JSON.stringify([rule.class, rule.title]);
