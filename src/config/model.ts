import * as z from "zod";
import { AgentId } from "../protocol/names.js";
import { BaseUrl, KeyVariable } from "./tracing.js";

/** What only a `model` agent's entry has. */
export const modelFields = {
  baseUrl: BaseUrl.optional().describe("A model agent's OpenAI-compatible endpoint."),
  model: z.string().min(1).optional().describe("The model's name there."),
  apiKeyEnv: KeyVariable.optional(),
  fallback: z
    .array(AgentId)
    .max(10)
    .optional()
    .describe("The model agents that answer, in order, when this one's model is unreachable."),
  contextTokens: z
    .int()
    .min(256)
    .max(10_000_000)
    .optional()
    .describe("Its context window. Default: 128,000, or 4,096 on the port of Ollama."),
  timeoutSeconds: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe("How long the model may stay silent. Default: 120."),
  instructions: z.string().max(100_000).optional().describe("Added to its system prompt."),
  tools: z.boolean().optional().describe("False for a model that cannot call any. Default: true."),
  allow: z
    .array(z.string().min(1))
    .optional()
    .describe("Tools that it may use without asking. A name may end in *."),
};
type ModelEntry = z.infer<z.ZodObject<typeof modelFields>> & {
  id: string;
  kind?: string | undefined;
  local?: boolean | undefined;
  env?: Record<string, string> | undefined;
};

/** One model, as the entry with this id has it. */
export interface Endpoint {
  id: string;
  baseUrl: string;
  model: string;
  apiKeyEnv: string | null;
  contextTokens: number | null;
  timeoutMs: number;
  tools: boolean;
  local: boolean | null;
}

export interface ModelSettings {
  /** Its own, and then its fallbacks. */
  endpoints: Endpoint[];
  instructions: string | null;
  allow: string[];
  /** Every model agent's `apiKeyEnv`. Its model and its commands see none of these keys. */
  keyVariables: string[];
}

/** Where a traced model agent finds its way into the model proxy. */
export const doorVariable = "FLICKMUX_MODEL_PROXY";

/** What is wrong with an entry as a model agent, or for having a model agent's fields. */
export function modelProblems(entry: ModelEntry, all: ModelEntry[]): string[] {
  const { id, kind, baseUrl, model, env = {}, fallback = [] } = entry;
  if (kind !== "model")
    return Object.keys(modelFields)
      .filter((field) => field in entry)
      .map((field) => `"${field}" goes with "kind": "model"`);
  const isModel = (name: string): boolean =>
    name !== id && all.some((other) => other.id === name && other.kind === "model");
  return [
    baseUrl && model ? [] : 'a model agent needs "baseUrl" and "model"',
    baseUrl?.match(/\/chat\/completions\/?$/) ? 'take /chat/completions off its "baseUrl"' : [],
    keyVariablesOf(all)
      .filter((name) => name in env)
      .map((name) => `keep the key out of this file: set ${name} in your shell profile`),
    fallback
      .filter((name) => !isModel(name))
      .map((name) => `its fallback "${name}" is not another model agent`),
  ].flat();
}

export function modelSettingsOf(entry: ModelEntry, all: ModelEntry[]): ModelSettings | null {
  if (entry.kind !== "model") return null;
  const fallbacks = [...new Set(entry.fallback)].flatMap((id) =>
    all.filter((one) => one.id === id),
  );
  return {
    endpoints: [entry, ...fallbacks].map(endpointOf),
    instructions: entry.instructions ?? null,
    allow: entry.allow ?? [],
    keyVariables: keyVariablesOf(all),
  };
}

function keyVariablesOf(all: ModelEntry[]): string[] {
  return [...new Set(all.flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []))];
}

function endpointOf({ id, baseUrl = "", model = "", ...entry }: ModelEntry): Endpoint {
  return {
    id,
    baseUrl,
    model,
    apiKeyEnv: entry.apiKeyEnv ?? null,
    contextTokens: entry.contextTokens ?? null,
    timeoutMs: (entry.timeoutSeconds ?? 120) * 1000,
    tools: entry.tools ?? true,
    local: entry.local ?? null,
  };
}
