import { ignoreLostService } from "../protocol/errors.js";
import type { TerminalChunk, TerminalNews } from "../protocol/frames.js";
import type { KeyStamp } from "../protocol/key-queue.js";
import { limits } from "../protocol/limits.js";
import type { Method, RequestOf } from "../protocol/methods.js";
import type { Traits } from "../protocol/traits.js";
import { Bypass, type Echo } from "./bypass.js";

export interface TerminalSize {
  cols: number;
  rows: number;
}

export type TerminalOptions = Omit<RequestOf<"terminal.open">, "workspace">;

/** A live view of the workspace's active agent. */
export interface TerminalView {
  /** Input names its agent, so a key pressed during a switch goes to the screen it was meant for. */
  write(agent: string, data: string | Uint8Array, stamp?: KeyStamp): Promise<unknown>;
  resize(size: TerminalSize): Promise<unknown>;
  describe(traits: Traits): Promise<unknown>;
  /** Null unless keys are on the bypass. Otherwise it settles when a request cannot overtake them. */
  readonly bypassing: Promise<unknown> | null;
  close(): Promise<unknown>;
}

interface Requester {
  request<M extends Method>(method: M, payload: RequestOf<M>): Promise<unknown>;
}

interface Listeners {
  onChunk(chunk: TerminalChunk): unknown;
  onNews(news: TerminalNews): void;
  /** These keys have gone to the host, so the service has not seen their stamp. */
  onBypassed?(stamp: KeyStamp): void;
}

/** A client's end of one stream. Output reaches its listener once and in order, by whichever way. */
export class TerminalStream {
  readonly closed: Promise<void>;
  #onClosed = (): void => {};
  #isOpen = true;
  #consumed = 0;
  #offset = 0;
  /** What has come before `begin`. */
  #early: (TerminalChunk | TerminalNews)[] | null = [];
  /** The last output of each agent that the listener has had. */
  readonly #shown = new Map<string, number>();
  readonly #bypass = new Bypass((agentId, echo) => this.#onEcho(agentId, echo));

  constructor(
    private readonly client: Requester,
    private readonly place: { id: number; workspace: string },
    private readonly listeners: Listeners,
  ) {
    this.closed = new Promise((resolve) => {
      this.#onClosed = resolve;
    });
  }

  // Bound, since callers take these off the view.
  readonly write: TerminalView["write"] = (agent, data, stamp) => {
    const { id: stream, workspace } = this.place;
    const viaService = (): Promise<unknown> =>
      this.client.request("terminal.write", { workspace, agent, data, stream, stamp });
    // Late keys have to be checked against what the user saw.
    return this.#bypass.send(
      stamp?.seen ? null : agent,
      data,
      viaService,
      stamp,
      this.listeners.onBypassed,
    );
  };

  readonly resize: TerminalView["resize"] = (size) => {
    // Or the next key could get there first.
    this.#bypass.giveUp();
    return this.client.request("terminal.resize", { stream: this.place.id, ...size });
  };

  readonly describe: TerminalView["describe"] = (traits) =>
    this.client.request("terminal.describe", { stream: this.place.id, traits });

  readonly close: TerminalView["close"] = () => {
    this.abandon();
    return this.client.request("terminal.close", { stream: this.place.id });
  };

  get bypassing(): Promise<unknown> | null {
    return this.#bypass.pending;
  }

  /**
   * The service sends the first screens before its answer. Shown then, they would invite keys for
   * which the caller has no view yet.
   */
  begin(): void {
    const early = this.#early ?? [];
    this.#early = null;
    for (const payload of early) this.receive(payload);
  }

  abandon(): void {
    this.#isOpen = false;
    this.#bypass.close();
    this.#onClosed();
  }

  receive(payload: TerminalChunk | TerminalNews): void {
    if (this.#early) {
      this.#early.push(payload);
    } else if (payload.kind === "bypass") {
      this.#bypass.open(payload);
    } else if (payload.kind === "screen" || payload.kind === "output") {
      void this.#credit(payload.data, this.#onChunk(payload));
    } else {
      // An agent that has been out of view may have gone to sleep, and only the service wakes it.
      if (payload.kind === "layout") this.#bypass.giveUp();
      this.listeners.onNews(payload);
      if (payload.kind === "alert") void this.#credit(payload.data, null);
    }
  }

  #onChunk(chunk: TerminalChunk): unknown {
    const { kind, agentId, seq = 0, offset, data } = chunk;
    this.#offset = offset + Buffer.byteLength(data);
    // Another run numbers its output afresh.
    if (kind === "screen") this.#bypass.giveUp();
    else if (seq > 0 && seq <= (this.#shown.get(agentId) ?? 0)) return null;
    this.#shown.set(agentId, seq);
    return this.listeners.onChunk(chunk);
  }

  #onEcho(agentId: string, { after, seq, data }: Echo): void {
    const shown = this.#shown.get(agentId) ?? -1;
    if (shown < after || shown >= seq) return;
    this.#shown.set(agentId, seq);
    this.listeners.onChunk({ kind: "output", agentId, offset: this.#offset, seq, data });
  }

  async #credit(data: string, shown: unknown): Promise<void> {
    await shown;
    this.#consumed += Buffer.byteLength(data);
    if (this.#consumed < limits.streamCreditBytes / 4 || !this.#isOpen) return;
    const bytes = this.#consumed;
    this.#consumed = 0;
    await this.client
      .request("terminal.credit", { stream: this.place.id, bytes })
      .catch(ignoreLostService);
  }
}
