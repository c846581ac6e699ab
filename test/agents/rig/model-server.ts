import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { Feed } from "../../support/feed.js";
import {
  anthropicMessages,
  chatCompletions,
  type Dialect,
  type Message,
  openAiResponses,
  type Tokens,
  type ToolCall,
} from "./dialects.js";

export interface ModelRequest {
  // The API's own JSON.
  body: any;
  headers: IncomingMessage["headers"];
  messages: Message[];
  /** The marker of the script that answered, if one did. */
  marker: string | null;
  /** `performance.now()` when the last text was written. */
  lastTokenAt: number | null;
  /** What its response reports, if that gets to its end. It differs from one to the next. */
  tokens: Tokens;
}

/**
 * A string is streamed as text. A function is awaited, which pauses the stream, and a string that
 * it returns is streamed too. An error has to come first, and takes the place of the response.
 */
export type Part =
  string | ToolCall | { error: string; retry?: boolean } | ((request: ModelRequest) => unknown);

const dialects: Record<string, Dialect> = {
  "/v1/messages": anthropicMessages,
  "/v1/responses": openAiResponses,
  "/v1/chat/completions": chatCompletions,
};

const namedEvent = (type: string, fields?: object): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

/** Far below any context window, so that no CLI compacts its conversation. */
function tokensOf(count: number): Tokens {
  return {
    inputTokens: 1500 + 37 * count,
    cacheReadTokens: 900 + 13 * count,
    cacheWriteTokens: 200 + 7 * count,
    outputTokens: 40 + 3 * count,
  };
}

export function sumOf(requests: { tokens: Tokens }[]): Tokens {
  const total = (name: keyof Tokens) => requests.reduce((sum, { tokens }) => sum + tokens[name], 0);
  return {
    inputTokens: total("inputTokens"),
    cacheReadTokens: total("cacheReadTokens"),
    cacheWriteTokens: total("cacheWriteTokens"),
    outputTokens: total("outputTokens"),
  };
}

/** A model on loopback that says what it is scripted to, in each of the three APIs. */
export class ModelServer {
  /** The requests of conversations. Those that offer no tools only ask for a title. */
  readonly requests = new Feed<ModelRequest>();
  /**
   * Each befalls one of the next requests of conversations: a status, a stream that breaks, or a
   * function that writes the whole response.
   */
  readonly mishaps: (429 | 500 | "break" | ((response: ServerResponse) => unknown))[] = [];
  /** What `/v1/models` lists. */
  models = ["scripted"];
  /** For a client that asks for no titles: a request without tools is of a conversation too. */
  takesAll = false;
  #answered = 0;
  readonly #scripts = new Map<string, Part[][]>();
  readonly #server = createServer({ noDelay: true }, (request, response) => {
    this.#answer(request, response).catch((error) => response.destroy(error));
  });

  async start(port = 0): Promise<this> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /**
   * Scripts the turn whose prompt holds `marker`: a response to the prompt, then one to each round
   * of tool results. The choice depends on the request alone, so a retry gets the same answer.
   */
  when(marker: string, ...responses: Part[][]): void {
    this.#scripts.set(marker, responses);
  }

  /** The sum of what it has reported for one script. */
  tokensFor(marker: string): Tokens {
    return sumOf(this.requests.items.filter((request) => request.marker === marker));
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #choose(messages: Message[]): { marker: string | null; parts: Part[] } {
    // What was said between the model's responses, the latest first.
    const rounds = messages
      .map(({ role, text }) => (role === "assistant" ? "\0" : `${text}\n`))
      .join("")
      .split(/\0+/)
      .reverse();
    for (const [round, text] of rounds.entries()) {
      // The newest script wins, since a hand-off quotes earlier prompts.
      const marker = [...this.#scripts.keys()].findLast((marker) => text.includes(marker));
      if (marker === undefined) continue;
      const parts = this.#scripts.get(marker)?.[round];
      if (parts) return { marker, parts };
      break;
    }
    return { marker: null, parts: ["Nothing was scripted for this."] };
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = new URL(incoming.url ?? "", "http://model");
    if (pathname === "/v1/models") {
      response.writeHead(200, { "content-type": "application/json" });
      const data = this.models.map((id) => ({ id, object: "model" }));
      return void response.end(JSON.stringify({ object: "list", data }));
    }
    const dialect = dialects[pathname];
    if (!dialect || incoming.method !== "POST") return void response.writeHead(404).end();

    const body: any = await json(incoming);
    const messages = dialect.messages(body);
    const isConversation = this.takesAll || body.tools?.length > 0;
    const { marker, parts } = this.#choose(isConversation ? messages : []);
    const tokens = tokensOf(this.#answered++ % 200);
    const { headers } = incoming;
    const request: ModelRequest = { body, headers, messages, marker, lastTokenAt: null, tokens };
    if (isConversation) this.requests.push(request);

    const mishap = isConversation ? this.mishaps.shift() : undefined;
    if (typeof mishap === "function") return void (await mishap(response));
    if (typeof mishap === "number") {
      const error = {
        type: mishap === 429 ? "rate_limit_error" : "api_error",
        message: "Not now.",
      };
      response.writeHead(mishap, { "content-type": "application/json", "retry-after": "0" });
      return void response.end(JSON.stringify({ type: "error", error }));
    }

    const [first] = parts;
    if (typeof first === "object" && "error" in first) {
      const error = {
        type: first.retry ? "api_error" : "invalid_request_error",
        message: first.error,
      };
      response.writeHead(first.retry ? 500 : 400, { "content-type": "application/json" });
      return void response.end(JSON.stringify({ type: "error", error }));
    }

    response.writeHead(200, { "content-type": "text/event-stream" });
    const { frame = namedEvent } = dialect;
    const stream = dialect.open((...event) => response.write(frame(...event)), body.model, tokens);
    if (mishap === "break") {
      stream.text("Half a");
      return void response.socket?.destroySoon();
    }
    for (const part of parts) {
      const said = typeof part === "function" ? await part(request) : part;
      if (typeof said === "string") {
        stream.text(said);
        request.lastTokenAt = performance.now();
      } else if (typeof part === "object" && "tool" in part) stream.call(part);
    }
    stream.end();
    response.end();
  }
}
