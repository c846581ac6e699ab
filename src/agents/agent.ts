import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { AgentDefinition } from "../config/agents.js";
import { now } from "../platform/clock.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { Alert } from "../protocol/frames.js";
import type { AgentState, AgentStatus } from "../protocol/state.js";
import type { Traits } from "../protocol/traits.js";
import { Screen, type Size } from "../screen/screen.js";
import type { AgentInstance } from "../store/instances.js";
import { Admission } from "./admission.js";
import { type AgentMemo, Checkpoint, type Inheritance } from "./checkpoint.js";
import { Conversation } from "./conversation.js";
import type { Driver, DriverListener, Obstacle, Origin } from "./drivers/driver.js";
import { FolderCheck } from "./folder-check.js";
import { identityOf } from "./folder-identity.js";
import type { Habitat } from "./habitat.js";
import { lastOutputOf } from "./last-output.js";
import { type News, newsOf, noNews } from "./news.js";
import { stateOf, statusOf } from "./status.js";
import type { Ask, AskOptions } from "./turns/ask.js";
import { TurnMachine } from "./turns/turn-machine.js";
import { TurnRunner } from "./turns/turn-runner.js";

interface AgentEvents {
  /** The status may have changed. */
  changed: [];
  output: [data: string];
  alert: [alert: Alert];
  /** The screen changed in a way that output does not describe: it was replaced or resized. */
  repaint: [];
  /** It has stopped because the host died, and will resume its conversation when started. */
  lost: [];
  /** Its driver has gone. */
  ended: [];
}

/** From a start to its exit. */
interface Life {
  driver: Driver;
  definition: AgentDefinition;
  /** Of the folder that it is in. */
  identity: string | null;
  /** Its pid is not known yet. */
  spawning: boolean;
  /** What follows the stop that has been asked for, if one has. */
  stopping: AgentMemo["stopping"];
}

/** Requests wait for a pid only so long, or a frozen host would freeze them too. */
const spawnMs = 3000;

/** One agent in one workspace, across its lives: starting, stopping, sleeping and waking. */
export class Agent extends EventEmitter<AgentEvents> {
  readonly conversation: Conversation;
  readonly turns: TurnRunner;
  readonly admission: Admission;
  /** In its environment, so that programs it runs can say on whose behalf they ask. */
  token: string = randomUUID();
  news: News = noNews();
  /** It has left its workspace, and never starts again. */
  isClosed = false;
  readonly #checkpoint: Checkpoint;
  readonly #folderCheck: FolderCheck;
  #life: Life | null = null;
  /** Drivers that have exited, and that the last checkpoint still names. */
  readonly #spent: Driver[] = [];
  #screen: Screen | null = null;
  #size: Size = { cols: 80, rows: 24 };
  #exit: AgentStatus["exit"] = null;
  #asleep = false;
  #traits: Traits | undefined;
  #betweenLives: (() => void) | null = null;

