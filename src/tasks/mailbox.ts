import { join } from "node:path";
import type { Agent } from "../agents/agent.js";
import type { Letter, Post } from "../agents/drivers/mailbox/mailbox-driver.js";
import { toFailure } from "../protocol/errors.js";
import type { Card } from "../protocol/tasks.js";
import type { Cards } from "../store/cards.js";
import type { History } from "../store/history.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import type { TaskOutline } from "./chain.js";
import type { Mail } from "./mail.js";
import { type Arrival, humanOutbox, MailFolder } from "./mail-folder.js";
import { requireDelegable } from "./routing.js";
import type { Tasks } from "./tasks.js";

/** A card that a mailbox agent sends this soon after its last belongs to the same chain. */
const sameChainMs = 10 * 60_000;

const inboxOf = (agentId: string): string => `inboxes/${agentId}.json`;

/** Carries cards between the mailbox folder and tasks. */
export class Mailbox implements Post {
  #tasks!: Tasks;
  #workspaces!: Workspaces;
  #folder: MailFolder | null = null;
  /** The agents that have a card to answer. Workspaces share one inbox, so they take turns. */
  readonly #awaited = new Map<string, Letter>();

  constructor(
    private readonly cards: Cards,
    private readonly history: History,
    private readonly paste: (agent: Agent, text: string) => Promise<unknown>,
  ) {}

  /** Agents that are taken over wait for their answers before there are workspaces and tasks. */
  connect(tasks: Tasks, workspaces: Workspaces): void {
    this.#tasks = tasks;
    this.#workspaces = workspaces;
    // A task that is continued has another result.
    tasks.on("changed", (task) => this.cards.isMailed(task.taskId) && this.#reportOwed(task));
  }

  /** Undefined turns the mailbox off. */
  open(folder: string | undefined): void {
    if (folder && folder === this.#folder?.folder) return;
    const cutOff = this.#folder || !folder ? [...this.#awaited.values()] : [];
    for (const letter of cutOff) this.withdraw(letter);
    this.close();
    try {
      if (folder)
        this.#folder = new MailFolder(folder, this.cards, (arrival) => this.#receive(arrival));
    } catch (error) {
      console.error(`The mailbox is off: ${toFailure(error).message}`);
    }
    const message = "the mailbox was moved or turned off before it answered";
    for (const letter of cutOff) letter.answer({ type: "failed", message });
    this.#reportOwed();
  }

  /** Leaves the cards that are out for the next service. */
  close(): void {
    this.#folder?.close();
    this.#folder = null;
  }

  isBusy(agentId: string): boolean {
    return this.#awaited.has(agentId);
  }

  expect(letter: Letter): void {
    this.#awaited.set(letter.agentId, letter);
  }

  async deliver({ turnId, agentId, workspace }: Letter, prompt: string): Promise<void> {
    if (!this.#folder)
      throw new Error(
        `the mailbox folder cannot be used; name one as "mailbox" in agents.json, or see the service's log`,
      );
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
      to: agentId,
      turn,
      maxTurns,
      status: "pending",
      title,
      prompt,
      createdAt,
    };
    this.#folder.write(inboxOf(agentId), card);

    const agent = this.#workspaces.agentAt({ workspace, agentId });
    if (!agent?.definition.window) return;
    const outbox = join(this.#folder.folder, "outboxes", `${agentId}.json`);
    const answer = JSON.stringify({ taskId, reply: "…", isFinal: true });
    await this.paste(
      agent,
      `${prompt}\n\n(From ${from}. Write your answer to ${outbox} as ${answer})`,
    );
  }

  withdraw(letter: Letter): void {
    if (this.#awaited.get(letter.agentId) !== letter) return;
    this.#awaited.delete(letter.agentId);
    this.#folder?.clear(inboxOf(letter.agentId));
    this.#reportOwed();
  }

  #receive({ mail, repeated }: Arrival): void {
    const from = this.#idOf(mail.from ?? "mailbox");
    const awaited = this.#awaited.get(from);
    const { taskId } = mail;
    const awaitedTask = awaited && (this.cards.get(awaited.turnId)?.taskId ?? awaited.turnId);
    const aboutAnother =
      taskId &&
      taskId !== awaitedTask &&
      (this.cards.ofTask(taskId).length > 0 || this.history.isTaken(taskId));
    const unanswered = mail.final && taskId ? this.#cutShort(taskId, from) : undefined;
    if (awaited && !aboutAnother) {
      this.#takeAnswer(awaited, mail);
    } else if (unanswered) {
      this.#takeLateAnswer(unanswered, mail);
    } else if (repeated && mail.taskId) {
      throw new Error("this very card has been acted on already");
    } else if (mail.final) {
      throw new Error(`it is an answer, and no card waits for one from "${from}"`);
    } else {
      this.#takeRequest(from, mail);
    }
  }

  /** An agent's next card ends its turn. Unless it is final, it also carries the chain on. */
  #takeAnswer({ turnId, agentId, workspace, answer }: Letter, mail: Mail): void {
    const parent = this.cards.get(turnId);
    const to = mail.to && this.#idOf(mail.to);
    const forWaiter = to === parent?.from && this.#tasks.isAwaited(turnId);
    const isAgent = this.#workspaces.find(workspace).agents.some(({ id }) => id === to);
    // Made first, so that the task does not look finished in between.
    if (to && isAgent && !mail.final && !forWaiter)
      this.#delegate(workspace, agentId, to, mail, parent);
    else if (parent && mail.final) this.cards.oweResult(parent.taskId);

    const text = mail.reply ?? mail.prompt ?? "";
    answer(mail.failed ? { type: "failed", message: text } : { type: "reply", text });
  }

  /** The card that an agent was working on when the service ended. */
  #cutShort(taskId: string, agentId: string): Card | undefined {
    const card = this.cards.ofTask(taskId).findLast(({ to }) => to === agentId);
    // One that the user interrupted has no message.
    const cutShort = card?.status === "interrupted" && card.message?.includes("not sent") === false;
    return cutShort && !card.continuedAs ? this.cards.get(card.id) : undefined;
  }

  #takeLateAnswer(card: Card, mail: Mail): void {
    const text = mail.reply ?? mail.prompt ?? "";
    this.cards.oweResult(card.taskId);
    if (!this.#awaited.has(card.to)) this.#folder?.clear(inboxOf(card.to));
    this.#tasks.recordLate(
      card,
      mail.failed
        ? { status: "failed", reply: null, message: text }
        : { status: "done", reply: text, message: null },
    );
  }

