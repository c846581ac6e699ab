import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { Wire } from "../platform/wire.js";
import { type BypassKeys, type BypassReport, bypassChars } from "../protocol/bypass.js";
import type { TerminalChunk, TerminalNews } from "../protocol/frames.js";
import { methods, type ParsedRequestOf, type ResponseOf } from "../protocol/methods.js";

/** An echo that takes longer goes the usual way, since the network then hides the difference. */
const echoMs = 5;
const Stamp = methods["terminal.stamp"].request;

type Line = Wire<BypassKeys, BypassReport>;
type Keys = ParsedRequestOf<"terminal.write"> & { workspace: string };
type Typed = ResponseOf<"terminal.write">;
type Frame = TerminalChunk | TerminalNews;

/** The socket on which this service stands in for the host of another machine. */
export class Shortcuts {
  readonly byTicket = new Map<string, Shortcut>();
  #server: Server | undefined;

  constructor(private readonly path: string) {}

  get socket(): string {
    this.#server ??= this.#listen();
    return this.path;
  }

  #listen(): Server {
    rmSync(this.path, { force: true });
    const server = createServer((socket) => {
      const line: Line = new Wire(socket.unref(), (keys) => {
        if (!this.byTicket.get(keys?.ticket)?.take(line, keys)) line.send({ type: "refused" });
      });
    });
    // A front end that cannot reach it goes on without.
    return server.on("error", console.error).listen(this.path).unref();
  }
}

/**
 * Lets one stream's key and its echo go ahead of ZeroMQ. The key is then refused all the same, so the
 * front end sends it as usual, and that request gets the outcome of the one that went ahead.
 */
export class Shortcut {
  #offer: { ticket: string; last: Keys } | null = null;
  #ahead: { stamp: Keys["stamp"]; typing: Promise<Typed> } | null = null;
  #echo: { line: Line; ticket: string; agent: string; timer: NodeJS.Timeout } | null = null;
  /** Of each agent's last chunk. */
  readonly #seqs = new Map<string, number>();

  constructor(
    private readonly shortcuts: Shortcuts,
    private readonly write: (keys: Keys) => Promise<Typed>,
    private readonly send: (frame: Frame) => void,
  ) {}

  /** For keys that came the usual way. */
  type(keys: Keys): Promise<Typed> {
    const { stamp, typing } = this.#ahead ?? {};
    const hasGone = stamp && stamp.typist === keys.stamp?.typist && stamp.seq === keys.stamp.seq;
    const outcome = (hasGone && typing) || this.write(keys);
    this.close();
    this.#offer = { ticket: randomUUID(), last: keys };
    const { ticket } = this.#offer;
    this.shortcuts.byTicket.set(ticket, this);
    const { socket } = this.shortcuts;
    this.send({ kind: "bypass", agentId: keys.agent, socket, ticket, stamped: true });
    return outcome;
  }

  /** A ticket is good for one key, so that none overtakes another that was really refused. */
  take(line: Line, { keys: data, stamp: given }: BypassKeys): boolean {
    const stamp = Stamp.safeParse(given).data;
    const offer = this.#offer;
    this.close();
    if (!offer || !stamp || typeof data !== "string" || data.length > bypassChars) return false;
    const typing = this.write({ ...offer.last, data, stamp });
    typing.catch(() => {});
    this.#ahead = { stamp, typing };
    this.#refuse();
    const timer = setTimeout(() => this.#refuse(), echoMs);
    this.#echo = { line, ticket: offer.ticket, agent: offer.last.agent, timer };
    return true;
  }

  /** Before the stream gets it. */
  see(frame: Frame): void {
    if (frame.kind !== "output" && frame.kind !== "screen") return;
    const { kind, agentId, seq = 0, data } = frame;
    if (kind === "output" && this.#echo?.agent === agentId) {
      const { line, ticket } = this.#echo;
      line.sendNow({ type: "output", ticket, after: this.#seqs.get(agentId) ?? 0, seq, data });
      this.#refuse();
    }
    this.#seqs.set(agentId, seq);
  }

  close(): void {
    if (this.#offer) this.shortcuts.byTicket.delete(this.#offer.ticket);
    this.#offer = null;
  }

  #refuse(): void {
    clearTimeout(this.#echo?.timer);
    this.#echo?.line.send({ type: "refused" });
    this.#echo = null;
  }
}
