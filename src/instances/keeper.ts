import { realpath } from "node:fs/promises";
import type { Agent } from "../agents/agent.js";
import { profileOf } from "../agents/kinds/profiles.js";
import { cleanPrompt } from "../agents/turns/prompt-queue.js";
import { loadProjectFile, projectFileName } from "../config/project.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { ParsedRequestOf, ResponseOf } from "../protocol/methods.js";
import type { Turn } from "../protocol/turns.js";
import type { Approvals } from "../store/approvals.js";
import { newSession } from "../store/history.js";
import type { AgentInstance } from "../store/instances.js";
import type { Workspace } from "../workspaces/workspace.js";
import { addWorktree, copyIgnored, discard, type Worktree } from "./worktrees/add.js";
import { Git } from "./worktrees/git.js";
import { mergeWorktree } from "./worktrees/merge.js";
import { removeWorktree, unsavedWork } from "./worktrees/remove.js";
import { runSetUp } from "./worktrees/set-up.js";

type Order = Omit<ParsedRequestOf<"agent.new">, "workspace" | "caller"> &
  Pick<AgentInstance, "madeBy">;

/** Makes and closes the instances that are not in agents.json, and their worktrees. */
export class InstanceKeeper {
  /** Instances that are being made or closed, whose ids are not free. */
  readonly #pending = new Set<AgentInstance>();
  /** By workspace. Git commands that change one repository at once fail on each other's locks. */
  readonly #gitWork = new Map<string, Promise<unknown>>();

  constructor(
    /** Where worktrees go. */
    private readonly home: string,
    private readonly approvals: Approvals,
    private readonly shutdown: AbortSignal,
  ) {}

  /** `cancel` ends a set-up that is running. */
  async create(
    workspace: Workspace,
    order: Order,
    cancel?: AbortSignal,
  ): Promise<{ agent: Agent; turn?: Turn }> {
    const { folder } = workspace;
    const { definitionId } = workspace.agent(order.definition).instance;
    const { name, kind, byMail } = workspace.definition(definitionId);
    if (byMail) refuse(`${name} runs outside flickmux, which cannot start another.`);
    if (order.prompt != null) cleanPrompt(order.prompt);
    const id = this.#idFor(workspace, definitionId, order.id);
    const instance: AgentInstance = { id, definitionId, workspace: folder, cwd: folder };
    if (order.name) instance.name = workspace.freeName(order.name);
    if (order.madeBy) instance.madeBy = order.madeBy;
    const source = order.fork == null ? undefined : workspace.agent(order.fork);
    const session = newSession({ workspace: folder, agentId: id });
    if (source) instance.fork = { sessionId: session.id, nativeId: conversationOf(source, kind) };

    this.#pending.add(instance);
    try {
      if (order.worktree) await this.#giveWorktree(workspace, instance, order, source, cancel);
      const agent = workspace.add(instance, session);
      agent.start();
      const ask = order.prompt ? workspace.drafts.queue(agent, { prompt: order.prompt }) : null;
      await agent.spawned();
      return { agent, ...(ask && { turn: ask.turn }) };
    } finally {
      this.#pending.delete(instance);
    }
  }

  async close(
    workspace: Workspace,
    agent: Agent,
    force: boolean,
  ): Promise<ResponseOf<"agent.close">> {
    const { id, instance } = agent;
    const { name } = agent.definition;
    if (id === instance.definitionId) {
      await workspace.putAway(agent);
      const message = `Stopped ${name}. It stays in the row, since it is in agents.json.`;
      return { id, removed: false, message };
    }
    const worktree = worktreeOf(instance);
    const main = new Git(workspace.folder, workspace.env);
    const requireNoWork = async (): Promise<void> => {
      if (!worktree || force) return;
      const work = await unsavedWork(main, worktree, loadProjectFile(workspace.folder).copy);
      if (work.length === 0) return;
      throw new FlickmuxError(
        "unsaved_work",
        `${name} has ${work.join(" and ")}. To keep them: flickmux agents merge ${id}. To discard them: flickmux agents close ${id} --force`,
      );
    };

    await requireNoWork();
    let removed = "";
    this.#pending.add(instance);
    try {
      await workspace.remove(agent, async () => {
        // It may have written more until it ended.
        await requireNoWork();
        if (!worktree) return;
        const options = { force, home: await realpath(this.home).catch(() => this.home) };
        const what = await this.#inTurn(workspace, () => removeWorktree(main, worktree, options));
        removed = `, and removed ${what}`;
      });
    } finally {
      this.#pending.delete(instance);
    }
    return { id, removed: true, message: `Closed ${name}${removed}.` };
  }

