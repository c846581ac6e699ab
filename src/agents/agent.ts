import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { AgentDefinition } from "../config/agents.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import type { AgentState, AgentStatus } from "../protocol/state.js";
import { Screen } from "../screen/screen.js";
import type { Backlog } from "../store/backlog.js";
import type { History } from "../store/history.js";
import type { Seats } from "../store/seats.js";
import { CodingLaunch } from "./drivers/terminal/coding-driver.js";
import { Conversation } from "./conversation.js";
import { identityOf } from "./folder-identity.js";
import type { HookServer } from "../host/process/hook-socket.js";
import { adapters } from "./kinds/index.js";
import type { Launch, LaunchListener, Size } from "./drivers/driver.js";
import { MailboxLaunch, type Post } from "./drivers/mailbox/mailbox-driver.js";
import { PlainLaunch } from "./drivers/terminal/plain-driver.js";
import type { Ask, AskOptions } from "./turns/prompt-queue.js";
import { TurnRunner } from "./turns/turn-runner.js";

/** What every agent needs from the service. */
export interface Habitat {
  /** What the programs of this workspace start with. */
  environmentOf(folder: string): NodeJS.ProcessEnv;
  hooks: HookServer;
  history: History;
  seats: Seats;
  backlog: Backlog;
  publish: Publish;
  post(): Post;
}

interface AgentEvents {
  /** The status may have changed. */
  changed: [];
  output: [data: string];
  /** The screen changed in a way that output does not describe: it was replaced or resized. */
  repaint: [];
}

const lastOutputLines = 20;

/** One agent in one workspace, across its launches: starting, stopping, sleeping and waking. */
export class Agent extends EventEmitter<AgentEvents> {
  readonly conversation: Conversation;
  readonly turns: TurnRunner;
  /** In its environment, so that programs it runs can say on whose behalf they ask. */
  readonly token: string = randomUUID();
  /** It has a reply that the user has not looked at. */
  unseen = false;
  #launch: Launch | null = null;
  /** Of the folder that the launch is in. */
  #identity: string | null = null;
  #screen: Screen | null = null;
  #size: Size = { cols: 80, rows: 24 };
  #exit: AgentStatus["exit"] = null;
  #asleep = false;
  #stopping: Promise<void> | null = null;
  /** Start again as soon as the launch that is being stopped has ended. */
  #startNext = false;
  #betweenLaunches: (() => void) | null = null;

