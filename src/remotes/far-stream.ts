import { setTimeout as delay } from "node:timers/promises";
import { hasCode } from "../protocol/errors.js";
import type { TerminalChunk, TerminalNews } from "../protocol/frames.js";
import type { ParsedRequestOf } from "../protocol/methods.js";
import { answerOf, frameOf } from "./incoming.js";
import type { Channel } from "./link/link.js";
import { pathOf, unlessOutOfReach } from "./mirror.js";
import type { Remote } from "./remote.js";
import type { Shortcut } from "./shortcut.js";

/** A front end deals with no key, not even its own, until it has a screen. */
const firstScreenMs = 1000;

/** A front end's terminal stream from another machine. It goes on, with a fresh screen, over each new link. */
export class FarStream {
  #far: ReturnType<Channel["openStream"]> | null = null;
  #offset = 0;
  #hasScreen = false;

  constructor(
    private readonly remote: Remote,
    /** As it would be asked for now. */
    readonly request: ParsedRequestOf<"terminal.open"> & { workspace: string },
    private readonly send: (payload: TerminalChunk | TerminalNews) => void,
    readonly shortcut: Shortcut | null,
  ) {}

  /** By which the other service knows it. */
  get farId(): number | undefined {
    return this.#far?.id;
  }

  /** It fails only if the other service refuses. */
  async begin(channel: Channel | null): Promise<void> {
    const opened = channel && this.open(channel);
    const isHopeless = this.remote.machine.status.state === "unreachable";
    const waited = delay(isHopeless ? 0 : firstScreenMs, null, { ref: false });
    await (opened ? Promise.race([opened, waited]) : waited);
    if (!this.#hasScreen) this.#standIn();
  }

  async open(channel: Channel): Promise<void> {
    const { machine } = this.remote;
    const payload = { ...this.request, workspace: pathOf(this.request.workspace), bypass: false };
    this.#far = channel.openStream(payload, (given) => {
      const frame = frameOf(machine.name, given);
      if (frame) this.#pass(frame);
    });
    await answerOf(machine, "terminal.open", this.#far.opened).catch((error: unknown) => {
      if (!hasCode(error, "unreachable")) throw error;
    });
  }

  /** Over a new link. */
  resume(channel: Channel): void {
    this.open(channel).catch(unlessOutOfReach);
  }

  end(): void {
    this.#far?.forget();
    this.shortcut?.close();
  }

  #pass(frame: TerminalChunk | TerminalNews): void {
    this.shortcut?.see(frame);
    this.#hasScreen ||= frame.kind === "screen";
    if (frame.kind === "screen" || frame.kind === "output") {
      frame.offset = this.#offset;
      this.#offset += Buffer.byteLength(frame.data);
    }
    if (frame.kind !== "alert" || this.request.alerts) this.send(frame);
  }

  #standIn(): void {
    const { workspace, agent, panes, cols, rows } = this.request;
    const agentId = agent ?? this.remote.mirror.get(workspace)?.activeAgent ?? "";
    const data = `Waiting for ${this.remote.name}. Its agents keep running there.\r\n`;
    if (panes) this.#pass({ kind: "layout", focus: agentId, panes: [agentId] });
    this.#pass({ kind: "screen", agentId, cols, rows, offset: 0, data });
  }
}
