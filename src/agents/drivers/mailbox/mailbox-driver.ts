import { toFailure } from "../../../protocol/errors.js";
import { printable } from "../../../screen/sequences.js";
import type { Agent } from "../../agent.js";
import type { Launch, LaunchListener, Printed } from "../driver.js";

/** How prompts reach agents that have no terminal. Their answers come back as signals. */
export interface Post {
  isBusy(agentId: string): boolean;
  deliver(agent: Agent, prompt: string): Promise<void>;
  withdraw(agent: Agent): void;
}

/** A `mailbox` or `desktop` agent. It has no process, and its screen lists the cards sent to it. */
export class MailboxLaunch implements Launch {
  readonly pid = null;
  readonly hooks = true;
  readonly halfTyped = false;
  readonly hasBackgroundWork = false;

  constructor(
    private readonly agent: Agent,
    private readonly post: Post,
    private readonly listener: LaunchListener,
  ) {
    agent.screen.write(
      "\x1b[?25lThis agent has no terminal. Its cards go through the mailbox.\r\n",
    );
    queueMicrotask(() => listener.signal({ type: "ready" }));
  }

  obstacle(): string | null {
    return this.post.isBusy(this.agent.id) ? "it has a card from another workspace" : null;
  }

  submit(prompt: string): void {
    const turn = this.agent.turns.currentTurn;
    const shown = `\r\n> ${printable(prompt).replaceAll("\n", "\r\n> ")}\r\n`;
    this.agent.screen.write(shown);
    this.listener.output(shown);
    queueMicrotask(() => this.listener.signal({ type: "prompt", text: prompt }));
    this.post.deliver(this.agent, prompt).catch((error: unknown) => {
      if (this.agent.turns.currentTurn !== turn) return;
      this.post.withdraw(this.agent);
      this.listener.signal({ type: "failed", message: toFailure(error).message });
    });
  }

  interrupt(): void {
    this.post.withdraw(this.agent);
    this.listener.signal({ type: "interrupted" });
  }

  async stop(): Promise<void> {
    this.post.withdraw(this.agent);
    // An exit is never reported in the middle of the call that asked for it.
    await Promise.resolve();
    this.listener.exit("stopped", null);
  }

  takePrinted(): Printed {
    return { prompt: "", reply: "" };
  }

  forgetPrinted(): undefined {}
  type(): void {}
  resize(): void {}
  setSuspended(): void {}
}