  constructor(
    readonly instance: AgentInstance,
    public definition: AgentDefinition,
    private readonly habitat: Habitat,
  ) {
    super();
    this.setMaxListeners(0);
    const seat = { workspace: instance.workspace, agentId: instance.id };
    const { history, seats, backlog, publish } = habitat;
    this.conversation = new Conversation(seat, history, seats, backlog, publish);
    this.#checkpoint = new Checkpoint(habitat.host, instance, () => this.#memo());
    this.turns = new TurnRunner(instance, this.conversation, this.#checkpoint, () => this.#vet());
    this.#folderCheck = new FolderCheck(instance, this);
    this.admission = new Admission(this, habitat);
    this.turns.observers.push(...habitat.observers);
    this.turns.on("changed", () => this.emit("changed"));
    this.turns.on("progressed", () => this.#checkpoint.soon());
    this.on("changed", () => this.#checkpoint.soon());
  }

  get id(): string {
    return this.instance.id;
  }

  /** Its workspace. */
  get folder(): string {
    return this.instance.workspace;
  }

  get state(): AgentState {
    if (this.#asleep) return "asleep";
    return stateOf(this.turns) ?? (this.#exit ? "exited" : "stopped");
  }

  get status(): AgentStatus {
    return statusOf(this, this.#exit);
  }

  /** For the moment in which the host starts its program, its status lacks the pid. */
  get isSpawning(): boolean {
    return this.#life?.spawning ?? false;
  }

  /** What it was started with, which its entry may no longer say. */
  get running(): AgentDefinition | undefined {
    return this.#life?.definition;
  }

  get halfTyped(): boolean {
    return this.terminal?.halfTyped ?? false;
  }

  get isStopping(): boolean {
    return Boolean(this.#life?.stopping);
  }

  /** Nothing would be lost or held up if it stopped now. */
  get atRest(): boolean {
    const busy = this.state === "working" || this.state === "blocked";
    return !busy && this.turns.queued === 0 && !this.turns.machine?.background;
  }

  get screen(): Screen {
    this.#screen ??= Object.assign(new Screen(this.#size.cols, this.#size.rows), {
      onAlert: (alert: Alert) => this.emit("alert", alert),
    });
    return this.#screen;
  }

  /** While it runs, if it has one. */
  get terminal(): Driver["terminal"] {
    return this.#life?.driver.terminal;
  }

  get requests(): Driver["requests"] {
    return this.isStopping ? undefined : this.#life?.driver.requests;
  }

  /** Resolves when its status is whole. */
  async spawned(): Promise<void> {
    while (this.isSpawning) await once(this, "changed");
  }

  /** Resolves when all that happened in the service's absence has been stored. */
  async caughtUp(): Promise<void> {
    while (this.#life && this.#life.driver.behindAt !== null) await once(this, "changed");
    await this.turns.closed;
  }

  /** Takes up where the last service left it. Its prompts wait for `goOn`. */
  takeOver({ memo, prompts }: Inheritance): void {
    this.turns.restore(memo?.turns, prompts);
    if (!memo) return;
    this.#checkpoint.soon();
    this.token = memo.token;
    this.news = newsOf(memo);
    this.#size = memo.size;
    this.#asleep = memo.asleep;
    this.#exit = memo.exit;
    if (memo.exit) this.screen.write(memo.exit.lastOutput.replaceAll("\n", "\r\n"));
    if (!memo.driver || !memo.turns.machine) return;
    try {
      const origin = { memo: memo.driver.memo, turn: this.turns.currentTurn };
      const life = this.#drive(memo.definition, memo.identity, origin);
      this.turns.attach(life.driver, TurnMachine.from(memo.turns.machine));
      life.stopping = memo.stopping;
      if (life.stopping) life.driver.stop();
    } catch (error) {
      this.#onExit(toFailure(error).message, null, true);
    }
  }

  goOn(): void {
    if (this.turns.queued > 0 && !this.isStopping) this.start();
    this.turns.goOn();
  }

  /** Starts or wakes it. A failure to start shows as the state `exited`. */
  start(): void {
    if (this.isClosed) return;
    if (this.#life?.stopping) this.#life.stopping = "start";
    else if (!this.#life) this.#begin();
    else if (this.#asleep) this.terminal?.setSuspended(false);
    if (!this.isStopping) this.#asleep = false;
    this.emit("changed");
  }

  /** Queues a prompt, and starts the agent if need be. */
  ask(options: AskOptions): Ask {
    if (this.isClosed) throw new FlickmuxError("unknown_agent", `${this.id} has been closed.`);
    this.admission.require();
    const ask = this.turns.ask(options);
    this.start();
    this.turns.pump();
    return ask;
  }

  /** The user's own keys. */
  type(data: string | Uint8Array): void {
    if (this.#asleep) this.start();
    this.#running().terminal?.type(data);
  }

  /** Puts flickmux's own words on the screen of one that has no terminal. */
  print(text: string): void {
    this.screen.write(text);
    this.emit("output", text);
  }

  interrupt(): void {
    this.#running().interrupt();
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.#size.cols && rows === this.#size.rows) return;
    this.#size = { cols, rows };
    this.#screen?.resize(this.#size);
    this.terminal?.resize(this.#size);
    this.#checkpoint.soon();
    this.emit("repaint");
  }

  /** Says what the terminal is like that shows it. */
  describe(traits: Traits): void {
    if (traits === this.#traits) return;
    this.#traits = traits;
    this.terminal?.describe(traits);
  }

  /** It takes a moment to find out whether it has work running, and then `stillWanted` is asked. */
  async sleep(stillWanted: () => boolean): Promise<void> {
    const life = this.#life;
    const maySleep = (): boolean =>
      this.#life === life && this.state === "idle" && this.atRest && !this.conversation.scheduled;
    if (this.definition.sleep === "never" || !maySleep()) return;
    if ((await this.terminal?.hasBackgroundWork()) || !maySleep() || !stillWanted()) return;
    this.#asleep = true;
    // Exiting would lose what the user has half typed.
    if (this.definition.sleep === "exit" && !this.halfTyped) void this.stop();
    else this.terminal?.setSuspended(true);
    this.emit("changed");
  }

  stop(): Promise<void> {
    return this.#stop("stop");
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.emit("changed");
    if (this.#life || this.turns.isClosing) await this.stop();
    this.#checkpoint.end();
  }

  /** `between` runs while no process does. */
  async restart(between: () => void = () => {}): Promise<void> {
    this.#betweenLives = between;
    if (this.#life) await this.#stop("start");
    else this.start();
    await this.spawned();
  }

  async #stop(then: "stop" | "start"): Promise<void> {
    const life = this.#life;
    if (life) {
      if (!life.stopping) life.driver.stop();
      life.stopping = then;
      this.#checkpoint.soon();
      await once(this, "ended");
    }
    await this.turns.closed;
  }

  #running(): Driver {
    if (this.#life && !this.#life.stopping) return this.#life.driver;
    this.admission.require();
    throw new FlickmuxError(
      "agent_not_running",
      `${this.definition.name} is not running. Start it: flickmux switch ${this.id}`,
    );
  }

  /** Why it must not have a prompt now, though its input is ready. Throws if it never can. */
  #vet(): Obstacle {
    if (this.isStopping) return "it is restarting";
    this.admission.vet();
    return this.#folderCheck.obstacle(this.#life?.identity ?? null);
  }

  #begin(): void {
    const { instance, habitat } = this;
    const between = this.#betweenLives;
    this.#betweenLives = null;
    this.#screen?.dispose();
    this.#screen = null;
    this.#exit = null;
    try {
      between?.();
      const definition = this.admission.admit();
      const identity = identityOf(instance.cwd);
      if (!identity) throw new Error(`its workspace, ${instance.cwd}, no longer exists`);
      const env = {
        ...habitat.environmentOf(instance.workspace),
        FLICKMUX_WORKSPACE: instance.workspace,
        FLICKMUX_AGENT: this.id,
        FLICKMUX_CALLER: this.token,
      };
      const { id, nativeId: resumeId } = this.conversation.session;
      const forkId = !resumeId && instance.fork?.sessionId === id ? instance.fork.nativeId : null;
      const { driver } = this.#drive(definition, identity, { env, resumeId, forkId });
      this.turns.attach(driver, new TurnMachine(driver.hooks, definition.silenceMs, now()));
      const key = `instance ${this.id} ${this.folder}`;
      habitat.backlog.keep(key, () => habitat.instances.save(instance));
    } catch (error) {
      this.#onExit(toFailure(error).message, null, false);
    }
    this.emit("repaint");
  }

  #drive(definition: AgentDefinition, identity: string | null, origin: Origin): Life {
    const { turns, instance, conversation, screen } = this;
    const listener: DriverListener = {
      output: (data) => {
        this.emit("output", data);
        this.#checkpoint.later();
      },
      isBlocked: () => this.state === "blocked",
      repaint: () => this.emit("repaint"),
      signal: (signal) => this.isStopping || turns.signal(signal),
      hook: (call) => (this.isStopping ? undefined : turns.hook(call)),
      requestChanged: () => this.emit("changed"),
      acted: () => this.#checkpoint.soon(),
      caughtUp: () => turns.onCaughtUp(),
      exit: (reason, code, lost = false) => this.#onExit(reason, code, lost),
    };
    const { host, wrappers, drive, seats } = this.habitat;
    const traits = this.#traits ?? seats.lastTraits();
    const own = { definition, instance, conversation, screen, traits, listener };
    const driver = drive({ ...own, host, wrappers }, origin);
    const spawning = driver.terminal?.pid === null;
    const life: Life = { driver, definition, identity, spawning, stopping: null };
    const onSpawned = (): void => {
      clearTimeout(giveUp);
      life.spawning = false;
      this.emit("changed");
    };
    const giveUp = spawning ? setTimeout(onSpawned, spawnMs).unref() : undefined;
    void driver.terminal?.spawned.then(onSpawned);
    this.#life = life;
    return life;
  }

  #onExit(cause: string, code: number | null, lost: boolean): void {
    const life = this.#life;
    const asked = this.isStopping;
    const resuming =
      life && !lost && this.state === "starting" && this.conversation.session.nativeId;
    const reason = resuming
      ? `${cause} while resuming its conversation; to start afresh: flickmux agents restart ${this.id} --fresh`
      : cause;
    const again = asked ? life?.stopping === "start" : lost && this.turns.queued > 0;
    if (life) this.#spent.push(life.driver);
    this.#life = null;
    this.#exit = asked || lost ? null : { reason, code, lastOutput: lastOutputOf(this.screen) };
    this.#asleep &&= asked;
    const stopped = this.admission.refusal ?? "the agent was stopped";
    this.turns.detach(asked ? stopped : reason, again, asked ? null : code);
    this.emit("ended");
    if (again) this.start();
    else this.emit("changed");
    if (lost && !asked) this.emit("lost");
  }

  #memo(): AgentMemo | null | undefined {
    // The next service can end that turn only from the last note, and the journal since.
    if (this.turns.isClosing) return undefined;
    for (const driver of this.#spent.splice(0)) driver.checkpoint();
    const life = this.#life;
    if (!life && !this.#exit && !this.#asleep) return null;
    return {
      definition: life?.definition ?? this.definition,
      token: this.token,
      identity: life?.identity ?? null,
      size: this.#size,
      unseen: this.news.outcome !== null,
      news: this.news,
      asleep: this.#asleep,
      exit: this.#exit,
      stopping: life?.stopping ?? null,
      driver: life && { memo: life.driver.checkpoint() },
      turns: this.turns.memo,
    };
  }
}
