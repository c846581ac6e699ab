import OpenAI, { type APIError, type ClientOptions } from "openai";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import { through } from "../../agents/kinds/redirect.js";
import { isLoopback } from "../../config/local-only.js";
import { doorVariable, type Endpoint } from "../../config/model.js";
import { manifest } from "../../platform/installation.js";
import { keyOf } from "./keys.js";

/** For the name, the connection and the handshake together. A dead network swallows them silently. */
export const connectMs = 5000;
/** The most that a timer takes. Callers time their own requests. */
const foreverMs = 2 ** 31 - 1;

class Client extends OpenAI {
  /** The library reads only `{ error }`, and servers also answer with its fields, or with a list. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    const first = Array.isArray(body) ? body[0] : body;
    return super.makeStatusError(status, { error: first?.error ?? first }, text, headers);
  }
}

/** Throws if its key is not set. */
export function clientFor(endpoint: Endpoint, env: NodeJS.ProcessEnv): OpenAI {
  const key = keyOf(endpoint, env);
  const door = env[doorVariable];
  const baseURL = door ? through(door, endpoint.baseUrl) : endpoint.baseUrl;
  // In place of the library's, to which it adds what it finds in OPENAI_* variables.
  const headers = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": `flickmux/${manifest.version}`,
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const dispatcher = dispatcherFor(baseURL, env);
  // A prompt goes to the configured address and no other.
  const send: typeof fetch = (url, init) =>
    fetch(url, { ...init, headers, dispatcher, redirect: "manual" });
  return new Client({
    baseURL,
    apiKey: "unused",
    fetch: send as unknown as ClientOptions["fetch"],
    maxRetries: 0,
    timeout: foreverMs,
    logLevel: "off",
  });
}

function dispatcherFor(baseUrl: string, env: NodeJS.ProcessEnv): Dispatcher {
  const timeout = { timeout: connectMs };
  // No connection is kept: one that died in a tunnel would pass for a silent model.
  const options = { pipelining: 0, connect: timeout, headersTimeout: 0, bodyTimeout: 0 };
  if (isLoopback(baseUrl)) return new Agent(options);
  const read = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  return new EnvHttpProxyAgent({
    ...options,
    httpProxy: read("http_proxy"),
    httpsProxy: read("https_proxy"),
    noProxy: read("no_proxy"),
    connectTimeout: connectMs,
    // Most HTTP proxies open tunnels only to port 443.
    proxyTunnel: false,
  });
}
