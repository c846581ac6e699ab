import { toFailure } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import type { Reply, Stage } from "../engine.js";
import { make, type Outcome, type Workshop } from "./calls.js";
import type { Completion } from "./completion.js";
import type { Exchange, Transcript } from "./context.js";
import { RequestFailure } from "./failure.js";
import type { Model } from "./model.js";
import { systemPrompt } from "./system-prompt.js";

export interface TurnParts extends Workshop, Pick<Transcript, "rounds" | "attachments" | "prompt"> {
  instructions: string | null;
  stage: Stage;
}

/** So many responses in a row with only malformed calls end the turn. */
const mostMalformed = 5;

const endings: Record<string, string> = {
  length: "The reply is cut short: the model reached its length limit.",
  content_filter: "The reply is cut short by the provider's content filter.",
};

/** One prompt, taken to each model in turn until one can be reached. */
export class ModelTurn {
  #hasToolRun = false;
  /** Why each model before this one did not answer. */
  readonly #passed: string[] = [];

  constructor(private readonly parts: TurnParts) {}

  async takeTo(model: Model, fallbacks: Model[]): Promise<Reply> {
    const [next, ...rest] = fallbacks;
    try {
      return await this.#converse(model, Boolean(next));
    } catch (error) {
      this.parts.stage.signal.throwIfAborted();
      const { message } = toFailure(error);
      this.#passed.push(message);
      const isUnreachable = error instanceof RequestFailure && error.isUnreachable;
      if (!next || !isUnreachable) throw new Error(this.#passed.join(" "));
      if (this.#hasToolRun) {
        const reason = `A tool has already run, so the turn does not fall back to ${next.endpoint.id}.`;
        throw new Error([...this.#passed, reason].join(" "));
      }
      this.parts.stage.note(`${message} Falling back to ${nameOf(next)}.`);
      return this.takeTo(next, rest);
    }
  }

  async #converse(model: Model, hasNext: boolean): Promise<Reply> {
    const { stage, rounds, attachments, prompt, instructions } = this.parts;
    const { id } = model.endpoint;
    const offers = model.endpoint.tools ? this.parts.offers : [];
    const system = systemPrompt(offers.length > 0, instructions);
    const exchanges: Exchange[] = [];
    let cutNote = "";
    const onCuts = (cuts: string[]): void => {
      const note = `Cut to fit the context window of ${id}: ${cuts.join(", ")}.`;
      if (cuts.length === 0 || note === cutNote) return;
      cutNote = note;
      stage.note(note);
    };

    for (let malformed = 0; malformed < mostMalformed; ) {
      if (exchanges.length === limits.modelRequests)
        throw new Error(`${id} was stopped after ${exchanges.length} rounds of tool calls.`);
      const completion = await model.complete(
        { system, tools: offers, rounds, attachments, prompt, exchanges },
        { stage, hasFallback: hasNext && !this.#hasToolRun, onCuts },
      );
      if (completion.calls.length === 0) return this.#replyOf(completion, model, cutNote);
      const outcomes: Outcome[] = [];
      for (const call of completion.calls) {
        stage.signal.throwIfAborted();
        outcomes.push(await make(call, { ...this.parts, offers }, stage));
      }
      this.#hasToolRun ||= outcomes.some(({ fate }) => fate === "ran");
      malformed = outcomes.every(({ fate }) => fate === "malformed") ? malformed + 1 : 0;
      const { text, reasoning } = completion;
      exchanges.push({ text, reasoning, calls: outcomes.map(({ call }) => call) });
    }
    throw new Error(
      `${id} made ${mostMalformed} malformed tool calls in a row. If its model cannot call tools, give it "tools": false in agents.json.`,
    );
  }

  #replyOf({ reply: text, finish }: Completion, model: Model, cutNote: string): Reply {
    const ending = endings[finish] ?? (text.trim() ? "" : "The model gave no text.");
    if (ending) this.parts.stage.note(ending);
    const fallback = this.#passed.length > 0 && `The fallback ${nameOf(model)} answered.`;
    const message = [...this.#passed, fallback, cutNote, ending].filter(Boolean).join(" ");
    return { text: this.parts.redact(text), ...(message && { message }) };
  }
}

function nameOf({ endpoint }: Model): string {
  return `${endpoint.id} (${endpoint.model})`;
}
