import { limits } from "../../protocol/limits.js";
import type { Screen } from "../../screen/screen.js";
import type { RunReport } from "../protocol.js";
import { type Journal, sizeOf } from "./journal.js";

/** Together they bound what one run can give the service to parse in one go, at a few milliseconds. */
const markChars = 16 * 1024;
const unreadMarks = 3;

/** Sends a service one run's entries, as fast as it reads them. A slow one never holds the run back. */
export class Feed {
  /** The service can draw each entry after this one. Null while it has no screen to draw on. */
  #drawnThrough: number | null;
  #sinceMark = 0;
  #unread = 0;

  constructor(
    private readonly journal: Journal,
    private readonly screen: Screen,
    private readonly send: (report: RunReport) => void,
    /** The last entry that the service has. Null for a new run, whose screen is blank on both sides. */
    private sent: number | null,
  ) {
    this.#drawnThrough = sent === null ? 0 : null;
  }

  /** Whether the service needs a screen, which has to show every entry so far. */
  get isBehind(): boolean {
    if (this.#drawnThrough === null) return true;
    return this.journal.cutThrough > Math.max(this.sent ?? 0, this.#drawnThrough);
  }

  onRead(): void {
    this.#unread--;
    this.pump();
  }

  pump(): void {
    while (this.#unread < unreadMarks) {
      if (this.isBehind) this.#sendScreen();
      const entry = this.journal.after(this.sent ?? 0);
      if (!entry) return;
      this.send({ type: "entry", entry });
      this.sent = entry.seq;
      this.#sinceMark += sizeOf(entry);
      if (this.#sinceMark < markChars) continue;
      this.send({ type: "mark" });
      this.#sinceMark = 0;
      this.#unread++;
    }
  }

  #sendScreen(): void {
    const { seq } = this.journal;
    const { cols, rows } = this.screen.terminal;
    const data = this.screen.snapshot(limits.scrollbackLines);
    this.send({ type: "screen", seq, snapshot: { cols, rows, data } });
    this.#drawnThrough = seq;
  }
}
