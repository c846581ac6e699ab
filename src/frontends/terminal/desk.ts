import { isUtf8 } from "node:buffer";
import type {
  AgentStatus,
  Client,
  Method,
  RequestOf,
  ResponseOf,
  State,
  TerminalSize,
} from "../../client/index.js";
import { FlickmuxError, hasCode, ignoreLostService } from "../../protocol/errors.js";
import { reachInWords, unlinkedAt } from "../../protocol/reach.js";
import type { Modal } from "./modal.js";
import { Notices } from "./notices.js";
import { Stage } from "./stage.js";
import { Typing } from "./typing.js";

export interface Tty {
  size(): TerminalSize;
  write(output: string): void;
  /** `why` is given unless the user has asked for it. */
  detach(why?: string): void;
}

/** What the parts of an attached terminal share. */
export class Desk {
  readonly stage: Stage;
  readonly notices: Notices = new Notices(() => this.onChange());
  readonly typing: Typing = new Typing((why) => this.notices.alarm(`keys lost: ${why}`));
  state: State | null = null;
  /** Something that is on show has changed. */
  onChange = (): void => {};
  #modal: Modal | null = null;
  #work: Promise<unknown> | undefined;

  constructor(
    public client: Client,
    readonly tty: Tty,
    /** The agent that this terminal stays on. */
    readonly pinned: string | undefined,
  ) {
    this.stage = new Stage(tty.size());
  }

  /** The one that requests name. During a move, `state` is still the last one's. */
  get workspace(): string {
    return this.client.options.workspace ?? this.state?.workspace ?? "";
  }

  get modal(): Modal | null {
    return this.#modal;
  }

  set modal(modal: Modal | null) {
    this.#modal = modal;
    this.onChange();
  }

  statusOf(agentId: string): AgentStatus | undefined {
    return this.state?.agents.find(({ id }) => id === agentId);
  }

  /** `bytes` has one byte a character. */
  type(agentId: string, bytes: string): void {
    const data = Buffer.from(bytes, "latin1");
    if (bytes !== "") this.typeText(agentId, isUtf8(data) ? data.toString() : data);
  }

  typeText(agentId: string, data: string | Uint8Array): void {
    const status = this.statusOf(agentId);
    if (status?.state !== "exited")
      this.typing.type(status ?? { id: agentId, pid: null, dialog: null }, data);
  }

  hasExited(agentId: string): boolean {
    return this.statusOf(agentId)?.state === "exited";
  }

  /** For a command that needs the workspace's machine. The service would hold it, and so all input, for a link that may come. */
  requireLink(): void {
    const machine = unlinkedAt(this.state ?? {}, this.workspace);
    if (machine?.state === "connecting")
      throw new FlickmuxError("unreachable", `${reachInWords(machine)}. Try again in a moment.`);
  }

  /** What a modal has set going, which the keys after it have to wait for. */
  begin(work: Promise<unknown>): void {
    this.#work = work;
  }

  takeWork(): Promise<unknown> | undefined {
    const work = this.#work;
    this.#work = undefined;
    return work;
  }

  /**
   * For a request that may change the row of agents, which the next key may refer to. Its answer
   * can overtake its events, so this resolves only when `state` has them.
   */
  async change<M extends Method>(method: M, payload: RequestOf<M>): Promise<ResponseOf<M>> {
    const response = await this.client.request(method, payload);
    await this.client.catchUp().catch(ignoreLostService);
    return response;
  }

  /** For what the user has asked for. It never rejects. */
  obey(command: Promise<unknown>): Promise<unknown> {
    return command.catch((error: Error) => {
      if (hasCode(error, "unreachable")) this.typing.goAstray(error.message);
      if (!hasCode(error, "not_running")) return this.notices.show(error.message);
      this.typing.goAstray("the service went away during the command before them.");
      this.notices.alarm("the service went away, and your command may not have been done");
    });
  }

  /** For a report, which the next service gets anew. */
  attempt(request: Promise<unknown> | undefined): void {
    request?.catch(
      (error: Error) => hasCode(error, "not_running") || this.notices.show(error.message),
    );
  }
}
