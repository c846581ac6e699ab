import type { RequestOf } from "../../client/index.js";
import type { Desk } from "./desk.js";
import { fillsOwnWindow } from "./own-window.js";

const cellQuery = "\x1b[16t";
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is an escape sequence
const cellAnswer = /^\x1b\[6;([1-9]\d{0,2});([1-9]\d{0,2})t$/;

/** Tells the service where this terminal shows desktop agents, whose windows are docked there. */
export class Areas {
  readonly #isWanted = fillsOwnWindow(process.env);
  #cell: RequestOf<"areas.set">["cell"];
  #askedAt = "";
  #reported: { to: Desk["client"]; text: string } | null = null;

  constructor(private readonly desk: Desk) {}

  take(answer: string): void {
    const [, height, width] = cellAnswer.exec(answer) ?? [];
    if (!width) return;
    this.#cell = { width: Number(width), height: Number(height) };
    this.report();
  }

  /** Called whenever they may have changed. */
  report(): void {
    const { state, stage, modal, client, tty } = this.desk;
    if (!this.#isWanted || !state?.agents.some(({ kind }) => kind === "desktop")) return;
    const view = { width: stage.size.cols, height: stage.size.rows + 1 };
    const areas = (modal ? [] : stage.panes)
      .filter(({ agentId }) => this.desk.statusOf(agentId)?.kind === "desktop")
      .map(({ agentId: agent, left, top, cols: width, rows: height }) => ({
        ...{ agent, left, top, width, height },
      }));
    const { workspace } = state;
    const report = { workspace, unit: "cell" as const, view, cell: this.#cell, areas };
    const text = JSON.stringify(report);
    if (this.#reported?.to === client && this.#reported.text === text) return;
    this.#reported = { to: client, text };
    // Another size may be another font's.
    if (this.#askedAt !== JSON.stringify(view)) tty.write(cellQuery);
    this.#askedAt = JSON.stringify(view);
    // A service from before an upgrade does not know it.
    client.request("areas.set", report).catch(() => {});
  }
}
