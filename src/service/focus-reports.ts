import type { Surroundings } from "../actions/action.js";
import type { RequestOf } from "../protocol/methods.js";
import type { RemotesFeature } from "../remotes/feature.js";
import type { Peer } from "../transport/control-server.js";

type Report = RequestOf<"focus.set">;

/** Tells all parts where the user is, by what front ends say and by which of them is typed in. */
export class FocusReports {
  /** Each front end's last. */
  readonly #reports = new Map<string, Report>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly remotes: RemotesFeature,
  ) {}

  async take(peer: Peer, report: Report): Promise<void> {
    const { workspaces, places, frontEnds, input } = this.surroundings;
    const workspace = places.find(report.workspace).folder;
    // An agent may leave agents.json while a terminal stays on it.
    const pinned = workspaces.agentAt({ workspace, agentId: report.agent ?? "" }) ?? null;
    workspaces.setFocus(peer.id, { workspace, focus: report.focus, pinned }, report.focusedAt);
    frontEnds.note(peer.id, workspace, report);
    if (!this.#reports.has(peer.id)) peer.onGone(() => this.#forget(peer));
    this.#reports.set(peer.id, { ...report, workspace });
    this.remotes.loaded?.gateway.noteFocus(peer, { ...report, workspace });
    await input.update({ focus: workspaces.focus });
  }

  /** Some terminals never report the focus, and then nothing else says that it has come back. */
  onKeys(peer: Peer): void {
    const report = this.#reports.get(peer.id);
    if (!report || this.surroundings.workspaces.hasFocus(peer.id)) return;
    this.take(peer, {
      ...report,
      focus: "input",
      opening: false,
      moved: false,
      focusedAt: null,
    }).catch(console.error);
  }

  #forget({ id }: Peer): void {
    const { workspaces, frontEnds, input } = this.surroundings;
    this.#reports.delete(id);
    workspaces.forgetFrontEnd(id);
    frontEnds.forget(id);
    void input.update({ focus: workspaces.focus });
  }
}
