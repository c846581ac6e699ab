import type { AgentDefinition } from "../config/agents.js";
import type { Route } from "../config/delegation.js";
import { FlickmuxError } from "../protocol/errors.js";
import { counted } from "../protocol/words.js";

/**
 * Picks an agent for a prompt: the rule whose keyword comes first in it, as that is usually the verb.
 * A rule with no keywords takes each prompt of its length that no rule above it has matched.
 */
export function route(
  prompt: string,
  routes: Route[],
  agents: AgentDefinition[],
): { agent: string; rule: string } {
  const open = agents.filter(({ delegable }) => delegable);
  const text = prompt.toLowerCase();
  const { length } = prompt;
  const matches: { at: number; agent: string; rule: string }[] = [];
  for (const [index, rule] of routes.entries()) {
    const { keywords, minChars = 0, maxChars = length } = rule;
    const [agent] = rule.agents.flatMap(
      (name) => open.find(({ id }) => id === name) ?? open.find(({ kind }) => kind === name) ?? [],
    );
    if (!agent || length < minChars || length > maxChars) continue;
    const by = (reason: string): string => `rule ${index + 1}, for ${reason}`;
    if (!keywords) {
      if (matches.length > 0) break;
      return { agent: agent.id, rule: by(`a prompt of ${counted(length, "character")}`) };
    }
    for (const keyword of keywords) {
      const at = position(text, keyword);
      if (at >= 0) matches.push({ at, agent: agent.id, rule: by(`"${keyword}"`) });
    }
  }
  const [best] = matches.sort((a, b) => a.at - b.at);
  if (best) return { agent: best.agent, rule: best.rule };
  if (open[0])
    return {
      agent: open[0].id,
      rule: "no rule matched, so the first agent that takes delegated work",
    };
  throw new FlickmuxError(
    "refused",
    'No agent takes delegated work. Mark one "delegable": true in agents.json.',
  );
}

/** Latin keywords match whole words with their usual endings, so "add" is not found in "address". */
function position(text: string, keyword: string): number {
  const literal = keyword
    .toLowerCase()
    .replace(/[^\p{L}\p{N} ]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
  const pattern = /\w$/.test(keyword) ? `(?<![a-z])${literal}(?:s|e?d|n?ing)?(?![a-z])` : literal;
  return text.search(new RegExp(pattern, "u"));
}

export function requireDelegable({ id, delegable }: AgentDefinition): void {
  if (delegable) return;
  throw new FlickmuxError(
    "refused",
    `${id} does not take delegated work. The user can allow it with "delegable": true in agents.json.`,
  );
}
