import { randomUUID } from "node:crypto";
import type * as acp from "@agentclientprotocol/sdk/unstable";
import { type SpentRequest, tokens } from "../../agents/kinds/spending.js";

/**
 * What one turn used. The schema calls these counts the session's, but agents report the turn's.
 * Some count cached and reasoning tokens apart and some do not, which only their total tells.
 */
export function spentIn(
  usage: acp.Usage | null | undefined,
  model: string,
  cost: number | undefined,
): SpentRequest | null {
  const count = (name: keyof acp.Usage): number => tokens.parse(usage?.[name]);
  const [input, output, total] = [
    count("inputTokens"),
    count("outputTokens"),
    count("totalTokens"),
  ];
  const [read, written] = [count("cachedReadTokens"), count("cachedWriteTokens")];
  const cached = read + written;
  const isCacheApart = cached > input || total >= input + cached + output;
  const inputTokens = isCacheApart ? input + cached : input;
  const withThoughts = output + count("thoughtTokens");
  const outputTokens = total >= inputTokens + withThoughts ? withThoughts : output;
  if (inputTokens + outputTokens === 0 && !cost) return null;
  const cache = { cacheReadTokens: read, cacheWriteTokens: written };
  return { id: randomUUID(), model, inputTokens, outputTokens, ...cache, ...(cost && { cost }) };
}
