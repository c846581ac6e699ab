import type { RequestOf } from "../../client/index.js";
import type { Screen } from "../../screen/screen.js";
import type { Desk } from "./desk.js";
import { ownWindow } from "./own-window.js";

/** Whether the user is at this terminal. The service is told, and so are the agents that ask. */
export class Focus {
  /** It has just been started, and many terminals report only a change. */
  #hasIt = true;
  #gotAt = Date.now();
  /** The agent that believes that it has the focus. */
  #holder: { agentId: string; screen: Screen } | null = null;

  constructor(
    private readonly desk: Desk,
    private readonly name: string,
  ) {}

  get hasIt(): boolean {
    return this.#hasIt;
  }

  /** `opening` is false for a service that has taken over. */
  introduce(opening: boolean): void {
    const focus = this.#hasIt ? "input" : "none";
    this.#report({ focus, opening, focusedAt: opening ? undefined : this.#gotAt });
  }

  /** The terminal shows another workspace now. */
  onMoved(): void {
    this.#report({ focus: this.#hasIt ? "input" : "none", moved: true });
  }

  set(hasIt: boolean): void {
    if (hasIt) this.#gotAt = Date.now();
    this.#report({ focus: hasIt ? "input" : "none" });
    // The terminal's own report is passed on, even where it is no news.
    if (hasIt) this.#holder = null;
    this.#hasIt = hasIt;
    this.tellAgents();
  }

  /** The service sees for itself the keys that go to an agent, and has to be told of the others. */
  onUse(isForAgent: boolean): void {
    this.#gotAt = Date.now();
    if (this.#hasIt && isForAgent) return;
    this.#hasIt = true;
    this.#report({ focus: "input" });
    this.tellAgents();
  }

  /** Called whenever another pane may have the focus. With `isLeaving`, none has. */
  tellAgents(isLeaving = false): void {
    const pane = this.#hasIt && !isLeaving ? this.desk.stage.focused : undefined;
    const [before, now] = [
      this.#holder,
      pane ? { agentId: pane.agentId, screen: pane.live.screen } : null,
    ];
    this.#holder = now;
    if (before?.agentId === now?.agentId) return;
    for (const [agent, report] of [
      [before, "\x1b[O"],
      [now, "\x1b[I"],
    ] as const) {
      if (agent?.screen.modes.sendFocusMode) this.desk.typing.report(agent.agentId, report);
    }
  }

  #report(report: RequestOf<"focus.set">): void {
    const { client, pinned: agent } = this.desk;
    const windowId = ownWindow(process.env);
    this.desk.attempt(client.request("focus.set", { ...report, agent, windowId, name: this.name }));
  }
}
