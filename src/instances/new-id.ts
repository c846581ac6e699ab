import { refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { Workspace } from "../workspaces/workspace.js";

/** The id for another instance of a definition. `pending` are those being made or closed. */
export function newId(
  workspace: Workspace,
  definitionId: string,
  wanted: string | null | undefined,
  pending: string[],
): string {
  if (workspace.agents.length + pending.length >= limits.agents)
    refuse(`A workspace has at most ${limits.agents} agents. Close one first.`);
  const stored = workspace.instances.map(({ id }) => id);
  const listed = workspace.agents.flatMap(({ id, definition }) => [id, definition.name]);
  // Some file systems would give two ids that differ in case one worktree.
  const taken = new Set([...stored, ...listed, ...pending].map((id) => id.toLowerCase()));
  const isTaken = (id: string): boolean => taken.has(id.toLowerCase());
  if (wanted?.startsWith("-")) refuse("An id that starts with - would be read as an option.");
  if (wanted) return isTaken(wanted) ? refuse(`There is an agent "${wanted}" already.`) : wanted;

  const { name } = workspace.definition(definitionId);
  for (let number = 2; ; number++) {
    const id = `${definitionId.slice(0, 44)}-${number}`;
    // The history, and a user's habits, still mean the one that was closed.
    if (!isTaken(id) && !isTaken(`${name} ${number}`) && !workspace.closedInstance(id)) return id;
  }
}
