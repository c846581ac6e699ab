import { join } from "node:path";
import type { Agent } from "../agents/agent.js";
import type { Post } from "../agents/mailbox-launch.js";
import type { Workspaces } from "../agents/workspaces.js";
import type { WindowRule } from "../config/window-rule.js";
import { toFailure } from "../protocol/errors.js";
import type { Card, Task } from "../protocol/tasks.js";
import type { Cards } from "../store/cards.js";
import type { Mail } from "./mail.js";
import { type Arrival, humanOutbox, MailFolder } from "./mail-folder.js";
import { requireDelegable } from "./routing.js";
import type { Tasks } from "./tasks.js";

/** A card that a mailbox agent sends this soon after its last belongs to the same chain. */
const sameChainMs = 10 * 60_000;

const inboxOf = (agentId: string): string => `inboxes/${agentId}.json`;

/** Carries cards between the mailbox folder and tasks. */
export class Mailbox implements Post {
  #folder: MailFolder | null = null;
  /** The agents that have a card to answer. Workspaces share one inbox, so they take turns. */
  readonly #awaited = new Map<string, { agent: Agent; taskId: string }>();
  /** Results that wait for an inbox to be free. */
  readonly #results = new Map<string, object>();
  /** Tasks that began with a card, whose result goes back as one. */
  readonly #byMail = new Set<string>();

