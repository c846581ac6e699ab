import { toFailure } from "../protocol/errors.js";
import type { Parts } from "./parts.js";

/**
 * Takes up what the last service left under way, and closes what cannot go on. It must be called
 * before the host is first heard from. Resolves when all that was missed has been stored.
 */
export async function takeOver({ workspaces, tasks, history, seats, host }: Parts): Promise<void> {
  const { agents } = workspaces;
  host.dropUnattached();
  const goingOn = agents.flatMap(({ turns }) => turns.openTurns.map(({ id }) => id));
  history.closeUnfinished(seats, goingOn);
  tasks.takeOver(host.inherited.size > 0);
  tasks.finishDeletions().catch((error: unknown) => console.error(toFailure(error).message));
  await Promise.all(agents.map((agent) => agent.caughtUp()));
}