  #takeRequest(from: string, mail: Mail): void {
    if (!mail.to) throw new Error('it has no "to"');
    const isAgent = this.#workspaces.current.agents.some(({ id }) => id === from);
    const last = mail.taskId ? this.cards.ofTask(mail.taskId).at(-1) : undefined;
    const inTask = last && this.cards.get(last.id);
    // Leaving out the taskId, or making up a new one, does not reset the count.
    const recent = isAgent ? this.cards.lastInvolving(from, Date.now() - sameChainMs) : undefined;
    const parent = inTask ?? (recent?.status === "cancelled" ? undefined : recent);
    this.#delegate(
      parent?.workspace ?? this.#workspaces.current.folder,
      from,
      this.#idOf(mail.to),
      mail,
      parent,
    );
  }

  #delegate(
    workspace: string,
    from: string,
    named: string,
    mail: Mail,
    parent: Card | undefined,
  ): void {
    // By its id, since a name could also be that of another machine's agent.
    const { id: to, definition } = this.#workspaces.find(workspace).agent(named);
    requireDelegable(definition);
    const { prompt = "", title, taskId } = mail;
    const card = this.#tasks.delegate({ workspace, from, to, prompt, title, parent, taskId });
    this.#reportOwed(this.#tasks.get(card.taskId));
  }

  /** Sends the results of tasks that began with a card, also of those that a restart cut short. */
  #reportOwed(newlyOwed?: TaskOutline): void {
    try {
      if (newlyOwed) this.cards.oweResult(newlyOwed.taskId);
      for (const taskId of this.#folder ? this.cards.owedResults() : []) {
        // The store lacks the reply of a task that was erased as it ran.
        const task = taskId === newlyOwed?.taskId ? newlyOwed : this.#tasks.get(taskId);
        if (task.status !== "running" && this.#report(task)) this.cards.noteReported(taskId);
      }
    } catch (error) {
      console.error(`The mailbox cannot take a result: ${toFailure(error).message}`);
    }
  }

  /** The final card goes to the human and to the originator. False while its inbox is in use. */
  #report(task: TaskOutline): boolean {
    const { taskId, from, title, status, reply, message, turns, cards } = task;
    // Its workspace may have been marked local only since it began.
    const refusal = this.#workspaces.all
      .find(({ folder }) => folder === task.workspace)
      ?.refusalOf(from);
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
      ...(refusal && { title: "", reply: null, message: refusal }),
    };
    this.#folder?.write(humanOutbox, result);
    if (this.#awaited.has(from)) return false;
    // A sender's name is its own text, and only a plain one may become a file name.
    if (from !== "user" && /^[\w-]{1,64}$/.test(from)) this.#folder?.write(inboxOf(from), result);
    return true;
  }

  /** Cards name agents in any letter case. */
  #idOf(name: string): string {
    const sameName = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
    const { agents } = this.#workspaces.current;
    return (
      agents.find(({ id, definition }) => sameName(id) || sameName(definition.name))?.id ??
      name.slice(0, 100)
    );
  }
}
