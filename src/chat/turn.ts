import type { HookSignal, Permission } from "../agents/kinds/adapter.js";
import type { SpentRequest } from "../agents/kinds/spending.js";
import { oneAtATime } from "../platform/one-at-a-time.js";
import { toFailure } from "../protocol/errors.js";
import { counted } from "../protocol/words.js";
import type { Draft } from "./draft.js";
import type { Engine, Stage } from "./engine.js";
import { Question } from "./question.js";
import type { Reporter } from "./reporter.js";
import type { Look } from "./transcript.js";
import type { View } from "./view.js";

const shown = { promptLines: 30, detailLines: 6, lineChars: 2000 };

export type Outcome = Extract<HookSignal, { type: "reply" | "failed" | "interrupted" }>;

/** The start of a text that may be very long. */
function startOf(text: string, most: number): string {
  const lines = text.trimEnd().split("\n");
  const kept = lines
    .slice(0, most)
    .map((line) => (line.length > shown.lineChars ? `${line.slice(0, shown.lineChars)}…` : line));
  const more = lines.length - kept.length;
  return [...kept, ...(more > 0 ? [`… and ${counted(more, "more line")}`] : [])].join("\n");
}

export function showPrompt({ transcript }: View, prompt: string): void {
  transcript.space();
  transcript.add("prompt", startOf(prompt, shown.promptLines));
}

/** One prompt on its way through the engine: shows what happens, and reports it. */
export class Turn implements Stage {
  question: Question | null = null;
  /** The titles of the steps that are under way, by id. */
  readonly running = new Map<string, string>();
  readonly #interrupt = new AbortController();
  readonly signal: AbortSignal = this.#interrupt.signal;
  readonly #inOrder = oneAtATime();
  #isOver = false;

  constructor(
    private readonly view: View,
    private readonly reporter: Reporter,
    private readonly draft: Draft,
  ) {}

  /** Resolves when its outcome has been reported. */
  async run(engine: Engine, text: string): Promise<Outcome> {
    showPrompt(this.view, text);
    this.reporter.status("working");
    const signals = [{ type: "prompt", text } as const];
    const { value } = await this.reporter.tell({ signals, sessionId: engine.sessionId });
    const outcome = await this.#answer(engine, text, typeof value === "string" ? value : null);
    await this.end(outcome);
    return outcome;
  }

  interrupt(): void {
    this.#interrupt.abort();
    this.question?.settle(false);
  }

  async end(outcome: Outcome): Promise<void> {
    if (this.#isOver) return;
    for (const title of this.running.values()) this.#show("failed", title);
    this.running.clear();
    if (outcome.type === "failed") this.#show("failed", outcome.message);
    if (outcome.type === "interrupted") this.#show("note", "Interrupted.");
    this.#isOver = true;
    this.question?.settle(false);
    await this.reporter.tell({ signals: [outcome] });
  }

  say(text: string): void {
    this.#stream("reply", text);
  }

  think(text: string): void {
    this.#stream("thought", text);
  }

  note(text: string): void {
    this.#show("note", text);
  }

  step({ id, title, status, detail }: Parameters<Stage["step"]>[0]): void {
    if (this.#isOver) return;
    void this.reporter.tell({ signals: [{ type: "step", id, title, status }] });
    if (status === "done" || status === "failed") {
      this.running.delete(id);
      this.#show(status, startOf(title, 1));
      if (detail?.trim()) this.view.transcript.add("detail", startOf(detail, shown.detailLines));
    } else {
      this.running.set(id, title);
      this.view.changed();
    }
  }

  ask(asked: Pick<Permission, "tool" | "input" | "title">): Promise<boolean> {
    return this.#inOrder(async () => {
      if (this.signal.aborted || this.#isOver) return false;
      const permission = { ...asked, folder: process.cwd(), bySubAgent: false };
      const question = new Question(permission, this.draft.text === "");
      this.question = question;
      question.showIn(this.view.transcript);
      this.reporter.status("blocked", `approve ${asked.title}`);
      void question.offer(this.reporter);
      const allow = await question.answer;
      this.question = null;
      if (this.#isOver) return false;
      if (!this.signal.aborted) this.view.transcript.add("question", allow ? "Yes." : "No.");
      this.reporter.status("working");
      return allow && !this.signal.aborted;
    });
  }

  spent(request: SpentRequest): void {
    void this.reporter.tell({ signals: [], spending: { requests: [request] } });
  }

  async #answer(engine: Engine, prompt: string, context: string | null): Promise<Outcome> {
    try {
      this.signal.throwIfAborted();
      const { text, message } = await engine.answer({ text: prompt, context }, this);
      this.signal.throwIfAborted();
      return { type: "reply", text, message };
    } catch (error) {
      if (this.signal.aborted) return { type: "interrupted" };
      return { type: "failed", message: toFailure(error).message };
    }
  }

  #stream(look: "reply" | "thought", text: string): void {
    if (this.#isOver) return;
    this.view.transcript.stream(look, text);
    this.view.changed();
  }

  #show(look: Look, text: string): void {
    if (this.#isOver) return;
    this.view.transcript.space();
    this.view.transcript.add(look, text);
    this.view.changed();
  }
}
