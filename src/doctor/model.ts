import { APIError } from "openai";
import { clientFor } from "../chat/model/client.js";
import { failureOf } from "../chat/model/failure.js";
import { keyOf, redactor } from "../chat/model/keys.js";
import type { AgentDefinition } from "../config/agents.js";
import type { Endpoint } from "../config/model.js";
import { toFailure } from "../protocol/errors.js";
import { type Finding, failure, ok, warning } from "./finding.js";

const answerMs = 10_000;
const shownModels = 30;

/** Asks a model agent's own endpoint for its models. Each fallback is an agent, and has its own check. */
export async function checkModel(
  agent: AgentDefinition,
  endpoint: Endpoint,
  base: NodeJS.ProcessEnv,
): Promise<Finding> {
  const { id, baseUrl, model } = endpoint;
  const check = `agent ${id}`;
  const env = { ...base, ...agent.env };
  try {
    keyOf(endpoint, env);
  } catch (error) {
    return failure(check, toFailure(error).message, "Export it in your shell's profile.");
  }

  const redact = redactor(agent.model?.keyVariables ?? [], env);
  const signal = AbortSignal.timeout(answerMs);
  let names: string[] | null;
  try {
    names = namesIn(await clientFor(endpoint, env).get("/models", { signal }));
  } catch (error) {
    const { message } = failureOf(error, endpoint, redact);
    const status = error instanceof APIError ? error.status : undefined;
    const cause = signal.aborted ? `${baseUrl} gave no answer in ${answerMs / 1000} s.` : message;
    const fix = `Check its server, and ${id} in agents.json.`;
    if (status !== 404 && status !== 405) return failure(check, cause, fix);
    names = null;
  }
  if (!names) {
    const fix = 'Check its "baseUrl", which usually ends in /v1. Some servers work without a list.';
    return warning(check, `${baseUrl} answers, but not with a list of models.`, fix);
  }

  const more = names.length > shownModels ? `, and ${names.length - shownModels} more` : "";
  const list = redact(`${names.slice(0, shownModels).join(", ")}${more}`) || "none";
  // As Ollama and Gemini list them.
  if ([model, `${model}:latest`, `models/${model}`].some((name) => names.includes(name)))
    return ok(check, `${baseUrl} has ${model}. Its models: ${list}`);
  // llama.cpp answers with its one model under any name.
  return warning(
    check,
    `${baseUrl} does not list ${model}. Its models: ${list}`,
    `Give ${id} one of those as its "model", or install that one on the server.`,
  );
}

function namesIn(answer: unknown): string[] | null {
  // Ollama with no model has null here, and some servers give the bare list.
  const { data = answer } = (answer ?? {}) as { data?: unknown };
  if (data === null) return [];
  return Array.isArray(data) ? data.map((one) => String(one?.id).replace(/\p{C}/gu, "")) : null;
}
