import type { Agent } from "../agents/agent.js";
import { runsWhatItGets } from "../agents/drivers/shell/interpreters.js";
import type { Ask } from "../agents/turns/ask.js";
import type { Card } from "../protocol/tasks.js";
import type { AskResult } from "../protocol/turns.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import type {
  Address,
  Appetite,
  Courier,
  Delivery,
  Diff,
  Outcome,
  Postage,
  Resumed,
} from "./courier.js";
import { requireDelegable } from "./routing.js";
import type { Sender } from "./terms.js";

/** Carries cards to this service's own agents. A card's turn has the card's id. */
export class AgentCourier implements Courier {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly stopping: AbortSignal,
    readonly diffOf: (turnId: string) => Diff,
  ) {}

  carries(): boolean {
    return true;
  }

  find(named: Address, delegable: boolean): string {
    const agent = this.#agentAt(named);
    if (delegable) requireDelegable(agent.definition);
    return agent.id;
  }

  admit(address: Address): Agent {
    const agent = this.#agentAt(address);
    agent.admission.require();
    return agent;
  }

  appetiteOf({ workspace, to: agentId }: Address): Appetite {
    const { definition } = this.workspaces.agentAt({ workspace, agentId }) ?? {};
    if (!definition || runsWhatItGets(definition)) return "reply";
    // Any other program may be a filter, which wants the reply alone while no files are at stake.
    return definition.kind === "terminal" ? "diff" : "briefing";
  }

  send(card: Card, { timeoutMs, sender }: Postage): Delivery {
    const agent = this.#agentAt(card);
    const terms = { timeoutMs, sender, waitOnDialog: true };
    const ask = agent.ask({ prompt: card.prompt, turnId: card.id, origin: "delegated", ...terms });
    return this.#deliveryOf(agent, ask);
  }

  resume(cards: Card[]): Map<string, Resumed> {
    const ids = new Set(cards.map(({ id }) => id));
    const resumed = new Map<string, Resumed>();
    for (const agent of this.workspaces.agents) {
      for (const ask of agent.turns.asks) {
        const { id, origin } = ask.turn;
        const { timeoutMs, sender } = ask.terms as { timeoutMs?: number; sender: Sender };
        if (ids.has(id))
          resumed.set(id, { delivery: this.#deliveryOf(agent, ask), timeoutMs, sender });
        // Its card was cancelled at the last moment.
        else if (origin === "delegated") agent.turns.withdraw(id);
      }
    }
    return resumed;
  }

  outcomeOf({ status, reply, evidence, message }: AskResult): Outcome {
    if (status === "done" || status === "interrupted" || status === "cancelled")
      return { status, message, reply, evidence };
    const failed = this.stopping.aborted ? "interrupted" : "failed";
    return { status: failed, message: `${status}: ${message}`, reply, evidence };
  }

  #agentAt({ workspace, to }: Address): Agent {
    return this.workspaces.find(workspace).agent(to);
  }

  #deliveryOf(agent: Agent, ask: Ask): Delivery {
    const { id } = ask.turn;
    return {
      agent,
      standing: ask.turn,
      dispatched: ask.dispatched,
      result: ask.result.then((result) => this.outcomeOf(result)),
      watch(onWait) {
        ask.onWait = onWait;
        if (ask.waiting) onWait();
      },
      diff: () => this.diffOf(id),
      amend: (sender) => agent.turns.amend(ask, sender),
      withdraw: () => agent.turns.withdraw(id),
      interrupt() {
        if (agent.turns.currentTurn?.id === id && !agent.isStopping) agent.interrupt();
      },
    };
  }
}
