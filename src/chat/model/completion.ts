import { randomBytes, randomUUID } from "node:crypto";
import * as z from "zod";
import { type SpentRequest, tokens } from "../../agents/kinds/spending.js";
import type { Stage } from "../engine.js";
import { ThinkTags } from "./think-tags.js";

export interface Call {
  id: string;
  name: string;
  /** As the model wrote them, so not always JSON. */
  arguments: string;
  /** Gemini signs a call here, and refuses the next request without that. */
  extra?: unknown;
}

// Servers differ in what they leave out and what they send as null.
const text = z.string().catch("");

const CallPiece = z.object({
  index: z.int().optional().catch(undefined),
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});

const Delta = z.object({
  content: text,
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  tool_calls: z.array(CallPiece).nullish(),
});

const Usage = z.object({
  prompt_tokens: tokens,
  completion_tokens: tokens,
  prompt_tokens_details: z.object({ cached_tokens: tokens, cache_write_tokens: tokens }).nullish(),
});

const Chunk = z.object({
  model: text,
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: Usage.nullish().catch(null),
});

/** One response, put together from its chunks. */
export class Completion {
  /** With any reasoning in tags, which its model wants back along with the results of its calls. */
  text = "";
  /** Its `reasoning_content`, which DeepSeek wants back along with the results of its calls. */
  reasoning = "";
  /** Empty until it is whole. */
  finish = "";
  /** Of all that it has streamed. */
  chars = 0;
  readonly calls: Call[] = [];
  readonly #byIndex = new Map<number, Call>();
  readonly #tags: ThinkTags;
  #usage: z.infer<typeof Usage> | null = null;

  constructor(
    private model: string,
    private readonly stage: Pick<Stage, "say" | "think">,
  ) {
    this.#tags = new ThinkTags(stage);
  }

  add(data: unknown): void {
    const chunk = Chunk.safeParse(data).data;
    if (!chunk) throw new Error("it sent something other than a Chat Completions chunk");
    this.model = chunk.model || this.model;
    this.#usage = chunk.usage ?? this.#usage;
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    if (finish_reason === "error") throw new Error("it ended with an error");
    this.finish ||= finish_reason ?? "";
    if (!delta) return;
    const thought = delta.reasoning_content || delta.reasoning;
    const said = delta.content || delta.refusal;
    if (thought) this.stage.think(thought);
    if (said) this.#tags.add(said);
    this.reasoning += delta.reasoning_content;
    this.text += said;
    this.chars += thought.length + said.length;
    for (const piece of delta.tool_calls ?? []) this.#addToCall(piece);
  }

  /** No more will come. */
  end(): void {
    this.#tags.end();
  }

  /** Its text without reasoning. */
  get reply(): string {
    return this.#tags.reply;
  }

  /** Null if the server did not say. */
  get spent(): SpentRequest | null {
    const usage = this.#usage;
    if (!usage) return null;
    return {
      // Ollama's own ids repeat.
      id: randomUUID(),
      model: this.model,
      inputTokens: usage.prompt_tokens,
      cacheReadTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
      cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
      outputTokens: usage.completion_tokens,
    };
  }

  #addToCall({ index, id, function: named, extra_content }: z.infer<typeof CallPiece>): void {
    let call = index === undefined ? this.calls.at(-1) : this.#byIndex.get(index);
    // Some servers give no index, or the same to every call. A new id and name then begin the next.
    if (!call || (named?.name && call.name && (id ? id !== call.id : index === undefined))) {
      const isUsable = id && this.calls.every((other) => other.id !== id);
      call = { id: isUsable ? id : randomBytes(6).toString("hex"), name: "", arguments: "" };
      this.calls.push(call);
      if (index !== undefined) this.#byIndex.set(index, call);
    }
    const given = named?.arguments ?? "";
    const more = typeof given === "string" ? given : JSON.stringify(given);
    call.name ||= named?.name ?? "";
    call.arguments += more;
    call.extra ??= extra_content ?? undefined;
    this.chars += more.length;
  }
}
