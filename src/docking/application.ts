import { setTimeout as delay } from "node:timers/promises";
import type { Surroundings } from "../actions/action.js";
import { launch } from "../actions/launch.js";
import type { Agent } from "../agents/agent.js";
import type { WindowRule } from "../config/window-rule.js";
import { refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { describeRunFailure } from "../protocol/run-words.js";
import { printable } from "../screen/sequences.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Hosts } from "./hosts.js";

/** No desktop but X11 tells of a new window, and its title may come later still. */
const lookAgainMs = 100;

/** A desktop agent's application: finding its window, starting it, and saying what is amiss. */
export class Application {
  #opening: Promise<number> | undefined;
  #said: string | null = null;

  constructor(
    readonly rule: WindowRule,
    /** Of those that stand for it in each workspace, the one that was shown last. */
    public agent: Agent,
    private readonly surroundings: Surroundings,
    private readonly hosts: Hosts,
  ) {}

  get isOpening(): boolean {
    return this.#opening !== undefined;
  }

  /** Null if there is none. A panel's browser may well match, and is never the one. */
  async find(): Promise<number | null> {
    const matching = await this.surroundings.input.process.call("windowsMatching", this.rule);
    const [only, ...others] = matching.filter(({ id }) => !this.hosts.windows.includes(id));
    if (others.length === 0) return only?.id ?? null;
    const advice = `Close all but one, or narrow its "window" in agents.json.`;
    return refuse(`${others.length + 1} windows have ${describe(this.rule)}. ${advice}`);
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
    if (text === this.#said) return;
    this.#said = text;
    this.agent.print(`\r\n${printable(text).replaceAll("\n", "\r\n")}\r\n`);
  }

  sayFound(): void {
    if (this.#said) this.say("Its window has been found.");
    this.#said = null;
  }

  /** Unless the screen says why already. */
  sayMissing(): void {
    if (!this.#said) this.say(`No window has ${describe(this.rule)}. ${this.advice}`);
  }

  get advice(): string {
    const { id, launches } = this.agent.definition;
    return launches
      ? `To start it: flickmux agents dock ${id}`
      : 'Open it, or give it a "command" in agents.json.';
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
