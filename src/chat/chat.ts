import type { Round } from "../agents/drivers/chat/settings.js";
import { limits } from "../protocol/limits.js";
import { Draft } from "./draft.js";
import type { Engine, Surface } from "./engine.js";
import type { Input } from "./keys.js";
import { Reporter } from "./reporter.js";
import { type Outcome, showPrompt, Turn } from "./turn.js";
import { type Footer, View } from "./view.js";

const statusAfter = { reply: "done", failed: "error", interrupted: "idle" } as const;

/** Takes the user's keys, and has the engine answer one prompt after another. */
export class Chat implements Surface {
  readonly #view: View;
  readonly #reporter: Reporter;
  readonly #draft: Draft;
  readonly #queued: string[] = [];
  #engine: Engine | null = null;
  #turn: Turn | null = null;
  #isFailing = false;

  constructor(tty: NodeJS.WriteStream, rounds: Round[]) {
    this.#draft = new Draft(rounds.map(({ prompt }) => prompt));
    this.#view = new View(tty, () => this.#footer());
    this.#reporter = new Reporter((data) => this.#view.write(data));
    for (const { prompt, reply, status } of rounds) {
      showPrompt(this.#view, prompt);
      this.#view.transcript.stream("reply", reply ?? "");
      if (status !== "done") this.note(`That turn ended as "${status}".`);
    }
    // Without a status, an empty input box would pass for being ready.
    this.#reporter.status("working");
  }

  begin(engine: Engine): void {
    this.#engine = engine;
    this.#reporter.status("idle");
    void this.#work();
  }

  press(input: Input): void {
    const key = "key" in input ? input.key : null;
    const turn = this.#turn;
    this.#view.changed();
    if (turn && (key === "\x1b" || (key === "\x03" && this.#draft.text === ""))) turn.interrupt();
    else if (turn?.question?.takes(input)) return;
    else if (key === "\r") this.#submit();
    else if ("key" in input) this.#draft.press(input.key);
    else this.#draft.insert(input.pasted);
  }

  note(text: string): void {
    this.#view.transcript.space();
    this.#view.transcript.add("note", text);
    this.#view.changed();
  }

  async fail(cause: string): Promise<void> {
    if (this.#isFailing) return;
    this.#isFailing = true;
    if (this.#turn) await this.#turn.end({ type: "failed", message: cause });
    else this.note(cause);
    await this.#reporter.tell({ signals: [], lastWords: cause });
    this.#view.close();
    process.exit(1);
  }

  #submit(): void {
    const { text } = this.#draft;
    if (text.trim() === "") return;
    // Context may come along with a prompt of the service's, which has checked the size itself.
    if (Buffer.byteLength(text) > 2 * limits.promptBytes) {
      this.note("That is too long for a prompt. Put it in a file, and name the file.");
      return;
    }
    this.#queued.push(this.#draft.take());
    void this.#work();
  }

  /** No status comes between queued prompts, or the service would slip one of its own in. */
  async #work(): Promise<void> {
    if (this.#turn || !this.#engine) return;
    let outcome: Outcome | undefined;
    for (let text = this.#queued.shift(); text !== undefined; text = this.#queued.shift()) {
      this.#turn = new Turn(this.#view, this.#reporter, this.#draft);
      outcome = await this.#turn.run(this.#engine, text);
      if (this.#isFailing) return;
      if (outcome.type !== "reply") this.#draft.putBack(this.#queued.splice(0));
    }
    this.#turn = null;
    if (outcome) this.#reporter.status(statusAfter[outcome.type]);
  }

  #footer(): Footer {
    const turn = this.#turn;
    const atRest = this.#engine ? `${this.#engine.title} · Shift+Enter adds a line` : "Starting…";
    return {
      running: [...(turn?.running.values() ?? [])],
      queued: this.#queued,
      draft: this.#draft,
      hint: turn?.question?.hint ?? (turn ? "Working… Esc interrupts" : atRest),
      isAsking: Boolean(turn?.question),
    };
  }
}
