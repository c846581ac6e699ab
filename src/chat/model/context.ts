// What a model is told in one request. All sizes are estimated tokens.
import type {
  ChatCompletionFunctionTool,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Round } from "../../agents/drivers/chat/settings.js";
import { tokensOf } from "../../files/budget.js";
import type { Attachment } from "../../protocol/attachments.js";
import { limits } from "../../protocol/limits.js";
import { counted } from "../../protocol/words.js";
import type { Prompt } from "../engine.js";
import type { Call } from "./completion.js";
import { cutAllTo, cutTo, shares, sum } from "./cutting.js";
import type { Offer } from "./tools/offer.js";

/** A response that called tools, and what came of each. */
export interface Exchange {
  text: string;
  reasoning: string;
  calls: (Call & { result: string })[];
}

type Described = Pick<Offer, "name" | "description" | "inputSchema">;

/** All that it would be told if there were room. */
export interface Transcript {
  system: string;
  /** The most needed first. */
  tools: Described[];
  /** Oldest first. */
  rounds: Round[];
  /** Of the whole conversation, oldest first. */
  attachments: Attachment[];
  prompt: Prompt;
  exchanges: Exchange[];
}

export interface Fitted {
  messages: ChatCompletionMessageParam[];
  tools: ChatCompletionFunctionTool[];
  tokens: number;
  /** What the budget has cost, in words for the user. */
  cuts: string[];
}

/** What a chat template puts around a message. */
const framing = 4;
/** For the marks of what is left out, and the framing of the system message and the prompt. */
const reserve = 32;
/** With less than this of a text, nothing of use is left. */
const least = 24;
const attachedOpening = "The user attached this earlier. It may have changed since.";

/** Null if not even a part of the prompt fits. */
export function fitRequest(transcript: Transcript, budget: number): Fitted | null {
  const { system, prompt } = transcript;
  const free = budget - reserve - tokensOf(system);
  if (free < Math.min(least, tokensOf(prompt.text))) return null;

  const tools = fitTools(transcript.tools, free / 2);
  const room = free - sum(tools.map(toolCost));
  const given = prompt.context ?? "";
  const wants = [tokensOf(prompt.text), tokensOf(given), exchangesCost(transcript.exchanges)];
  const [forText = 0, forContext = 0, forExchanges = 0] = shares(room, wants);
  const [text, context] = [cutTo(forText, prompt.text), cutTo(forContext, given)];
  const exchanges = fitExchanges(transcript.exchanges, forExchanges);
  const left = room - tokensOf(text) - tokensOf(context) - exchangesCost(exchanges);
  const recent = transcript.rounds.slice(-limits.rounds).map(pairOf);
  const earlier = notIn([prompt.text], transcript.attachments);
  const { pairs, apart, carried } = fitPast(recent, earlier, left);

  const lostCalls = callsIn(transcript.exchanges) - callsIn(exchanges);
  const lostRounds = pairs.length < transcript.rounds.length;
  const messages: ChatCompletionMessageParam[] = [
    { role: "system", content: joined(system, lostRounds && "[cut: earlier rounds]") },
    ...pairs.flatMap(([asked = "", replied = ""]) => [
      { role: "user" as const, content: asked },
      { role: "assistant" as const, content: replied },
    ]),
    {
      role: "user",
      content: joined(context, text, lostCalls > 0 && `[cut: your first ${lostCalls} tool calls]`),
    },
    ...exchanges.flatMap(messagesOf),
  ];
  // Where its round was, and in no message of its own, as some chat templates insist on turns.
  const [, first] = messages;
  if (first && carried) first.content = `${carried}\n\n${first.content}`;
  const lostTools = transcript.tools.length - tools.length;
  const lostPairs = recent.length - pairs.length;
  const cuts = [
    lostTools > 0 && counted(lostTools, "tool"),
    lostPairs > 0 && counted(lostPairs, "earlier round"),
    pairs.some((pair) => !recent.includes(pair)) && "the middle of a long round",
    carried !== textOf(apart) && "some of what was attached earlier",
    exchangesCost(exchanges) < exchangesCost(transcript.exchanges) && "some tool results",
    context !== given && "the middle of what is pinned or handed over",
    text !== prompt.text && "the middle of the prompt",
  ].filter((cut) => cut !== false);
  const tokens = budget - left + sum(pairs.map(pairCost)) + tokensOf(carried);
  return { messages, tools, cuts, tokens };
}

function joined(...paragraphs: (string | false)[]): string {
  return paragraphs.filter(Boolean).join("\n\n");
}

function toolCost(tool: ChatCompletionFunctionTool): number {
  return tokensOf(JSON.stringify(tool));
}

function fitTools(offers: Described[], room: number): ChatCompletionFunctionTool[] {
  let spent = 0;
  return offers
    .slice(0, limits.modelTools)
    .map(({ name, description, inputSchema }) => ({
      type: "function" as const,
      function: { name, description, parameters: withoutBounds(inputSchema) },
    }))
    .filter((tool) => {
      spent += toolCost(tool);
      return spent <= room;
    });
}

/** llama.cpp makes a grammar of the schemas, and fails at a large bound. Each tool checks its own. */
function withoutBounds({ $schema: _, ...schema }: Described["inputSchema"]): typeof schema {
  const isBound = (key: string, value: unknown): boolean =>
    (key === "maxLength" || key === "maxItems") && typeof value === "number";
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (isBound(key, value) ? undefined : value)),
  );
}

