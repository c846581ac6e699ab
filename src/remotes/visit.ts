import { FlickmuxError, hasCode } from "../protocol/errors.js";
import type { RequestId, TerminalChunk, TerminalNews } from "../protocol/frames.js";
import type { Method, ParsedRequestOf, RequestOf, ResponseOf } from "../protocol/methods.js";
import type { Peer } from "../transport/control-server.js";
import { FarStream } from "./far-stream.js";
import type { Channel, Link } from "./link/link.js";
import { pathOf, unlessOutOfReach } from "./mirror.js";
import type { Remote } from "./remote.js";
import { Shortcut, type Shortcuts } from "./shortcut.js";

/** After keys were lost, no others go until the user has paused this long: a line's end must not arrive alone. */
const pauseMs = 1500;

type Keys = ParsedRequestOf<"terminal.write"> & { workspace: string };
type Standing = "focus.set" | "selection.set";
type StreamMethod = "terminal.resize" | "terminal.describe" | "terminal.credit" | "terminal.close";

/** One client's dealings with one other machine, which knows it as a client of its own. */
export class Visit {
  readonly #gone = new AbortController();
  readonly #streams = new Map<RequestId, FarStream>();
  /** What the other service forgets with the connection, and has to be told again over the next. */
  readonly #standing = new Map<Standing, RequestOf<Standing>>();
  #over: { link: Link; channel: Channel } | null = null;
  /** By stream, or by this for keys with none. One who has been elsewhere and come back is not in mid-line. */
  readonly #lostKeysAt = new WeakMap<FarStream | Visit, number>();

  constructor(
    readonly remote: Remote,
    private readonly peer: Peer,
    private readonly shortcuts: Shortcuts,
  ) {
    remote.machine.on("linked", this.#resume);
  }

  /** Aborted once the client has gone. */
  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  async request<M extends Method>(method: M, payload: RequestOf<M>): Promise<ResponseOf<M>> {
    const { machine } = this.remote;
    const link = machine.link ?? (await machine.settled());
    if (this.gone.aborted) throw new FlickmuxError("refused", "Its client has gone.");
    return machine.asker(this.#channelOn(link))(method, payload);
  }

  /** For a report. Nobody waits for the network, and the next link brings the last of each kind. */
  tell<M extends Standing>(method: M, payload: RequestOf<M>): void {
    this.#standing.set(method, payload);
    if (this.remote.machine.link) this.request(method, payload).catch(unlessOutOfReach);
  }

  streamOf(id: RequestId): FarStream | undefined {
    return this.#streams.get(id);
  }

  async openStream(id: RequestId, request: FarStream["request"]): Promise<void> {
    if (this.#streams.has(id)) this.steer("terminal.close", { stream: id });
    const { link } = this.remote.machine;
    const send = (payload: TerminalChunk | TerminalNews): void =>
      this.peer.send({ type: "stream", id, payload });
    // Windows has no sockets in folders.
    const isWanted = request.bypass && process.platform !== "win32";
    const shortcut = isWanted
      ? new Shortcut(this.shortcuts, (keys) => this.#type(keys), send)
      : null;
    const stream = new FarStream(this.remote, request, send, shortcut);
    this.#streams.set(id, stream);
    if (!link) this.remote.machine.nudge();
    await stream.begin(link && this.#channelOn(link)).catch((error: unknown) => {
      this.#streams.delete(id);
      stream.end();
      throw error;
    });
  }

  /** It is not waited for, so that a front end can always leave. */
  steer(method: StreamMethod, { stream: id, ...fields }: { stream: RequestId }): void {
    const stream = this.#streams.get(id);
    if (!stream) return;
    const { cols, rows, traits } = { ...stream.request, ...fields };
    Object.assign(stream.request, { cols, rows, traits });
    if (method === "terminal.close") {
      this.#streams.delete(id);
      stream.end();
    }
    const payload = { ...fields, workspace: null, stream: stream.farId } as RequestOf<StreamMethod>;
    if (this.remote.machine.link) this.request(method, payload).catch(() => {});
  }

  type(keys: Keys): Promise<ResponseOf<"terminal.write">> {
    const shortcut = keys.stream == null ? null : this.#streams.get(keys.stream)?.shortcut;
    return shortcut ? shortcut.type(keys) : this.#type(keys);
  }

  /** Keys with a stamp wait for a link that comes straight back, and the stamp keeps them from being typed twice. */
  async #type(keys: Keys): Promise<ResponseOf<"terminal.write">> {
    const { machine, mirror } = this.remote;
    const { stamp } = keys;
    if (!stamp) return machine.link ? this.#write(keys) : Promise.reject(machine.outOfReach());
    const agent = mirror.get(keys.workspace)?.agents.find(({ id }) => id === keys.agent);
    const seen = stamp.seen ?? { pid: agent?.pid ?? null, dialog: agent?.dialog ?? null };
    const line = (keys.stream == null ? null : this.#streams.get(keys.stream)) ?? this;
    try {
      if (machine.link) {
        const typed = await this.#writeInLine(line, keys).catch((error: unknown) => {
          if (!hasCode(error, "unreachable") || machine.link) throw error;
        });
        if (typed) return typed;
      }
      await machine.settled();
      return await this.#writeInLine(line, { ...keys, stamp: { ...stamp, seen } });
    } catch (error) {
      if (hasCode(error, "unreachable")) this.#lostKeysAt.set(line, performance.now());
      throw error;
    }
  }

  end(): void {
    this.remote.machine.off("linked", this.#resume);
    this.#gone.abort();
    for (const stream of this.#streams.values()) stream.end();
    this.#over?.channel.close();
  }

  async #writeInLine(line: FarStream | Visit, keys: Keys): Promise<ResponseOf<"terminal.write">> {
    const lostAt = this.#lostKeysAt.get(line) ?? Number.NEGATIVE_INFINITY;
    if (performance.now() - lostAt > pauseMs) return this.#write(keys);
    const message = `${this.remote.name} is back, but missed the keys before these. Pause, and type again.`;
    throw new FlickmuxError("unreachable", message);
  }

  async #write(keys: Keys): Promise<ResponseOf<"terminal.write">> {
    const stream = keys.stream == null ? undefined : this.#streams.get(keys.stream);
    if (keys.stream != null && !stream)
      throw new FlickmuxError("unknown_stream", "The terminal has moved on since they were typed.");
    if (stream) stream.request.usedAt = Date.now();
    const payload = { ...keys, workspace: pathOf(keys.workspace), stream: stream?.farId };
    return this.request("terminal.write", payload);
  }

  #channelOn(link: Link): Channel {
    if (this.#over?.link !== link) this.#over = { link, channel: link.channel() };
    return this.#over.channel;
  }

  readonly #resume = (link: Link): void => {
    const { name, mirror } = this.remote;
    // To name a workspace that has been closed there would open it again.
    for (const [method, payload] of this.#standing)
      if (mirror.get(`${name}:${payload.workspace}`)) this.tell(method, payload);
    for (const stream of this.#streams.values())
      if (mirror.get(stream.request.workspace)) stream.resume(this.#channelOn(link));
  };
}
