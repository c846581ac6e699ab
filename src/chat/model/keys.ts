import type { Endpoint } from "../../config/model.js";
import { refuse } from "../../protocol/errors.js";

/** A shorter one is a word such as "ollama", given to a server that takes any key. */
const shortestKey = 8;

/** Null if it names no variable. Throws if the one that it names is not set. */
export function keyOf({ id, apiKeyEnv }: Endpoint, env: NodeJS.ProcessEnv): string | null {
  if (!apiKeyEnv) return null;
  const key = env[apiKeyEnv]?.trim();
  if (!key) refuse(`${apiKeyEnv}, the key of ${id}, is not set.`);
  if (/[^ -~]/.test(key))
    refuse(`${apiKeyEnv}, the key of ${id}, has a line break or a character that is not ASCII.`);
  return key;
}

export type Redact = (text: string) => string;

/** Puts each variable's name in place of its value. */
export function redactor(variables: string[], env: NodeJS.ProcessEnv): Redact {
  const keys = variables
    .map((name) => ({ name, key: env[name]?.trim() ?? "" }))
    .filter(({ key }) => key.length >= shortestKey)
    .sort((one, other) => other.key.length - one.key.length);
  return (text) => keys.reduce((rest, { name, key }) => rest.replaceAll(key, `[${name}]`), text);
}
