import type { AttentionEntry } from "../protocol/attention.js";
import type { Home } from "./home.js";
import type { Remote } from "./remote.js";

/** An agent that is starting may show a question for a moment, and answer it itself. */
const fleetingMs = 1500;
const words = { blocked: "needs you", failed: "failed", replied: "finished" };

const keyOf = ({ workspace, agentId, reason, since }: AttentionEntry): string =>
  `${since} ${reason} ${agentId} ${workspace}`;

/** Calls the user, on this desktop, to the agents of other machines. Each piece of news does so once. */
export class Calls {
  readonly #known = new WeakMap<Remote, Set<string>>();

  constructor(private readonly home: Home) {}

  review(remote: Remote): void {
    const { machine, mirror } = remote;
    if (!machine.link) return;
    const before = this.#known.get(remote);
    this.#known.set(remote, new Set(mirror.attention.map(keyOf)));
    // Of what was there at first, the last service may have told already.
    for (const entry of before ? mirror.attention : []) {
      if (before?.has(keyOf(entry))) continue;
      setTimeout(
        () => this.#call(remote, entry),
        entry.reason === "blocked" ? fleetingMs : 0,
      ).unref();
    }
  }

  #call(remote: Remote, entry: AttentionEntry): void {
    const { workspaces, places } = this.home.surroundings();
    const { workspace, agentId, name, reason, text } = entry;
    const agent = remote.mirror.get(workspace)?.agents.find(({ id }) => id === agentId);
    const { folder, subjectId } = places.current;
    const isSeen = workspaces.focus !== "none" && folder === workspace && subjectId === agentId;
    // A shell's prompt coming back is no reason to call.
    const isNews = reason === "blocked" || agent?.kind !== "terminal";
    const isWanted = this.home.config.agentsFile.agents.some(({ notify }) => notify);
    if (isWanted && isNews && !isSeen && this.#known.get(remote)?.has(keyOf(entry)))
      workspaces.queue.notify({ workspace, agentId }, `${name} ${words[reason]}`, text);
  }
}
