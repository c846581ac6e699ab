import { setTimeout as delay } from "node:timers/promises";
import type { Surroundings } from "../actions/action.js";
import { launch } from "../actions/launch.js";
import type { Agent } from "../agents/agent.js";
import type { WindowRule } from "../config/window-rule.js";
import { refuse } from "../protocol/errors.js";
import type { Window } from "../protocol/gestures.js";
import { limits } from "../protocol/limits.js";
import { describeRunFailure } from "../protocol/run-words.js";
import { printable } from "../screen/sequences.js";
import type { Workspace } from "../workspaces/workspace.js";

/** No desktop but X11 tells of a new window, and its title may come later still. */
const lookAgainMs = 100;

/** A desktop agent's application: finding its window, starting it, and saying what is amiss. */
export class Application {
  #opening: Promise<number> | undefined;
  /** Of the window that was found last. Unlike its title, this stays. */
  #class = "";
  readonly #said = new WeakMap<Agent, string>();

  constructor(
    readonly rule: WindowRule,
    /** Of those that stand for it in each workspace, the one that was shown last. */
    public agent: Agent,
    private readonly surroundings: Surroundings,
    /** A front end's window, or another application's, may well match, and is never the one. */
    private readonly isTaken: (window: number) => boolean,
  ) {}

  get isOpening(): boolean {
    return this.#opening !== undefined;
  }

  /** Null if there is none. */
  async find(): Promise<number | null> {
    const window = this.#choose(await this.#matching(this.rule));
    if (window) this.#class = window.class;
    return window?.id ?? null;
  }

  /** A window that `find` has found, as it is now. Undefined if it is withdrawn. */
  async lookUp(window: number): Promise<Window | undefined> {
    return (await this.#matching({ class: this.#class })).find(({ id }) => id === window);
  }

  /** The rule by which a paste reaches its window and no other. `held` is that, if it is known. */
  async ruleForPaste(held: number | null): Promise<WindowRule> {
    // The paste has its own words for a desktop that it cannot reach, and for too many windows.
    const matching = await this.#matching(this.rule).catch(() => []);
    if (!held && !matching.some(({ id }) => this.isTaken(id))) return this.rule;
    const own = held ? await this.lookUp(held) : this.#choose(matching);
    if (!own)
      refuse(`${this.agent.definition.name} has no window, so nothing was typed. ${this.advice}`);
    const isAlone = matching.length === 1 && matching[0]?.id === own.id;
    return isAlone ? this.rule : { class: own.class, title: own.title };
  }

  /** Its window, for which it is started if need be. */
  open(workspace: Workspace): Promise<number> {
    this.#opening ??= this.find()
      .then((window) => window ?? this.#start(workspace))
      .finally(() => {
        this.#opening = undefined;
      });
    return this.#opening;
  }

  /** On the agent's screen, which is in view whenever its window is not. */
  say(text: string): void {
    if (text === this.#said.get(this.agent)) return;
    this.#said.set(this.agent, text);
    this.agent.print(`\r\n${printable(text).replaceAll("\n", "\r\n")}\r\n`);
  }

  sayFound(): void {
    if (this.#said.has(this.agent)) this.say("Its window has been found.");
    this.#said.delete(this.agent);
  }

  /** Unless the screen says why already. */
  sayMissing(): void {
    if (!this.#said.has(this.agent))
      this.say(`No window has ${describe(this.rule)}. ${this.advice}`);
  }

  get advice(): string {
    const { id, launches } = this.agent.definition;
    return launches
      ? `To start it: flickmux agents dock ${id}`
      : 'Open it, or give it a "command" in agents.json.';
  }

  #matching(rule: WindowRule): Promise<Window[]> {
    return this.surroundings.input.process.call("windowsMatching", rule);
  }

  #choose(matching: Window[]): Window | undefined {
    const own = matching.filter(({ id }) => !this.isTaken(id));
    if (own.length < 2) return own[0];
    const advice = `Close all but one, or narrow its "window" in agents.json.`;
    return refuse(`${own.length} windows have ${describe(this.rule)}. ${advice}`);
  }

  async #start(workspace: Workspace): Promise<number> {
    const { agent: subject, surroundings } = this;
    const { launches, command, args, env } = subject.definition;
    const wanted = describe(this.rule);
    if (!launches) refuse(`No window has ${wanted}. ${this.advice}`);
    this.say(`Starting ${command}…`);
    const { places } = surroundings;
    const aim = places.aimAt(places.find(workspace.folder), subject.id);
    const { failed } = await launch.run(
      { ...surroundings, ...aim, window: null, env: { ...workspace.env, ...env } },
      { action: "launch", command: [command, ...args] },
    );
    const deadline = performance.now() + limits.windowWaitMs;
    while (performance.now() < deadline && !surroundings.shutdown.aborted) {
      // One that ends well may have handed over to a copy that was running.
      const failure = await Promise.race([failed, delay(lookAgainMs, null, { ref: false })]);
      const window = await this.find();
      if (window) return window;
      if (failure) refuse(describeRunFailure(failure));
    }
    return refuse(
      `${command} was started, but after ${limits.windowWaitMs / 1000} s no window has ${wanted}. Check its "window" in agents.json.`,
    );
  }
}

function describe(rule: WindowRule): string {
  const parts = [
    rule.class && `the class "${rule.class}"`,
    rule.title && `"${rule.title}" in the title`,
  ];
  return parts.filter(Boolean).join(" and ");
}
