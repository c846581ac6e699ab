import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type {
  Client,
  ServiceEvent,
  State,
  TerminalChunk,
  TerminalNews,
  TerminalView,
} from "../../client/index.js";
import { optimiseEarly } from "../../platform/eager-compiler.js";
import { splitWorkspace } from "../../protocol/addresses.js";
import { keyHint, usualTerminal } from "../../protocol/prefix-keys.js";
import { parseShortcuts } from "../../protocol/shortcuts.js";
import { encodeKey, plainKeyboard } from "../../screen/keys.js";
import { Announcer } from "./announcer.js";
import { Areas } from "./areas.js";
import { Commands } from "./commands.js";
import { Desk, type Tty } from "./desk.js";
import { Display } from "./display.js";
import { Focus } from "./focus.js";
import { InputOrder } from "./input-order.js";
import { withdrawStaleQuestion } from "./instances.js";
import { type Input, isByHand, KeyReader } from "./key-reader.js";
import { Keyboard } from "./keyboard.js";
import { Menu } from "./menu.js";
import { OuterModes } from "./outer-modes.js";
import { Pointer } from "./pointer.js";
import { Probe } from "./probe.js";
import { lostInMove, Travel } from "./travel.js";

/** How long the first half of a sequence waits for the second. */
const sequenceMs = 50;
/** Nobody can read a flood, so the service is held to sending a fresh screen this often. */
const floodFrameMs = 40;
const floodChars = 16 * 1024;

/** Connects a terminal to a workspace: its agents' screens one way, and the user's input the other. */
export class Attachment {
  readonly #desk: Desk;
  readonly #reader = new KeyReader();
  readonly #modes = new OuterModes();
  readonly #probe: Probe;
  readonly #announcer: Announcer;
  readonly #areas: Areas;
  readonly #display: Display;
  readonly #focus: Focus;
  readonly #commands: Commands;
  readonly #keyboard: Keyboard;
  readonly #pointer: Pointer;
  readonly #order: InputOrder;
  readonly #travel: Travel;
  /** The next service is told of this, since the terminal that was used last counts. */
  #usedAt = Date.now();
  #view: TerminalView | null = null;
  #sequenceTimer: NodeJS.Timeout | undefined;
  #hasLeft = false;