/** A prompt and its reply. Some chat templates insist that the two take turns. */
function pairOf({ prompt, reply, status }: Round): string[] {
  const missing = status === "done" ? "[no text]" : `[no reply: this turn ended as ${status}]`;
  return [prompt || "[no text]", reply || missing];
}

function pairCost(pair: string[]): number {
  return sum(pair.map((text) => tokensOf(text) + framing));
}

function notIn(prompts: string[], attachments: Attachment[]): Attachment[] {
  return attachments.filter(
    ({ heading }) => !prompts.some((one) => one.includes(`\n${heading}\n`)),
  );
}

function textOf(attachments: Pick<Attachment, "text">[]): string {
  return attachments.length > 0
    ? joined(attachedOpening, ...attachments.map(({ text }) => text))
    : "";
}

/** An attachment outlasts its round. Those that are `apart` from theirs may take half of the room. */
function fitPast(
  recent: string[][],
  attachments: Attachment[],
  room: number,
): { pairs: string[][]; apart: Attachment[]; carried: string } {
  const apartFrom = (pairs: string[][]): Attachment[] =>
    notIn(
      pairs.map(([asked = ""]) => asked),
      attachments,
    );
  const forRounds = (apart: Attachment[]): number =>
    Math.max(room / 2, room - tokensOf(textOf(apart)));
  let apart: Attachment[] = [];
  let pairs = fitRounds(recent, room);
  // The room that one takes can push out the round of another.
  while (apartFrom(pairs).length > apart.length) {
    apart = apartFrom(pairs);
    pairs = fitRounds(recent, forRounds(apart));
  }
  apart = apartFrom(pairs);
  const left = room - sum(pairs.map(pairCost));
  if (tokensOf(textOf(apart)) <= left) return { pairs, apart, carried: textOf(apart) };
  const fitting = Math.floor(left / (2 * least));
  const texts = fitting > 0 ? apart.slice(-fitting).map(({ text }) => text) : [];
  const cut = cutAllTo(left - least - texts.length, texts).map((text) => ({ text }));
  return { pairs, apart, carried: textOf(cut) };
}

/** The newest that fit. One that could never fit is shortened, or it would push out all before it. */
function fitRounds(pairs: string[][], room: number): string[][] {
  const kept: string[][] = [];
  let left = room;
  for (const [at, whole] of [...pairs.entries()].reverse()) {
    const isHuge = pairCost(whole) > room && left > 4 * least;
    const forOlder = Math.min(left / 2, sum(pairs.slice(0, at).map(pairCost)));
    const pair = isHuge ? cutAllTo(left - forOlder - 2 * framing, whole) : whole;
    left -= pairCost(pair);
    if (left < 0) break;
    kept.unshift(pair);
  }
  return kept;
}

function callsIn(exchanges: Exchange[]): number {
  return sum(exchanges.map(({ calls }) => calls.length));
}

function exchangeCost({ text, reasoning, calls }: Exchange): number {
  const texts = calls.flatMap((call) => [call.name + call.arguments, call.result]);
  return sum([text + reasoning, ...texts].map((one) => tokensOf(one) + framing));
}

function exchangesCost(exchanges: Exchange[]): number {
  return sum(exchanges.map(exchangeCost));
}

/** The latest has most of the room. Older ones shrink to stubs and then go, the oldest first. */
function fitExchanges(exchanges: Exchange[], room: number): Exchange[] {
  const older = exchanges.slice(0, -1);
  const latest = exchanges.at(-1);
  if (!latest || exchangesCost(exchanges) <= room) return exchanges;
  const last = shortened(latest, room - Math.min(room / 4, exchangesCost(older)));
  let over = exchangesCost([...older, last]) - room;
  const stubs = older.map((exchange) => {
    if (over <= 0) return exchange;
    const stub = shortened(exchange, 2 * least * exchange.calls.length);
    over -= exchangeCost(exchange) - exchangeCost(stub);
    return stub;
  });
  while (over > 0 && stubs.length > 0) over -= exchangesCost(stubs.splice(0, 1));
  return [...stubs, last];
}

function shortened(exchange: Exchange, room: number): Exchange {
  if (exchangeCost(exchange) <= room) return exchange;
  const most = Math.max(least, room / 4 / exchange.calls.length);
  const text = cutTo(room / 8, exchange.text);
  const reasoning = cutTo(room / 8, exchange.reasoning);
  // Arguments have to stay JSON.
  const calls = exchange.calls.map((call) => ({
    ...call,
    arguments:
      tokensOf(call.arguments) > most
        ? JSON.stringify({ cut: cutTo(most, call.arguments) })
        : call.arguments,
    result: "",
  }));
  const results = cutAllTo(
    room - exchangeCost({ text, reasoning, calls }),
    exchange.calls.map(({ result }) => result),
  );
  return {
    text,
    reasoning,
    calls: calls.map((call, at) => ({ ...call, result: results[at] ?? "" })),
  };
}

function messagesOf({ text, reasoning, calls }: Exchange): ChatCompletionMessageParam[] {
  const tool_calls = calls.map((call) => ({
    id: call.id,
    type: "function" as const,
    function: { name: call.name, arguments: call.arguments },
    extra_content: call.extra,
  }));
  return [
    {
      role: "assistant",
      content: text,
      tool_calls,
      ...(reasoning && { reasoning_content: reasoning }),
    },
    ...calls.map(({ id, result }) => ({
      role: "tool" as const,
      tool_call_id: id,
      content: result,
    })),
  ];
}
