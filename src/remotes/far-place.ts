import type { Occasion, Place } from "../actions/places.js";
import type { Effect } from "../actions/undo-stack.js";
import { copyToClipboard } from "../platform/desktop.js";
import type { Action } from "../protocol/actions.js";
import { refuse } from "../protocol/errors.js";
import type { State } from "../protocol/state.js";
import { oneLine } from "../screen/sequences.js";
import type { Gateway } from "./gateway.js";
import type { Home } from "./home.js";
import type { Asker } from "./machine.js";
import { type Outline, pathOf } from "./mirror.js";
import type { Remote } from "./remote.js";

/** How far back the last reply is looked for. */
const lastTurns = 20;

/** A workspace of another machine, as gestures and keys act on it. */
export class FarPlace implements Place {
  /** They are this machine's, since an open menu takes the user's keys. */
  readonly controls: State["panel"] = { menu: false, sidebar: false };

  constructor(
    readonly folder: string,
    readonly remote: Remote,
    private readonly home: Home,
    private readonly gateway: Gateway,
  ) {}

  get activeId(): string {
    return this.#outline?.activeAgent ?? "";
  }

  get subjectId(): string {
    return this.home.surroundings().frontEnds.at(this.folder).at(-1)?.pinned ?? this.activeId;
  }

  get isReachable(): boolean {
    return this.remote.machine.status.state !== "unreachable";
  }

  get #outline(): Outline | undefined {
    return this.remote.mirror.get(this.folder);
  }

  has(agentId: string): boolean {
    return this.#outline?.agents.some(({ id }) => id === agentId) ?? false;
  }

  setControl(part: keyof State["panel"], open: boolean): void {
    this.controls[part] = open;
    const scope = { workspace: this.folder, agentId: this.activeId };
    this.home.surroundings().publish(`panel.${part}`, { open }, scope);
  }

  switchTo(agent: string): Promise<Effect> {
    return this.#run(this.#ask(), { action: "agent.switch", agent });
  }

  async answer(agent: string, request: string, allow: boolean): Promise<string> {
    await this.#ask()("permission.answer", { agent, request, allow });
    return `${allow ? "Approved" : "Denied"} on ${this.remote.name}`;
  }

  async perform(action: Action, { agentId, askedBy, fields }: Occasion): Promise<Effect> {
    const { workspaces, publish, env } = this.home.surroundings();
    // The other service knows a front end's selection by its connection.
    const ask = this.#ask(askedBy ?? workspaces.focusedFrontEnd);
    if (action.action === "reply.copy") {
      await copyToClipboard(env, await this.#lastReply(ask, agentId));
      publish("reply.copy", {}, { workspace: this.folder, agentId });
      return { message: "Reply copied" };
    }
    return this.#run(ask, { ...action, on: agentId, fields });
  }

  /** It has been closed there, or its machine removed. */
  close(): void {
    const { frontEnds, workspaces, publish } = this.home.surroundings();
    const { folder: home } = workspaces.current;
    const there = frontEnds.at(this.folder);
    for (const frontEnd of there) if (!frontEnd.pinned) frontEnds.move(frontEnd, home);
    if (there.some(({ pinned }) => pinned))
      publish("agents.changed", { agents: [] }, { workspace: this.folder });
  }

  #ask(frontEnd?: string): Asker {
    const { machine } = this.remote;
    const via = this.gateway.visitOf(frontEnd, this.remote) ?? machine;
    return (method, payload) => via.request(method, { ...payload, workspace: pathOf(this.folder) });
  }

  async #run(ask: Asker, action: Action & { on?: string; fields?: object }): Promise<Effect> {
    const { message, undoId } = await ask("action.run", action);
    const undo = async (id: string): Promise<string> =>
      oneLine((await this.#ask()("action.undo", { undoId: id })).message);
    return { message: oneLine(message), ...(undoId && { undo: () => undo(undoId) }) };
  }

  async #lastReply(ask: Asker, named: string): Promise<string> {
    const { name, sessionId } = this.remote.agent(
      this.#outline ?? refuse("It has been closed"),
      named,
    );
    const { turns } = await ask("history.get", { session: sessionId, last: lastTurns });
    const turn = turns.findLast(({ status, reply }) => status === "done" && reply);
    return turn?.reply ?? refuse(`${name} has not replied yet`);
  }
}