  constructor(
    private readonly tasks: Tasks,
    private readonly cards: Cards,
    private readonly workspaces: Workspaces,
    private readonly paste: (window: WindowRule, text: string) => Promise<unknown>,
  ) {
    tasks.on("changed", (task) => {
      if (task.status === "running" || !this.#byMail.has(task.taskId)) return;
      // A task that can be continued will have another result.
      if (task.status === "done") this.#byMail.delete(task.taskId);
      this.#report(task);
    });
  }

  /** Undefined turns the mailbox off. */
  async open(folder: string | undefined): Promise<void> {
    if (folder === this.#folder?.folder) return;
    const closing = this.#folder?.close();
    this.#folder = null;
    try {
      if (folder)
        this.#folder = new MailFolder(folder, this.cards, (arrival) => this.#receive(arrival));
    } catch (error) {
      console.error(`The mailbox is off: ${toFailure(error).message}`);
    }
    await closing;
  }

  isBusy(agentId: string): boolean {
    return this.#awaited.has(agentId);
  }

  async deliver(agent: Agent, prompt: string): Promise<void> {
    if (!this.#folder) throw new Error("the mailbox folder cannot be used; see the service's log");
    const turnId = agent.turns.currentTurn?.id ?? "";
    const direct = {
      taskId: turnId,
      from: "user",
      turn: 1,
      maxTurns: 1,
      title: "",
      createdAt: Date.now(),
    };
    const { taskId, from, turn, maxTurns, title, createdAt } = this.cards.get(turnId) ?? direct;
    const card = {
      taskId,
      from,
      to: agent.id,
      turn,
      maxTurns,
      status: "pending",
      title,
      prompt,
      createdAt,
    };
    this.#folder.write(inboxOf(agent.id), card);
    this.#awaited.set(agent.id, { agent, taskId });

    const { window } = agent.definition;
    if (!window) return;
    const outbox = join(this.#folder.folder, "outboxes", `${agent.id}.json`);
    const answer = JSON.stringify({ taskId, reply: "…", isFinal: true });
    await this.paste(
      window,
      `${prompt}\n\n(From ${from}. Write your answer to ${outbox} as ${answer})`,
    );
  }

  withdraw(agent: Agent): void {
    if (this.#awaited.get(agent.id)?.agent !== agent) return;
    this.#awaited.delete(agent.id);
    this.#folder?.clear(inboxOf(agent.id));
    const result = this.#results.get(agent.id);
    this.#results.delete(agent.id);
    if (result) this.#folder?.write(inboxOf(agent.id), result);
  }

  #receive({ mail, repeated }: Arrival): void {
    const from = this.#idOf(mail.from ?? "mailbox");
    const awaited = this.#awaited.get(from);
    const aboutAnother =
      mail.taskId && mail.taskId !== awaited?.taskId && this.cards.ofTask(mail.taskId).length > 0;
    if (awaited && !aboutAnother) {
      this.#takeAnswer(awaited.agent, mail);
    } else if (repeated && mail.taskId) {
      throw new Error("this very card has been acted on already");
    } else if (mail.final) {
      throw new Error(`it is an answer, and no card waits for one from "${from}"`);
    } else {
      this.#takeRequest(from, mail);
    }
  }

  /** An agent's next card ends its turn. Unless it is final, it also carries the chain on. */
  #takeAnswer(agent: Agent, mail: Mail): void {
    const turnId = agent.turns.currentTurn?.id ?? "";
    const parent = this.cards.get(turnId);
    const to = mail.to && this.#idOf(mail.to);
    const forWaiter = to === parent?.from && this.tasks.isAwaited(turnId);
    const isAgent = this.workspaces.find(agent.folder).agents.some(({ id }) => id === to);
    // Made first, so that the task does not look finished in between.
    if (to && isAgent && !mail.final && !forWaiter)
      this.#delegate(agent.folder, agent.id, to, mail, parent);
    else if (parent && mail.final) this.#byMail.add(parent.taskId);

    const text = mail.reply ?? mail.prompt ?? "";
    this.withdraw(agent);
    agent.turns.signal(mail.failed ? { type: "failed", message: text } : { type: "reply", text });
  }

  #takeRequest(from: string, mail: Mail): void {
    if (!mail.to) throw new Error('it has no "to"');
    const isAgent = this.workspaces.current.agents.some(({ id }) => id === from);
    const inTask = mail.taskId ? this.cards.ofTask(mail.taskId).at(-1) : undefined;
    // Leaving out the taskId, or making up a new one, does not reset the count.
    const parent =
      inTask ?? (isAgent ? this.cards.lastInvolving(from, Date.now() - sameChainMs) : undefined);
    this.#delegate(
      parent?.workspace ?? this.workspaces.current.folder,
      from,
      this.#idOf(mail.to),
      mail,
      parent,
    );
  }

  #delegate(
    workspace: string,
    from: string,
    to: string,
    mail: Mail,
    parent: Card | undefined,
  ): void {
    requireDelegable(this.workspaces.find(workspace).agent(to).definition);
    const { prompt = "", title, taskId } = mail;
    const card = this.tasks.delegate({ workspace, from, to, prompt, title, parent, taskId });
    const task = this.tasks.get(card.taskId);
    if (task.status !== "done") this.#byMail.add(task.taskId);
    if (task.status !== "running") this.#report(task);
  }

  /** The final card goes to the originator and to the human. */
  #report({ taskId, from, title, status, reply, message, turns, cards }: Task): void {
    const last = cards.findLast((card) => card.status === "done") ?? cards[0];
    const result = {
      taskId,
      from: last?.to,
      to: from,
      turn: turns,
      status,
      title,
      reply,
      message,
      isFinal: true,
    };
    try {
      this.#folder?.write(humanOutbox, result);
      if (this.#awaited.has(from)) this.#results.set(from, result);
      // A sender's name is its own text, and only a plain one may become a file name.
      else if (from !== "user" && /^[\w-]{1,64}$/.test(from))
        this.#folder?.write(inboxOf(from), result);
    } catch (error) {
      console.error(`The mailbox cannot take a result: ${toFailure(error).message}`);
    }
  }

  /** Cards name agents in any letter case. */
  #idOf(name: string): string {
    const sameName = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
    const { agents } = this.workspaces.current;
    return (
      agents.find(({ id, definition }) => sameName(id) || sameName(definition.name))?.id ??
      name.slice(0, 100)
    );
  }
}
