/**
 * The coding agents that flickmux knows, in the order in which it lists those that it finds. Each is
 * the name of its usual command, and of a folder in `src/agents/kinds` that has all the rest.
 */
export const codingKinds = ["claude", "codex", "pi", "hermes"] as const;
export type CodingKind = (typeof codingKinds)[number];

export function isCodingKind(name: string): name is CodingKind {
  return codingKinds.some((kind) => kind === name);
}

/** These have no terminal of their own, and get one from `src/chat`, which has a folder for each. */
export const chatKinds = ["model", "acp"] as const;
export type ChatKind = (typeof chatKinds)[number];

export function isChatKind(name: string): name is ChatKind {
  return chatKinds.some((kind) => kind === name);
}
