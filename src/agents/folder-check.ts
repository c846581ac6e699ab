import type { AgentInstance } from "../store/instances.js";
import type { Obstacle, Terminal } from "./drivers/driver.js";
import { identityOf } from "./folder-identity.js";
import type { TurnRunner } from "./turns/turn-runner.js";

interface Checked {
  readonly terminal: Terminal | undefined;
  readonly turns: TurnRunner;
  restart(): Promise<void>;
}

/** Keeps prompts from an agent whose folder has been moved away, and another put in its place. */
export class FolderCheck {
  #work: boolean | Promise<void> | null = null;

  constructor(
    private readonly instance: AgentInstance,
    private readonly agent: Checked,
  ) {}

  /** `started` is the identity of the folder that it started in. Throws if it can never go on. */
  obstacle(started: string | null): Obstacle {
    const { cwd, id } = this.instance;
    const { terminal, turns } = this.agent;
    const identity = identityOf(cwd);
    if (!terminal || identity === started) return null;
    if (!identity) throw new Error(`its workspace, ${cwd}, no longer exists`);
    const replaced = `${cwd} is not the folder that it started in`;
    const hasWork = turns.machine?.background || this.#hasWork(terminal);
    if (hasWork instanceof Promise) return hasWork;
    if (hasWork) {
      throw new Error(
        `${replaced}, and it has work running there. To end that: flickmux agents restart ${id}`,
      );
    }
    void this.agent.restart();
    return `it is restarting, since ${replaced}`;
  }

  /** A promise until it is known. The answer holds for those who waited, and is then forgotten. */
  #hasWork(terminal: Terminal): boolean | Promise<void> {
    this.#work ??= terminal.hasBackgroundWork().then((found) => {
      this.#work = found;
      setImmediate(() => {
        this.#work = null;
      });
    });
    return this.#work;
  }
}
