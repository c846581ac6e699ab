import type { Agent } from "../agents/agent.js";
import { limits } from "../protocol/limits.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });

const handOffPrompts = 3;
/** The gist is looked for in no more of a prompt than this. */
const openingChars = 20_000;

/** Gives the agent that the user switches to the gist of what they asked the last. */
export class HandOffs {
  /** The coding agent that the user prompted last. */
  #promptedLast: Agent | null = null;

  follow(agent: Agent): void {
    agent.turns.on("prompted", () => {
      this.#promptedLast = agent;
    });
  }

  onSwitch(left: Agent, to: Agent): void {
    const from = this.#promptedLast ?? left;
    const isWanted = from !== to && from.definition.handOff && to.definition.handOff;
    to.turns.handOff = isWanted
      ? handOff(from.definition.name, from.conversation.lastPrompts(handOffPrompts, openingChars))
      : null;
  }
}

/**
 * What the user was asking another agent about, for the next one: the opening sentences of the last
 * prompts, without code. Null if nothing is left. Later prompts get more of the room.
 */
export function handOff(agentName: string, prompts: string[]): string | null {
  const gists = prompts.map(prose).filter((text) => /\p{L}/u.test(text));
  if (gists.length === 0) return null;

  const opening = `The user was asking ${shorten(agentName, 24)}: `;
  const separator = " | ";
  let room = limits.handOffChars - opening.length - separator.length * (gists.length - 1);
  const parts = gists.map((gist, index) => {
    const part = shorten(gist, Math.floor(room / (gists.length - index)));
    room -= part.length;
    return part;
  });
  return opening + parts.join(separator);
}

function prose(prompt: string): string {
  return prompt
    .replace(/(```|~~~)[\s\S]*?(\1|$)/g, " ")
    .replace(/`[^`\n]*`/g, " ")
    .split("\n")
    .filter(
      (line) => !/^(\t| {2,}|\$ )|[{};]\s*$|^\s*(import|def|class|#include)\s.*[:;"'>]$/.test(line),
    )
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();
}

/** As many whole sentences as fit, or else as many characters. */
function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  let kept = "";
  for (const { segment } of segmenter.segment(text.slice(0, 2 * length))) {
    if (kept.length + segment.length > length) break;
    kept += segment;
  }
  return kept.trim() || `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…`;
}