  constructor(
    public definition: AgentDefinition,
    readonly folder: string,
    private readonly habitat: Habitat,
  ) {
    super();
    const seat = { workspace: folder, agentId: this.id };
    const { history, seats, backlog, publish } = habitat;
    this.conversation = new Conversation(seat, history, seats, backlog, publish);
    this.turns = new TurnRunner(this.id, this.conversation, () => this.#vet());
    this.turns.on("changed", () => this.emit("changed"));
  }

  get id(): string {
    return this.definition.id;
  }

  get state(): AgentState {
    const { machine, currentTurn } = this.turns;
    if (this.#asleep) return "asleep";
    if (!machine) return this.#exit ? "exited" : "stopped";
    if (machine.dialog) return "blocked";
    if (machine.phase === "starting" || machine.phase === "unknown") return machine.phase;
    return currentTurn || (machine.phase !== "idle" && machine.phase !== "settling")
      ? "working"
      : "idle";
  }

  get status(): AgentStatus {
    const { id, name, kind, delegable } = this.definition;
    return {
      id,
      name,
      kind,
      delegable,
      state: this.state,
      pid: this.#launch?.pid ?? null,
      exit: this.#exit,
      dialog: this.turns.machine?.dialog ?? null,
      unseen: this.unseen,
      sessionId: this.conversation.session.id,
    };
  }

  get halfTyped(): boolean {
    return this.#launch?.halfTyped ?? false;
  }

  get isStopping(): boolean {
    return this.#stopping !== null;
  }

  /** Nothing would be lost or held up if it stopped now. */
  get atRest(): boolean {
    const busy = this.state === "working" || this.state === "blocked";
    return !busy && this.turns.queued === 0 && !this.turns.machine?.background;
  }

  get screen(): Screen {
    this.#screen ??= new Screen(this.#size.cols, this.#size.rows);
    return this.#screen;
  }

  /** Starts or wakes it. A failure to start shows as the state `exited`. */
  start(): void {
    if (this.#stopping) {
      this.#startNext = true;
      return;
    }
    if (!this.#launch) this.#begin();
    else if (this.#asleep) this.#launch.setSuspended(false);
    this.#asleep = false;
    this.emit("changed");
  }

  /** Queues a prompt, and starts the agent if need be. */
  ask(options: AskOptions): Ask {
    const ask = this.turns.ask(options);
    this.start();
    this.turns.pump();
    void ask.result.then(() => {
      // Nothing else would ever end the turn of a card that nobody answers.
      if (this.definition.byMail && this.turns.currentTurn === ask.turn) this.#launch?.interrupt();
    });
    return ask;
  }

  /** The user's own keys. */
  type(data: string | Uint8Array): void {
    if (this.#asleep) this.start();
    this.#running().type(data, this.state === "blocked");
  }

  interrupt(): void {
    this.#running().interrupt();
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.#size.cols && rows === this.#size.rows) return;
    this.#size = { cols, rows };
    this.#screen?.terminal.resize(cols, rows);
    this.#launch?.resize(this.#size);
    this.emit("repaint");
  }

  sleep(): void {
    if (this.state !== "idle" || !this.atRest || this.definition.sleep === "never") return;
    if (this.conversation.scheduled || this.#launch?.hasBackgroundWork) return;
    this.#asleep = true;
    // Exiting would lose what the user has half typed.
    if (this.definition.sleep === "exit" && !this.halfTyped) void this.stop();
    else this.#launch?.setSuspended(true);
    this.emit("changed");
  }

  stop(): Promise<void> {
    this.#startNext = false;
    this.#stopping ??= this.#launch?.stop() ?? null;
    return this.#stopping ?? Promise.resolve();
  }

  /** `between` runs while no process does. */
  async restart(between: () => void = () => {}): Promise<void> {
    const stopped = this.stop();
    this.#betweenLaunches = between;
    if (this.#stopping) this.#startNext = true;
    else this.start();
    await stopped;
  }

  #running(): Launch {
    if (this.#launch && !this.#stopping) return this.#launch;
    throw new FlickmuxError(
      "agent_not_running",
      `${this.definition.name} is not running. Start it: flickmux switch ${this.id}`,
    );
  }

  /** Why the launch must not have a prompt now, though its input is ready. Throws if it never can. */
  #vet(): string | null {
    if (this.#stopping) return "it is restarting";
    const identity = identityOf(this.folder);
    if (this.definition.byMail || identity === this.#identity) return null;
    if (!identity) throw new Error(`its workspace, ${this.folder}, no longer exists`);
    const replaced = `${this.folder} is not the folder that it started in`;
    if (this.turns.machine?.background || this.#launch?.hasBackgroundWork) {
      throw new Error(
        `${replaced}, and it has work running there. To end that: flickmux agents restart ${this.id}`,
      );
    }
    void this.restart();
    return `it is restarting, since ${replaced}`;
  }

  #begin(): void {
    const { definition, folder, turns } = this;
    const between = this.#betweenLaunches;
    this.#betweenLaunches = null;
    this.#screen?.dispose();
    this.#screen = null;
    this.#exit = null;
    try {
      between?.();
      this.#identity = identityOf(folder);
      if (!this.#identity) throw new Error(`its workspace, ${folder}, no longer exists`);
      const resumeId = this.conversation.session.nativeId;
      const listener: LaunchListener = {
        output: (data) => this.emit("output", data),
        signal: (signal) => this.#stopping || turns.signal(signal),
        hook: (call) => (this.#stopping ? undefined : turns.hook(call)),
        exit: (reason, code) => this.#onExit(reason, code),
      };
      const env = {
        ...this.habitat.environmentOf(folder),
        FLICKMUX_WORKSPACE: folder,
        FLICKMUX_AGENT: this.id,
        FLICKMUX_CALLER: this.token,
      };
      const options = { ...this.habitat, env, definition, folder, screen: this.screen, resumeId };
      const adapter = adapters[definition.kind];
      if (definition.byMail) this.#launch = new MailboxLaunch(this, this.habitat.post(), listener);
      else if (adapter) this.#launch = new CodingLaunch(options, listener, adapter);
      else this.#launch = new PlainLaunch(options, listener);
      turns.attach(this.#launch, definition.silenceMs);
    } catch (error) {
      this.#onExit(toFailure(error).message, null);
    }
    this.emit("repaint");
  }

  #onExit(cause: string, code: number | null): void {
    const asked = this.#stopping !== null;
    const resuming =
      this.#launch && this.state === "starting" && this.conversation.session.nativeId;
    const reason = resuming
      ? `${cause} while resuming its conversation; to start afresh: flickmux agents restart ${this.id} --fresh`
      : cause;
    const lastOutput = this.screen
      .text()
      .split("\n")
      .slice(-lastOutputLines)
      .join("\n")
      .slice(-4000);
    const again = this.#startNext;
    this.#launch = null;
    this.#stopping = null;
    this.#startNext = false;
    this.#exit = asked ? null : { reason, code, lastOutput };
    this.#asleep &&= asked;
    this.turns.detach(asked ? "the agent was stopped" : reason, again);
    if (again) this.start();
    else this.emit("changed");
  }
}
