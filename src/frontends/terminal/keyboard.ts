import { refuse } from "../../protocol/errors.js";
import { prefixName } from "../../protocol/prefix-keys.js";
import type { Commands } from "./commands.js";
import type { Desk } from "./desk.js";
import { type Input, meaningOf } from "./key-reader.js";
import type { Outcome } from "./modal.js";
import type { OuterModes } from "./outer-modes.js";
import type { Shown } from "./stage.js";
import { lostInMove } from "./travel.js";

const shiftPageUp = "\x1b[5;2~";
const shiftPageDown = "\x1b[6;2~";

/** Gives keys and pastes to the agent that has the focus, or to what flickmux has put in front of it. */
export class Keyboard {
  /** Null while a paste goes to a modal, or nowhere. */
  #pastingInto: string | null = null;
  /** A move has come since the last paste began. */
  #isCutOff = false;

  constructor(
    private readonly desk: Desk,
    private readonly modes: OuterModes,
    private readonly commands: Commands,
  ) {}

  /** Returns a promise if later input has to wait for it. */
  press(keys: string[], pane: Shown): Promise<unknown> | undefined {
    const { desk } = this;
    let bytes = "";
    for (const [index, key] of keys.entries()) {
      const meaning = key.length > 1 ? meaningOf(key) : key;
      if (desk.modal) {
        const outcome = meaning === "" ? "stays" : this.#settle(desk.modal.press(meaning));
        // Keys after the one that ends it are dropped: they were not typed at the agent's screen.
        if (outcome === "ends") break;
        if (outcome === "stays") continue;
      }
      const isScrolling = meaning === shiftPageUp || meaning === shiftPageDown;
      if (isScrolling && pane.live.screen.terminal.buffer.active.type === "normal") {
        if (meaning === shiftPageDown) continue;
        desk.type(pane.agentId, bytes);
        return this.#scrollBack(pane, keys.slice(index));
      }
      if (meaning === "\r" && desk.hasExited(pane.agentId))
        return this.commands.start(pane.agentId);
      if (meaning === "\r" && desk.statusOf(pane.agentId)?.state === "stopped") {
        desk.type(pane.agentId, bytes);
        return this.#enterAtStopped(pane, keys.slice(index));
      }
      if (meaning === "\x1a") this.#explainCtrlZ(pane);
      bytes += this.modes.keyFor(key, pane.live.screen);
    }
    desk.type(pane.agentId, bytes);
    return undefined;
  }

  paste({ bytes, continued }: Extract<Input, { type: "paste" }>, pane: Shown): void {
    const { desk } = this;
    const { modal } = desk;
    // A switch in the middle of a paste must not send its second half to another agent.
    if (!continued) [this.#pastingInto, this.#isCutOff] = [modal ? null : pane.agentId, false];
    if (this.#isCutOff) desk.notices.alarm(lostInMove);
    if (this.#pastingInto === null && modal) {
      // biome-ignore lint/suspicious/noControlCharactersInRegex: the marks of a paste
      const text = Buffer.from(bytes.replace(/\x1b\[20[01]~/g, ""), "latin1").toString();
      const outcome = this.#settle(modal.paste?.(text) ?? "stays");
      if (outcome === "passes" && !continued) this.#pastingInto = pane.agentId;
    }
    if (this.#pastingInto !== null) desk.type(this.#pastingInto, bytes);
  }

  /** In another workspace, the same id is another agent's. */
  forgetPaste(): void {
    this.#pastingInto = null;
    this.#isCutOff = true;
  }

  /** Just after a switch, the agent may be starting and the news of that still on its way. */
  async #enterAtStopped(pane: Shown, keys: string[]): Promise<unknown> {
    const { desk } = this;
    const { agents, workspace } = await desk.client.request("state.get", {});
    if (workspace !== desk.workspace) refuse(lostInMove);
    if (agents.find(({ id }) => id === pane.agentId)?.state === "stopped")
      return this.commands.start(pane.agentId);
    return desk.type(
      pane.agentId,
      keys.map((key) => this.modes.keyFor(key, pane.live.screen)).join(""),
    );
  }

  #settle(outcome: Outcome): Outcome {
    const { desk } = this;
    const agent = desk.stage.focused?.agentId ?? "";
    desk.modal = outcome === "stays" ? desk.modal : null;
    // A dialog may have opened while the user was looking back.
    return outcome === "passes" && desk.statusOf(agent)?.dialog ? "ends" : outcome;
  }

  async #scrollBack(pane: Shown, keys: string[]): Promise<unknown> {
    const pager = await this.commands.createPager(pane, true);
    pager.page(-1);
    this.desk.modal = pager.isSpent ? null : pager;
    return pager.isSpent ? undefined : this.press(keys.slice(1), pane);
  }

  #explainCtrlZ({ agentId }: Shown): void {
    const { state, notices } = this.desk;
    const agent = this.desk.statusOf(agentId);
    if (!state || !agent || agent.kind === "terminal") return;
    notices.show(`No shell is behind it, so it goes on · ${prefixName(state)} d detaches`);
  }
}
