import type { RequestOf } from "../protocol/methods.js";
import type { Peer } from "../transport/control-server.js";
import type { Parts } from "./parts.js";

type Report = RequestOf<"focus.set">;

/** Tells all parts where the user is, by what front ends say and by which of them is typed in. */
export class FocusReports {
  /** Each front end's last. */
  readonly #reports = new Map<string, Report>();

  constructor(private readonly parts: Parts) {}

  async take(peer: Peer, report: Report): Promise<void> {
    const { workspaces, surroundings, input } = this.parts;
    const workspace = workspaces.find(report.workspace);
    // An agent may leave agents.json while a terminal stays on it.
    const pinned = workspace.agents.find(({ id }) => id === report.agent) ?? null;
    workspaces.setFocus(
      peer.id,
      { workspace: workspace.folder, focus: report.focus, pinned },
      report.focusedAt,
    );
    surroundings.frontEnds.note(peer.id, workspace, report);
    if (!this.#reports.has(peer.id)) peer.onGone(() => this.#forget(peer));
    this.#reports.set(peer.id, { ...report, workspace: workspace.folder });
    await input.update({ focus: workspaces.focus });
  }

  /** Some terminals never report the focus, and then nothing else says that it has come back. */
  onKeys(peer: Peer): void {
    const report = this.#reports.get(peer.id);
    if (!report || this.parts.workspaces.hasFocus(peer.id)) return;
    this.take(peer, {
      ...report,
      focus: "input",
      opening: false,
      moved: false,
      focusedAt: null,
    }).catch(console.error);
  }

  #forget({ id }: Peer): void {
    const { workspaces, surroundings, input } = this.parts;
    this.#reports.delete(id);
    workspaces.forgetFrontEnd(id);
    surroundings.frontEnds.forget(id);
    void input.update({ focus: workspaces.focus });
  }
}
