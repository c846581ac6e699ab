import { type CodingKind, isCodingKind } from "../../protocol/kinds.js";
import { loadEach } from "./load.js";
import type { Profile } from "./profile.js";

export const profiles: Record<CodingKind, Profile> = await loadEach("profile");

/** Undefined for a kind that is no coding agent. */
export function profileOf(kind: string): Profile | undefined {
  return isCodingKind(kind) ? profiles[kind] : undefined;
}

/** `env` without what shows that it comes from inside a coding agent. */
export function withoutAgentMarks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isMark = (name: string): boolean =>
    Object.values(profiles).some(({ marks }) => marks?.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isMark(name)));
}