  constructor(client: Client, tty: Tty, pinned: string | undefined) {
    const desk = new Desk(client, tty, pinned);
    this.#desk = desk;
    this.#probe = new Probe(tty.write);
    this.#announcer = new Announcer(desk);
    this.#areas = new Areas(desk);
    this.#display = new Display(desk, this.#modes, this.#probe, this.#announcer);
    this.#display.onPainted = () => this.#areas.report();
    this.#order = new InputOrder(
      (input) => this.#handle(input),
      tty.detach,
      () => desk.notices.alarm(lostInMove),
    );
    this.#travel = new Travel(desk, this.#order, () => this.#move());
    this.#focus = new Focus(desk, this.#travel.name);
    this.#commands = new Commands(desk, this.#travel);
    this.#keyboard = new Keyboard(desk, this.#modes, this.#commands);
    this.#pointer = new Pointer(desk, this.#display, this.#commands);
    desk.onChange = () => this.#hasLeft || this.#display.soon();
    this.#probe.onChange = () => desk.attempt(this.#view?.describe(this.#probe.traits));
  }

  /** The service went away, and some of what was typed since has not reached it. */
  get hasKeptKeys(): boolean {
    return this.#desk.typing.isUnconfirmed || !this.#order.isEmpty;
  }

  /** Takes the terminal over. Resolves when it has said what it is like, or has had time to. */
  async enter(): Promise<void> {
    this.#hasLeft = false;
    this.#desk.tty.write(this.#modes.enter());
    if (this.#view) this.resize();
    await this.#probe.ask();
  }

  /** Gives the terminal back. */
  leave(): void {
    if (this.#hasLeft) return;
    this.#hasLeft = true;
    this.#display.stop();
    this.#desk.tty.write(this.#modes.leave());
  }

  /** Resolves when all that the terminal sent in our modes has been read. */
  drain(): Promise<void> {
    return this.#probe.drain();
  }

  /** Called again with each service that takes over. The screen stays as it is until then. */
  async open(client: Client): Promise<void> {
    const desk = this.#desk;
    desk.client = client;
    const opening = desk.state === null;
    await client.follow((state, event) => this.#update(state, event));
    if (this.#hasLostItsAgent()) return;
    this.#focus.introduce(opening);
    await this.#travel.step(() => this.#watch(opening ? undefined : this.#usedAt));
    this.#order.setAway(false);
  }

  /** Leaves all that belongs to the workspace on show, and shows the client's. */
  async #move(): Promise<void> {
    const desk = this.#desk;
    const view = this.#view;
    desk.modal = null;
    this.#keyboard.forgetPaste();
    this.#pointer.letGo();
    this.#focus.tellAgents(true);
    this.#view = null;
    await desk.typing.settled();
    await Promise.all([view?.close(), desk.client.catchUp()]);
    desk.stage.clear();
    this.#focus.onMoved();
    await this.#watch();
  }

  async #watch(usedAt?: number): Promise<void> {
    const desk = this.#desk;
    const { size } = desk.stage;
    const options = { ...size, agent: desk.pinned, panes: true, alerts: true, bypass: true };
    const { traits } = this.#probe;
    const machine = splitWorkspace(desk.workspace)?.machine;
    this.#view = await desk.client.openTerminal(
      { ...options, traits, usedAt },
      (chunk) => this.#show(chunk),
      (news) => this.#hear(news),
    );
    desk.typing.connect(this.#view, machine);
    if (traits !== this.#probe.traits) this.#probe.onChange();
    this.#focus.tellAgents();
    if (isDeepStrictEqual(size, desk.stage.size)) desk.onChange();
    else this.resize();
  }

  disconnect(): void {
    this.#view = null;
    this.#desk.typing.disconnect(this.#desk.state ?? { agents: [] });
    this.#order.setAway(true);
    this.#desk.onChange();
  }

  receive(bytes: Buffer): void {
    if (this.#typesAtOnce(bytes)) return;
    clearTimeout(this.#sequenceTimer);
    // One byte a character, so that input in any encoding passes unchanged.
    this.#take(this.#reader.read(bytes.toString("latin1")));
    if (this.#reader.isWaiting)
      this.#sequenceTimer = setTimeout(() => this.#take(this.#reader.flush()), sequenceMs).unref();
  }

  resize(): void {
    const { stage, tty } = this.#desk;
    this.#usedAt = Date.now();
    stage.resize(tty.size());
    this.#desk.attempt(this.#view?.resize(stage.size));
    if (!this.#hasLeft) this.#display.repaint();
  }

  /** Most keys are one character with nothing in its way, and every step counts in their echo. */
  #typesAtOnce(bytes: Buffer): boolean {
    const desk = this.#desk;
    const isClear = this.#reader.isIdle && this.#order.isIdle && this.#focus.hasIt && !desk.modal;
    if (!isClear || bytes.length > 4 || this.#hasLeft || desk.typing.isCatchingUp) return false;
    const [text, pane] = [bytes.toString(), desk.stage.focused];
    if (!pane || !/^[ -~\xa0-\ufffc]$/.test(text)) return false;
    desk.typeText(pane.agentId, text);
    optimiseEarly(true);
    this.#usedAt = Date.now();
    this.#focus.onUse(true);
    desk.notices.keyTyped();
    return true;
  }

  #take(inputs: Input[]): void {
    if (this.#order.isEmpty) this.#desk.typing.catchUp();
    for (const input of inputs) {
      if (input.type === "answer") {
        this.#probe.take(input.text);
        if (!this.#hasLeft) this.#areas.take(input.text);
      } else if (!this.#hasLeft) this.#order.push(input);
    }
  }

  #update(state: State, event: ServiceEvent | null): void {
    const desk = this.#desk;
    const before = desk.state?.workspace === state.workspace ? desk.state : null;
    const menuWasOpen = before?.panel.menu ?? false;
    if (!before) this.#announcer.forget();
    desk.state = state;
    if (event?.topic === "frontEnd.moved" && event.payload.name === this.#travel.name)
      desk.attempt(this.#travel.to(event.payload.to));
    if (this.#hasLostItsAgent()) {
      const { name = desk.pinned } = before?.agents.find(({ id }) => id === desk.pinned) ?? {};
      desk.tty.detach(`${name} has been closed.`);
    }
    withdrawStaleQuestion(desk);
    const [prefix] = parseShortcuts((state.terminal ?? usualTerminal).prefix);
    this.#reader.prefix = (prefix && encodeKey(prefix, plainKeyboard)) ?? this.#reader.prefix;
    const isForOthers = desk.pinned && !this.#focus.hasIt;
    if (state.panel.menu && !menuWasOpen && !isForOthers) this.#commands.openMenu(state, true);
    if (!state.panel.menu && menuWasOpen && desk.modal instanceof Menu) desk.modal = null;
    if (event?.workspace === state.workspace) this.#announcer.hear(event, state);
    desk.onChange();
  }

  #hasLostItsAgent(): boolean {
    const { pinned } = this.#desk;
    return pinned !== undefined && !this.#desk.statusOf(pinned);
  }

  /** The service is given credit once what this returns has settled. */
  #show(chunk: TerminalChunk): unknown {
    if (!this.#hasLeft && this.#display.echo(chunk)) return undefined;
    const isFlood = chunk.kind === "output" && chunk.data.length > floodChars;
    if (isFlood) optimiseEarly(false);
    const before = this.#desk.stage.focused?.agentId;
    this.#desk.stage.write(chunk);
    if (chunk.kind === "screen") this.#onArranged(before);
    else this.#desk.onChange();
    return isFlood ? delay(floodFrameMs) : undefined;
  }

  #hear(news: TerminalNews): void {
    const { stage, tty } = this.#desk;
    if (news.kind === "alert" && !this.#hasLeft) tty.write(news.data);
    if (news.kind !== "layout") return;
    const before = stage.focused?.agentId;
    stage.arrange(news);
    this.#onArranged(before);
  }

  /** `before` had the focus. */
  #onArranged(before: string | undefined): void {
    const desk = this.#desk;
    const covered = desk.modal?.cover?.agentId;
    const hasMoved = desk.stage.focused?.agentId !== before;
    if (covered && (hasMoved || !desk.stage.paneOf(covered)))
      desk.modal = desk.modal?.displaced?.() ?? null;
    // A switch does not wait for the next frame.
    if (hasMoved && !this.#hasLeft) this.#display.paint();
    else desk.onChange();
    if (this.#view) this.#focus.tellAgents();
  }

  /** A request must not overtake keys that are on the bypass. */
  #afterKeys(request: () => unknown): Promise<unknown> | undefined {
    const done = this.#view?.bypassing?.then(request) ?? request();
    return done instanceof Promise ? done : undefined;
  }

  #handle(input: Input): Promise<unknown> | undefined {
    const desk = this.#desk;
    const pane = desk.stage.focused;
    if (input.type === "focus") return this.#afterKeys(() => this.#focus.set(input.focused));
    if (!pane || input.type === "answer") return undefined;
    if (isByHand(input)) {
      this.#usedAt = Date.now();
      this.#focus.onUse((input.type === "keys" || input.type === "paste") && !desk.modal);
    }

    let work: Promise<unknown> | undefined;
    if (input.type === "prefix") {
      desk.notices.answer(keyHint);
    } else if (input.type === "command") {
      desk.notices.answer(null);
      work = this.#afterKeys(() => this.#commands.run(input.key, pane));
    } else if (input.type === "mouse") {
      work = this.#pointer.handle(input.mouse);
    } else {
      desk.notices.keyTyped();
      if (input.type === "paste") this.#keyboard.paste(input, pane);
      else work = this.#keyboard.press(input.keys, pane);
    }
    work ??= desk.takeWork();
    return work && desk.obey(work);
  }
}