  merge(
    workspace: Workspace,
    agent: Agent,
    message: string | null | undefined,
  ): Promise<ResponseOf<"agent.merge">> {
    const { name } = agent.definition;
    const worktree = worktreeOf(agent.instance) ?? refuse(`${name} has no worktree to merge.`);
    if (message && !agent.atRest) refuse(`${name} is in the middle of a turn.`);
    const main = new Git(workspace.folder, workspace.env);
    return this.#inTurn(workspace, () => mergeWorktree(main, worktree, message));
  }

  setUpOf({ folder }: Workspace): ResponseOf<"setUp.get"> {
    const { setUp = null } = loadProjectFile(folder);
    return { command: setUp, approved: setUp !== null && this.approvals.has(folder, setUp) };
  }

  approve(workspace: Workspace, command: string): void {
    if (this.setUpOf(workspace).command !== command)
      refuse(`That is not the set-up command that ${projectFileName} has now.`);
    this.approvals.add(workspace.folder, command);
  }

  #idFor(workspace: Workspace, definitionId: string, wanted: string | null | undefined): string {
    const pending = [...this.#pending].filter((one) => one.workspace === workspace.folder);
    // Some file systems would give two ids that differ in case one worktree.
    const taken = new Set(
      [...workspace.takenIds, ...pending.map(({ id }) => id)].map((id) => id.toLowerCase()),
    );
    if (workspace.agents.length + pending.length >= limits.agents)
      refuse(`A workspace has at most ${limits.agents} agents. Close one first.`);
    if (wanted && taken.has(wanted.toLowerCase())) refuse(`There is an agent "${wanted}" already.`);
    let id = wanted;
    for (let number = 2; !id || taken.has(id.toLowerCase()); number++)
      id = `${definitionId.slice(0, 44)}-${number}`;
    return id;
  }

  async #giveWorktree(
    workspace: Workspace,
    instance: AgentInstance,
    { skipSetUp }: Order,
    source: Agent | undefined,
    cancel: AbortSignal | undefined,
  ): Promise<void> {
    // Read once, so that what runs is what was found to be approved.
    const { copy, setUp } = loadProjectFile(workspace.folder);
    const command = skipSetUp ? undefined : setUp;
    if (command && !this.approvals.has(workspace.folder, command)) {
      throw new FlickmuxError(
        "needs_approval",
        `This project's set-up command has not been approved: ${command}\nThe user can allow it with: flickmux workspaces approve`,
      );
    }
    const main = new Git(workspace.folder, workspace.env);
    const base = source ? main.in(source.instance.cwd) : main;
    const tree = await this.#inTurn(workspace, () =>
      addWorktree(main, this.home, instance.id, base),
    );
    try {
      await copyIgnored(main, tree.folder, copy);
      const env = { ...main.env, FLICKMUX_WORKSPACE: workspace.folder };
      const giveUp = AbortSignal.any([this.shutdown, ...(cancel ? [cancel] : [])]);
      if (command) await runSetUp(command, { cwd: tree.folder, env }, giveUp);
      workspace.requireOpen();
    } catch (error) {
      await this.#inTurn(workspace, () => discard(main, tree));
      throw error;
    }
    instance.cwd = tree.folder;
    instance.worktree = { branch: tree.branch, readyAt: Date.now() + 1 };
  }

  #inTurn<T>({ folder }: Workspace, work: () => Promise<T>): Promise<T> {
    const done = (this.#gitWork.get(folder) ?? Promise.resolve()).then(work, work);
    this.#gitWork.set(folder, done);
    return done;
  }
}

function worktreeOf({ cwd, worktree }: AgentInstance): (Worktree & { readyAt: number }) | null {
  return worktree ? { ...worktree, folder: cwd } : null;
}

/** The agent's own id of the conversation that an agent of `kind` is to copy. */
function conversationOf({ definition, conversation, instance }: Agent, kind: string): string {
  const { name } = definition;
  if (definition.kind !== kind) refuse(`Only another ${name} can go on from its conversation.`);
  if (!profileOf(kind)?.forks) refuse(`${name} cannot fork a conversation.`);
  const { id, nativeId } = conversation.session;
  const inherited = instance.fork?.sessionId === id ? instance.fork.nativeId : undefined;
  return nativeId ?? inherited ?? refuse(`${name} has no conversation to fork yet.`);
}
