import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { profileOf } from "../agents/kinds/profiles.js";
import {
  type Program,
  type Redirect,
  type Redirection,
  through,
} from "../agents/kinds/redirect.js";
import type { AgentDefinition } from "../config/agents.js";
import { configFoldersOf } from "../config/config-folders.js";
import { parseJsonc, readPlainFile, readText } from "../config/jsonc.js";
import { doorVariable, type ModelSettings } from "../config/model.js";
import { BaseUrl } from "../config/tracing.js";
import { withUsualNames } from "../platform/programs.js";
import { isCodingKind } from "../protocol/kinds.js";
import type { Grant, Network } from "./messages.js";

/** What it takes to trace one launch. */
export interface Plan {
  grant: Grant;
  /** The program as it has to start, once the proxy has the grant. */
  redirected(port: number): Program;
}

/** Any other program is given what the official clients read. */
const redirectPlain: Redirect = ({ env }) => {
  const openAi = env.OPENAI_BASE_URL || "https://api.openai.com/v1";
  const anthropic = env.ANTHROPIC_BASE_URL || "https://api.anthropic.com";
  return {
    upstreams: [openAi, anthropic],
    env,
    apply: ({ url }) => ({
      env: { OPENAI_BASE_URL: through(url, openAi), ANTHROPIC_BASE_URL: through(url, anthropic) },
    }),
  };
};

/** A model agent has a base URL for each of its models, and takes them through the door itself. */
function redirectModel({ endpoints }: ModelSettings): Redirect {
  return ({ env }) => ({
    upstreams: endpoints.map(({ baseUrl }) => baseUrl),
    env,
    apply: ({ url }) => ({ env: { [doorVariable]: url } }),
  });
}

/** Finds where the program would send its model requests. Throws if they cannot be traced. */
export async function planFor(
  program: Program,
  definition: AgentDefinition,
  { cwd, workspace, id }: { cwd: string; workspace: string; id: string },
): Promise<Plan> {
  const since = Date.now();
  const { kind, trace, model } = definition;
  const redirect: Redirect = isCodingKind(kind)
    ? (await import(/* @vite-ignore */ `../agents/kinds/${kind}/redirect.js`)).redirect
    : model
      ? redirectModel(model)
      : redirectPlain;
  const profile = profileOf(kind);
  const configFolder = profile ? configFoldersOf(profile, { ...program, cwd }).own : "";
  const redirection = redirect({
    ...program,
    folder: cwd,
    workspace,
    configFolder,
    readText: readPlainFile,
    parseJsonc,
  });
  const { upstreams, env, secretIn } = redirection;
  const grant: Grant = {
    secret: randomBytes(24).toString("base64url"),
    secretIn,
    owner: { workspace, agentId: id, since },
    origins: upstreams && [...new Set(upstreams.map(originOf))],
    network: networkOf(env, cwd),
    detours: (trace?.upstreams ?? []).map((one) => ({
      ...one,
      key: one.apiKeyEnv && env[one.apiKeyEnv],
    })),
    keepsBodies: trace?.bodies ?? false,
  };
  return { grant, redirected: (port) => redirected(program, redirection, grant, port) };
}

function redirected(program: Program, { apply }: Redirection, grant: Grant, port: number): Program {
  const { secret, secretIn, network } = grant;
  const hosts =
    network.noProxy === "*" ? "*" : [network.noProxy, "127.0.0.1"].filter(Boolean).join(",");
  const bypass = { NO_PROXY: hosts, no_proxy: hosts };
  const changed = apply({
    secret,
    url: `http://127.0.0.1:${port}/${secretIn ? "-" : secret}`,
    bypass,
  });
  return {
    args: changed.args ?? program.args,
    env: withUsualNames({ ...program.env, ...bypass, ...changed.env }),
    files: { ...program.files, ...changed.files },
  };
}

function originOf(upstream: string): string {
  const problem = BaseUrl.safeParse(upstream).error?.issues[0]?.message;
  // The URL is not repeated, as it may hold a key.
  if (problem) throw new Error(`the base URL of its model will not do: ${problem}`);
  return new URL(upstream).origin;
}

function networkOf(env: NodeJS.ProcessEnv, folder: string): Network {
  const read = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const proxyIn = (name: string): string => {
    const given = read(name) || read("all_proxy");
    if (!given.includes("://")) return given && `http://${given}`;
    // Names are always left to a SOCKS proxy to look up, which is what the h asks for.
    const url = given.replace(/^socks5h:/i, "socks5:");
    if (/^(https?|socks5?):/i.test(url)) return url;
    throw new Error(
      `its ${read(name) ? name.toUpperCase() : "ALL_PROXY"} is neither an HTTP nor a SOCKS5 proxy`,
    );
  };
  const files = [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE];
  const certificates = files.flatMap((file) => (file && readText(resolve(folder, file))) || []);
  return {
    httpProxy: proxyIn("http_proxy"),
    httpsProxy: proxyIn("https_proxy"),
    noProxy: read("no_proxy"),
    certificates: certificates.join("\n") || null,
  };
}
