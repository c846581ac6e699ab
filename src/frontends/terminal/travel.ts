import { randomUUID } from "node:crypto";
import { hasCode } from "../../protocol/errors.js";
import type { Desk } from "./desk.js";
import type { InputOrder } from "./input-order.js";

export const lostInMove = "keys lost: the project changed while they were typed.";

/**
 * Takes a terminal from one workspace to another, a step at a time. Ids repeat between workspaces,
 * so no key may be dealt with on the way. Those after the user's own command wait behind it. Any
 * others were typed at a screen that is going, and are dropped.
 */
export class Travel {
  /** By which the service sends it. */
  readonly name: string = randomUUID();
  #steps: Promise<unknown> = Promise.resolve();
  #stepsLeft = 0;
  #isAsked = false;

  constructor(
    private readonly desk: Desk,
    private readonly order: InputOrder,
    /** Leaves what is on show for the client's workspace. */
    private readonly move: () => Promise<void>,
  ) {}

  /** From now on no request names the last workspace, and a new service is asked for this one. */
  to(folder: string): Promise<void> {
    const { desk } = this;
    const from = desk.workspace;
    if (folder === from) return Promise.resolve();
    desk.client.options.workspace = folder;
    // Nobody could see where a command that was typed during an outage would lead.
    if (!this.#isAsked || desk.typing.isCatchingUp) this.order.setBlind(true);
    return this.step(async () => {
      if (folder === desk.workspace)
        await this.move().catch((error: Error) => this.#turnBack(error, folder, from));
    });
  }

  /** Another machine may refuse a workspace that it has listed. */
  async #turnBack(error: Error, folder: string, from: string): Promise<void> {
    if (hasCode(error, "not_running")) throw error;
    const { desk } = this;
    desk.typing.goAstray(error.message);
    desk.notices.alarm(error.message);
    if (folder !== desk.workspace) return;
    desk.client.options.workspace = from;
    await this.move();
  }

  /** For a command that may end in a move. It resolves at the other end. */
  async ask<T>(command: () => Promise<T>): Promise<T> {
    this.#isAsked = true;
    try {
      const result = await command();
      // The answer and the event come by different sockets.
      await this.desk.client.catchUp();
      await this.#steps;
      return result;
    } finally {
      this.#isAsked = false;
    }
  }

  /** `show` brings a workspace's screens into view. It runs when no other such step does. */
  step(show: () => Promise<void>): Promise<void> {
    this.#stepsLeft++;
    const done = this.#steps.then(show, show).finally(() => this.#stepsLeft--);
    const arrived = done.then(() => {
      if (this.#stepsLeft === 0) this.order.setBlind(false);
    });
    this.#steps = arrived;
    return arrived;
  }
}
