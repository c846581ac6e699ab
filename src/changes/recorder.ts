import { namesFrom } from "../platform/paths.js";
import { toFailure } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import { limits } from "../protocol/limits.js";
import type { Turn } from "../protocol/turns.js";
import type { ChangeRecord, ChangeRecords } from "../store/changes.js";
import type { AgentInstance } from "../store/instances.js";
import { type Seat, seatOf } from "../store/seats.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import { Diff } from "./diff.js";
import { type Folder, type Folders, unless } from "./folders.js";

const cutShort = "the service ended first";
const missed = "it began while the service was away";
const notWaitedFor = `a typed prompt waits only ${limits.typedWaitMs / 1000} s, and it took longer to read the folder`;
const late = "The turn ended while the service was away, so the diff may hold later changes.";
const lateMs = 2000;

/** Takes the snapshots before and after each turn. */
export class Recorder {
  /** By turn, until its first snapshot is settled. */
  readonly #beginning = new Map<string, Promise<unknown>>();

  constructor(
    private readonly records: ChangeRecords,
    private readonly folders: Folders,
    private readonly workspaces: () => Workspaces,
    private readonly publish: Publish,
  ) {}

  async warmUp({ cwd, workspace }: AgentInstance): Promise<void> {
    // The first turn will say what is wrong.
    await this.folders
      .of(cwd, workspace)
      .snapshot()
      .catch(() => {});
  }

  async begin({ id: turnId }: Turn, agent: AgentInstance, goneOn: AbortSignal): Promise<void> {
    const { records } = this;
    const start = { turnId, folder: agent.cwd, startedAt: Date.now() };
    if (goneOn.aborted) {
      // The last service may have got this far.
      if (!records.get(turnId)) records.begin({ ...start, problem: missed });
      return;
    }
    records.begin({ ...start, problem: cutShort });
    const folder = this.folders.of(agent.cwd, agent.workspace);
    const taking = folder.snapshot(() => !records.isOpenIn(agent.cwd, turnId));
    const settled = unless(goneOn, notWaitedFor, taking)
      .then((before) => ({ before }), problemOf)
      .then((change) => records.update(turnId, change))
      .finally(() => this.#beginning.delete(turnId));
    this.#beginning.set(turnId, settled);
    await settled;
  }

  /** `at` is when the agent finished. */
  async end(turn: Turn, agent: AgentInstance, at: number): Promise<void> {
    const doubt = Date.now() - at > lateMs ? late : null;
    await this.#beginning.get(turn.id);
    const record = this.records.get(turn.id);
    if (!record || record.endedAt !== null) return;
    const folder = this.folders.of(record.folder, agent.workspace);
    const outcome = record.before && (await measure(folder, record.before, doubt).catch(problemOf));
    this.records.update(turn.id, { ...outcome, endedAt: Date.now() });
    this.noteOverlaps(turn, agent);
    this.announce(turn.id, seatOf(agent), turn.sessionId);
  }

  /** Of two turns that overlap, one ends while the other runs. */
  noteOverlaps(ended: Turn, { id: agentId, cwd }: AgentInstance): void {
    for (const { instance, turns } of this.workspaces().agents) {
      if (!namesFrom(cwd, instance.cwd) && !namesFrom(instance.cwd, cwd)) continue;
      if (instance.id === agentId && instance.cwd === cwd) continue;
      for (const { id, status } of turns.openTurns) {
        if (status !== "running") continue;
        this.records.noteOverlap(id, { turnId: ended.id, agentId });
        this.records.noteOverlap(ended.id, { turnId: id, agentId: instance.id });
      }
    }
  }

  announce(turnId: string, { workspace, agentId }: Seat, sessionId: string): void {
    const summary = this.records.summaryOf(turnId);
    if (summary) this.publish("changes.changed", summary, { workspace, agentId, sessionId });
  }
}

async function measure(
  folder: Folder,
  before: string,
  problem: string | null,
): Promise<Partial<ChangeRecord>> {
  const after = await folder.snapshot();
  const counting = folder.difference(before, after).then((found) => Diff.of(folder.vault, found));
  const tooSlow = "it took too long to compare the folder";
  const { edits } = await unless(AbortSignal.timeout(limits.snapshotWaitMs), tooSlow, counting);
  const sum = (side: "added" | "removed"): number =>
    edits.reduce((lines, edit) => lines + edit[side], 0);
  return { after, problem, files: edits.length, added: sum("added"), removed: sum("removed") };
}

const problemOf = (error: unknown): { problem: string } => ({ problem: toFailure(error).message });
