import { realpath } from "node:fs/promises";
import type { Agent } from "../agents/agent.js";
import { profileOf } from "../agents/kinds/profiles.js";
import { cleanPrompt } from "../agents/turns/prompt-queue.js";
import { loadProjectFile, projectFileName } from "../config/project.js";
import { Git } from "../git/git.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import type { ParsedRequestOf, ResponseOf } from "../protocol/methods.js";
import type { Session, Turn } from "../protocol/turns.js";
import type { Approvals } from "../store/approvals.js";
import { newSession } from "../store/history.js";
import type { AgentInstance } from "../store/instances.js";
import type { Workspace } from "../workspaces/workspace.js";
import { newId } from "./new-id.js";
import { addWorktree, copyIgnored, discard } from "./worktrees/add.js";
import { mergeWorktree } from "./worktrees/merge.js";
import { removeWorktree } from "./worktrees/remove.js";
import { runSetUp } from "./worktrees/set-up.js";
import { type KeptWorktree, unsavedWork } from "./worktrees/unsaved.js";

type Order = Omit<ParsedRequestOf<"agent.new">, "workspace" | "caller"> &
  Pick<AgentInstance, "madeBy"> & {
    /** The conversation that it goes on with. */ session?: Session;
  };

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
    const definitionId = workspace.definitionIdOf(order.definition);
    const { name, kind, byMail } = workspace.definition(definitionId);
    if (byMail) refuse(`${name} runs outside flickmux, which cannot start another.`);
    if (order.prompt != null) cleanPrompt(order.prompt);
    const pending = [...this.#pending].filter((one) => one.workspace === folder);
    const id = newId(
      workspace,
      definitionId,
      order.id,
      pending.map((one) => one.id),
    );
    const instance: AgentInstance = { id, definitionId, workspace: folder, cwd: folder };
    if (order.name) instance.name = workspace.freeName(order.name);
    if (order.madeBy) instance.madeBy = order.madeBy;
    const source = order.fork == null ? undefined : workspace.agent(order.fork);
    const session = order.session ?? newSession({ workspace: folder, agentId: id });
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

  /** `named` may also be an instance whose definition has gone. */
  async close(
    workspace: Workspace,
    named: string,
    force: boolean,
  ): Promise<ResponseOf<"agent.close">> {
    const { instance, agent, name } = workspace.instance(named);
    const { id } = instance;
    const cutShort = agent && !agent.atRest ? " It was in the middle of a turn." : "";
    if (agent && id === instance.definitionId) {
      await workspace.putAway(agent);
      const message = `Stopped ${name}. It stays in the row, since it is in agents.json.${cutShort}`;
      return { id, removed: false, message };
    }
    const worktree = worktreeOf(instance);
    const main = new Git(workspace.folder, workspace.env);
    const requireNoWork = async (): Promise<void> => {
      if (!worktree || force) return;
      const { mergeable, outsideGit } = await unsavedWork(main, worktree);
      if (mergeable.length + outsideGit.length === 0) return;
      const keep = outsideGit[0]
        ? `They are in ${worktree.folder}`
        : `To keep them: flickmux agents merge ${id}`;
      throw new FlickmuxError(
        "unsaved_work",
        `${name} has ${[...mergeable, ...outsideGit].join(" and ")}. ${keep}. To discard them: flickmux agents close ${id} --force`,
      );
    };

    await requireNoWork();
    let removed = "";
    this.#pending.add(instance);
    try {
      await workspace.remove(instance, async () => {
        // It may have written more until it ended.
        await requireNoWork();
        if (!worktree) return;
        const home = await realpath(this.home).catch(() => this.home);
        const what = await this.#inTurn(workspace, () => removeWorktree(main, worktree, home));
        removed = `, and removed ${what}`;
      });
    } finally {
      this.#pending.delete(instance);
    }
    return { id, removed: true, message: `Closed ${name}${removed}.${cutShort}` };
  }

  merge(
    workspace: Workspace,
    named: string,
    message: string | null | undefined,
  ): Promise<ResponseOf<"agent.merge">> {
    const { instance, agent, name } = workspace.instance(named);
    const worktree = worktreeOf(instance) ?? refuse(`${name} has no worktree to merge.`);
    if (message && agent && !agent.atRest) refuse(`${name} is in the middle of a turn.`);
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

  async #giveWorktree(
    workspace: Workspace,
    instance: AgentInstance,
    { skipSetUp, madeBy }: Order,
    source: Agent | undefined,
    cancel: AbortSignal | undefined,
  ): Promise<void> {
    // The set-up command and git's hooks would run what that agent has written.
    if (madeBy && workspace.instance(madeBy).agent?.running?.sandbox)
      refuse(
        "Making a worktree runs the project's code outside your sandbox. Ask the user for one.",
      );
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
      if (giveUp.aborted) refuse("It was cancelled, so no agent was made.");
      // Either may have gone meanwhile.
      workspace.requireOpen();
      workspace.definition(instance.definitionId);
    } catch (error) {
      await this.#inTurn(workspace, () => discard(main, tree));
      throw error;
    }
    instance.cwd = tree.folder;
    instance.worktree = { branch: tree.branch, readyAt: Date.now() + 1, copy };
  }

  #inTurn<T>({ folder }: Workspace, work: () => Promise<T>): Promise<T> {
    const done = (this.#gitWork.get(folder) ?? Promise.resolve()).then(work, work);
    this.#gitWork.set(folder, done);
    return done;
  }
}

function worktreeOf({ cwd, worktree }: AgentInstance): KeptWorktree | null {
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
