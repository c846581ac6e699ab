import { Wire } from "../platform/wire.js";
import { type BypassKeys, type BypassReport, bypassChars } from "../protocol/bypass.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { TerminalNews } from "../protocol/frames.js";
import type { KeyStamp } from "../protocol/key-queue.js";

export type Echo = Extract<BypassReport, { type: "output" }>;
type Grant = Extract<TerminalNews, { kind: "bypass" }>;
type Answer = "typed" | "refused" | "lost";

/** Sends keys straight to the host while the service allows it, and keeps them in order either way. */
export class Bypass {
  #grant: Grant | null = null;
  #line: { socket: string; wire: Wire<BypassReport, BypassKeys>; isOpen: boolean } | null = null;
  /** For the keys that the host has yet to answer, oldest first. They all have one ticket. */
  readonly #waiting: { ticket: string; settle(answer: Answer): void }[] = [];
  /** Settles when the last keys that went to the host, or waited behind such, have been dealt with. */
  #last: Promise<unknown> | null = null;
  /** Keys that have gone to the service, or will, and that it has yet to confirm. */
  #viaService = 0;

  constructor(private readonly onEcho: (agentId: string, echo: Echo) => void) {}

  get pending(): Promise<unknown> | null {
    return this.#last;
  }

  open(grant: Grant): void {
    this.#grant = grant;
    // One that could not be reached, as from another machine, is not tried again.
    if (this.#line?.socket === grant.socket) return;
    this.#line?.wire.destroy();
    const wire = new Wire<BypassReport, BypassKeys>(grant.socket, (report) =>
      this.#receive(report),
    );
    const line = { socket: grant.socket, wire, isOpen: false };
    this.#line = line;
    wire.socket.unref().once("connect", () => {
      line.isOpen = true;
    });
    void wire.closed.then(() => {
      line.isOpen = false;
      for (const { settle } of this.#waiting.splice(0)) settle("lost");
    });
  }

  /** The next keys go to the service, which may offer it again. */
  giveUp(): void {
    this.#grant = null;
  }

  /** Keys that are on their way still get their answers. */
  close(): void {
    this.giveUp();
    void Promise.resolve(this.#last).then(() => this.#line?.wire.destroy());
  }

  send(
    agent: string | null,
    data: string | Uint8Array,
    viaService: () => Promise<unknown>,
    stamp?: KeyStamp,
    onSent?: (stamp: KeyStamp) => void,
  ): Promise<unknown> {
    const grant = this.#grant;
    // Keys with an older ticket may yet be refused, and then have to go the long way.
    const [oldest] = this.#waiting;
    const wouldOvertake = this.#viaService > 0 || (oldest && oldest.ticket !== grant?.ticket);
    const mayPass = this.#line?.isOpen && grant?.agentId === agent && !wouldOvertake;
    // A line and its Enter in one piece would run before the service could see where it was typed.
    const isKey =
      typeof data === "string" &&
      (data.length === 1 || (data.length <= bypassChars && !/[\r\n]/.test(data)));
    if (!grant || !mayPass || !isKey) return this.#byService(viaService);

    const { ticket } = grant;
    this.#line?.wire.sendNow({ ticket, keys: data, stamp: grant.stamped ? stamp : undefined });
    if (stamp) onSent?.(stamp);
    const answer = new Promise<Answer>((settle) => this.#waiting.push({ ticket, settle }));
    this.#after(answer);
    return answer.then((how) => {
      if (how === "typed") return {};
      if (how === "refused" || grant.stamped) return this.#count(viaService());
      throw new FlickmuxError("agent_not_running", "The process that held the agent died.");
    });
  }

  #byService(viaService: () => Promise<unknown>): Promise<unknown> {
    const before = this.#last;
    if (!before) return this.#count(viaService());
    const sent = before.then(() => [viaService()] as const);
    this.#after(sent);
    return this.#count(sent.then(([confirmed]) => confirmed));
  }

  #count(confirmed: Promise<unknown>): Promise<unknown> {
    this.#viaService++;
    return confirmed.finally(() => this.#viaService--);
  }

  #after(step: Promise<unknown>): void {
    const last = step.then(() => {
      if (this.#last === last) this.#last = null;
    });
    this.#last = last;
  }

  #receive(report: BypassReport): void {
    if (report.type === "output") {
      if (report.ticket === this.#grant?.ticket) this.onEcho(this.#grant.agentId, report);
    } else if (report.type === "typed" || report.type === "refused") {
      if (report.type === "refused") this.giveUp();
      this.#waiting.shift()?.settle(report.type);
    }
  }
}
