import { randomUUID } from "node:crypto";

/** A message of any API, as text. A tool's result has the role `tool`. */
export interface Message {
  role: "user" | "assistant" | "tool";
  text: string;
}

export interface ToolCall {
  tool: string;
  /** Chat Completions only: a string is sent as it is, so it can be malformed. */
  input: object | string;
  /** Responses only: the group that the tool was offered in. */
  namespace?: string;
}

/** What a response says that it used. The input includes what was read from and written to the cache. */
export interface Tokens {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
}

type Send = (type: string, fields?: object) => void;

export interface Stream {
  text(chunk: string): void;
  call(call: ToolCall): void;
  end(): void;
}

/** One model API: how to read its requests and stream its answers. */
export interface Dialect {
  messages(body: any): Message[];
  open(send: Send, model: string, tokens: Tokens): Stream;
  /** An event as it is written, if not with its type as its name. */
  frame?(type: string, fields?: object): string;
}

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function textOf(content: any): string {
  if (typeof content === "string") return content;
  return (content ?? []).map((block: any) => block.text ?? textOf(block.content)).join("\n");
}

export const anthropicMessages: Dialect = {
  messages: (body) =>
    body.messages.map(({ role, content }: any): Message => {
      const isResult = Array.isArray(content) && content[0]?.type === "tool_result";
      const speaker = role === "assistant" ? role : "user";
      return { role: isResult ? "tool" : speaker, text: textOf(content) };
    }),

  open(send, model, tokens) {
    const usage = {
      input_tokens: tokens.inputTokens - tokens.cacheReadTokens - tokens.cacheWriteTokens,
      cache_read_input_tokens: tokens.cacheReadTokens,
      cache_creation_input_tokens: tokens.cacheWriteTokens,
      output_tokens: 1,
    };
    let index = -1;
    let inText = false;
    let called = false;
    const startBlock = (content_block: object): void => {
      if (index >= 0) send("content_block_stop", { index });
      send("content_block_start", { index: ++index, content_block });
    };
    send("message_start", {
      message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
    });
    return {
      text(text) {
        if (!inText) startBlock({ type: "text", text: "" });
        inText = true;
        send("content_block_delta", { index, delta: { type: "text_delta", text } });
      },
      call({ tool, input }) {
        startBlock({ type: "tool_use", id: newId("toolu"), name: tool, input: {} });
        inText = false;
        called = true;
        const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
        send("content_block_delta", { index, delta });
      },
      end() {
        if (index >= 0) send("content_block_stop", { index });
        send("message_delta", {
          delta: { stop_reason: called ? "tool_use" : "end_turn" },
          usage: { ...usage, output_tokens: tokens.outputTokens },
        });
        send("message_stop");
      },
    };
  },
};

export const openAiResponses: Dialect = {
  messages: (body) =>
    body.input.map(({ type, role, content, output }: any): Message => {
      if (type?.endsWith("_output")) return { role: "tool", text: textOf(output) };
      return { role: role && role !== "assistant" ? "user" : "assistant", text: textOf(content) };
    }),

  open(send, _, tokens) {
    const id = newId("resp");
    let message: { id: string; text: string } | null = null;
    const item = (id: string, text: string): object => ({
      item: { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] },
    });
    const endMessage = (): void => {
      if (message) send("response.output_item.done", item(message.id, message.text));
      message = null;
    };
    send("response.created", { response: { id } });
    return {
      text(delta) {
        if (!message) {
          message = { id: newId("msg"), text: "" };
          send("response.output_item.added", item(message.id, ""));
        }
        message.text += delta;
        send("response.output_text.delta", { item_id: message.id, delta });
      },
      call({ tool, input, namespace }) {
        endMessage();
        const call = { call_id: newId("call"), name: tool, arguments: JSON.stringify(input) };
        send("response.output_item.done", { item: { type: "function_call", namespace, ...call } });
      },
      end() {
        endMessage();
        const usage = {
          input_tokens: tokens.inputTokens,
          input_tokens_details: {
            cached_tokens: tokens.cacheReadTokens,
            cache_write_tokens: tokens.cacheWriteTokens,
          },
          output_tokens: tokens.outputTokens,
          output_tokens_details: { reasoning_tokens: 3 },
          total_tokens: tokens.inputTokens + tokens.outputTokens,
        };
        send("response.completed", { response: { id, usage } });
      },
    };
  },
};

export const chatCompletions: Dialect = {
  messages: (body) =>
    body.messages.map(({ role, content }: any): Message => {
      const speaker = role === "assistant" || role === "tool" ? role : "user";
      return { role: speaker, text: textOf(content) };
    }),

  frame: (type, fields) =>
    `data: ${fields ? JSON.stringify({ object: type, ...fields }) : type}\n\n`,

  open(send, model, tokens) {
    const head = { id: newId("chatcmpl"), created: Math.floor(Date.now() / 1000), model };
    const chunk = (delta: object, finish_reason: string | null = null): void =>
      send("chat.completion.chunk", { ...head, choices: [{ index: 0, delta, finish_reason }] });
    let calls = 0;
    chunk({ role: "assistant", content: "" });
    return {
      text: (content) => chunk({ content }),
      call({ tool, input }) {
        const index = calls++;
        const text = typeof input === "string" ? input : JSON.stringify(input);
        const start = { name: tool, arguments: "" };
        chunk({ tool_calls: [{ index, id: newId("call"), type: "function", function: start }] });
        for (const piece of [text.slice(0, 5), text.slice(5)])
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
      },
      end() {
        chunk({}, calls > 0 ? "tool_calls" : "stop");
        const usage = {
          prompt_tokens: tokens.inputTokens,
          prompt_tokens_details: {
            cached_tokens: tokens.cacheReadTokens,
            cache_write_tokens: tokens.cacheWriteTokens,
          },
          completion_tokens: tokens.outputTokens,
          total_tokens: tokens.inputTokens + tokens.outputTokens,
        };
        send("chat.completion.chunk", { ...head, choices: [], usage });
        send("[DONE]");
      },
    };
  },
};
