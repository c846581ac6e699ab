import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import type { Endpoint } from "../../config/model.js";
import { toFailure } from "../../protocol/errors.js";
import { connectMs } from "./client.js";
import type { Redact } from "./keys.js";

/** What an overflow error tells, in the model's own tokens. */
export interface Overflow {
  window: number | null;
  sent: number | null;
}

export type Trouble =
  /** No connection, or none that lasted until the response began. */
  | { type: "unconnected" }
  /** 408, 429 or 5xx. */
  | { type: "busy"; waitMs: number | null }
  /** It fell silent, or its response ended early. */
  | { type: "broken" }
  | ({ type: "overflow" } & Overflow)
  /** It is there, and will not take this request. */
  | { type: "refused" };

/** Why a request gave no answer. The message is a sentence that names the endpoint. */
export class RequestFailure extends Error {
  constructor(
    readonly trouble: Trouble,
    message: string,
  ) {
    super(message);
  }

  /** Whether a fallback may take the turn. */
  get isUnreachable(): boolean {
    return ["unconnected", "busy", "broken"].includes(this.trouble.type);
  }
}

const quotedChars = 400;

const overflowWords =
  /context[ _](length|size|window)|(prompt|input) is too long|maximum prompt length|input token count|reduce the length/i;
const windowPatterns = [
  /"n_ctx":(\d+)/,
  /(?:context (?:length|size|window)|prompt length|tokens allowed)(?: is| of)?(?: only)? \(?(\d+)/i,
  /(\d+) maximum/,
];
const sentPatterns = [
  /"n_prompt_tokens":(\d+)/,
  /(?:resulted in|requested(?: about)?|request has|too long:|token count) \(?(\d+)/i,
];
const toolWords =
  /not support (tool|function)|(tools?|tool use|function calling) (is |are )?not (supported|enabled)|support tool use|--jinja|enable-auto-tool-choice/i;

/** What the client library or the stream threw. */
export function failureOf(error: unknown, endpoint: Endpoint, redact: Redact): RequestFailure {
  if (error instanceof RequestFailure) return error;
  const { id, baseUrl } = endpoint;
  // Redacted first, as the cut could leave half a key.
  const quote = (text: string): string =>
    redact(text)
      .replace(/\s+/g, " ")
      .slice(0, quotedChars)
      .replace(/[. ]+$/, "");
  if (error instanceof APIConnectionError) {
    const isLate = error instanceof APIConnectionTimeoutError;
    const cause = isLate ? `no connection within ${connectMs / 1000} s` : quote(causeOf(error));
    const message = `${id} cannot be reached at ${baseUrl}: ${cause}.`;
    return new RequestFailure({ type: "unconnected" }, message);
  }
  if (!(error instanceof APIError)) {
    const message = `The response of ${id} broke off: ${quote(causeOf(error))}.`;
    return new RequestFailure({ type: "broken" }, message);
  }
  const told = `${error.message} ${JSON.stringify(error.error)}`;
  const lacksTools = endpoint.tools && toolWords.test(told);
  const trouble: Trouble = lacksTools ? { type: "refused" } : troubleOf(error, told);
  const advice = lacksTools
    ? `If its model cannot call tools, give ${id} "tools": false in agents.json.`
    : adviceFor(error.status, endpoint);
  return new RequestFailure(trouble, `${id} answered: ${quote(error.message)}. ${advice}`.trim());
}

/** An error inside a stream has no status. */
function troubleOf({ status, headers }: APIError, told: string): Trouble {
  if (status !== 429 && overflowWords.test(told)) {
    const numberBy = (patterns: RegExp[]): number | null =>
      Number(patterns.map((pattern) => pattern.exec(told)?.[1]).find(Boolean)) || null;
    return { type: "overflow", window: numberBy(windowPatterns), sent: numberBy(sentPatterns) };
  }
  if (status === 413) return { type: "overflow", window: null, sent: null };
  if (!status) return { type: "broken" };
  if (status !== 408 && status !== 429 && status < 500) return { type: "refused" };
  return { type: "busy", waitMs: waitOf(headers?.get("retry-after")) };
}

/** Retry-After is in seconds, or a date. */
function waitOf(header: string | null | undefined): number | null {
  if (!header) return null;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? null : Math.max(0, ms);
}

function adviceFor(status: number | undefined, { id, apiKeyEnv }: Endpoint): string {
  if (status === 401 || status === 403)
    return apiKeyEnv
      ? `Check the key in ${apiKeyEnv}.`
      : `Name the variable with its key as "apiKeyEnv" of ${id} in agents.json.`;
  if (status === 404)
    return 'Check its "model" and its "baseUrl", which usually ends in /v1. `flickmux doctor` lists the models.';
  if (status && status >= 300 && status < 400)
    return 'Redirects are not followed: give the final address as its "baseUrl".';
  return "";
}

/** "fetch failed" wraps the reason, and a host with several addresses has one for each. */
function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  return error instanceof Error && error.cause ? causeOf(error.cause) : toFailure(error).message;
}
