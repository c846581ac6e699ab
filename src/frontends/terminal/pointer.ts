import type { Target } from "./bar.js";
import type { Commands } from "./commands.js";
import type { Desk } from "./desk.js";
import type { Display } from "./display.js";
import { Menu } from "./menu.js";
import { type Mouse, reportFor } from "./mouse.js";
import { Pager, type Unit } from "./pager/pager.js";
import { Picker } from "./picker.js";
import type { Shown } from "./stage.js";

const wheelRows = 3;
const doubleClickMs = 400;
const units: Unit[] = ["cell", "word", "line"];

/** From a press to its release, which stay together wherever the pointer goes. */
type Grip = { agentId: string; x: number; y: number; by: "agent" | "selection" };

/** Gives each mouse event to what is under it: a tab, the menu, an agent, or that agent's scrollback. */
export class Pointer {
  #grip: Grip | null = null;
  #click = { x: -1, y: -1, at: 0, count: 0, wasOnList: false };

  constructor(
    private readonly desk: Desk,
    private readonly display: Display,
    private readonly commands: Commands,
  ) {}

  /** Returns a promise if later input has to wait for it. */
  handle(mouse: Mouse): Promise<unknown> | undefined {
    const { desk } = this;
    const { action, button, x, y } = mouse;
    if (action === "drag" || action === "release") return this.#follow(mouse);
    const pane = desk.stage.paneAt(x);
    if (!pane) return undefined;
    const target = this.display.targetAt(x, y);
    const isClick = action === "press" && button === 0;
    // What the first half of a double click has put under the pointer has not been read.
    if (isClick && this.#isRepeat(mouse) && this.#click.wasOnList) return undefined;
    const { modal } = desk;
    if (modal instanceof Menu || modal instanceof Picker) {
      if (action === "wheel") modal.press(button === 0 ? "\x1b[A" : "\x1b[B");
      if (!isClick) return undefined;
      this.#click = { x, y, at: Date.now(), count: 0, wasOnList: true };
      return modal instanceof Menu ? this.#clickMenu(modal, target) : this.#answer(modal, target);
    }
    if (y >= desk.stage.size.rows) return isClick && target ? this.#choose(target) : undefined;
    // The click that moves the focus does no more, so that it cannot answer a dialog.
    if (action === "press" && pane !== desk.stage.focused)
      return this.#choose({ agent: pane.agentId });
    if (y < pane.top) return undefined;

    const isAgents = !this.#pagerOf(pane) && this.#tracks(pane);
    if (action === "press") {
      const by = isAgents ? "agent" : "selection";
      this.#grip = isAgents || isClick ? { agentId: pane.agentId, x, y, by } : null;
    }
    if (isAgents) return this.#forward(mouse, pane);
    if (action === "wheel")
      return button < 2 ? this.#scroll(pane, button === 0 ? -1 : 1) : undefined;
    if (action === "press" && button === 1) desk.notices.show("Shift and the middle button paste");
    return isClick ? this.#press(mouse, pane) : undefined;
  }

  /** In another workspace, the same id is another agent's. */
  letGo(): void {
    this.#grip = null;
  }

  #isRepeat({ x, y }: Mouse): boolean {
    const last = this.#click;
    return x === last.x && y === last.y && Date.now() - last.at < doubleClickMs;
  }

  #clickMenu(menu: Menu, target: Target | undefined): Promise<unknown> | undefined {
    menu.choose(null);
    this.desk.modal = null;
    const isItself = target && "key" in target && target.key === "m";
    return target && !isItself ? this.#choose(target) : undefined;
  }

  #answer(picker: Picker, target: Target | undefined): undefined {
    const outcome = target && "choice" in target ? picker.choose(target.choice) : "ends";
    if (outcome === "ends") this.desk.modal = null;
    return undefined;
  }

  #choose(target: Target): Promise<unknown> | undefined {
    const { focused } = this.desk.stage;
    this.desk.modal = null;
    if ("agent" in target) return this.commands.switchTo(target.agent);
    return focused && "key" in target ? this.commands.run(target.key, focused) : undefined;
  }

  #tracks({ agentId, live }: Shown): boolean {
    return live.screen.modes.mouseTrackingMode !== "none" && !this.desk.hasExited(agentId);
  }

  #pagerOf({ agentId }: Shown): Pager | null {
    const { modal } = this.desk;
    return modal instanceof Pager && modal.cover.agentId === agentId ? modal : null;
  }

  #forward(mouse: Mouse, { agentId, left, top, cols, rows, live }: Shown): undefined {
    const within = (value: number, end: number): number => Math.max(0, Math.min(end - 1, value));
    const [x, y] = [within(mouse.x - left, cols), within(mouse.y - top, rows) + live.skipped];
    this.desk.type(agentId, reportFor({ ...mouse, x, y }, live.screen));
    return undefined;
  }

  #scroll(pane: Shown, direction: number): Promise<unknown> | undefined {
    const { terminal, wishes, modes } = pane.live.screen;
    const open = this.#pagerOf(pane);
    if (open || terminal.buffer.active.type === "normal") {
      const hasHistory = direction < 0 && terminal.buffer.active.type === "normal";
      if (!open && !hasHistory) return undefined;
      return this.#withPager(pane, (pager) => pager.scroll(direction * wheelRows), !this.#grip);
    }
    // As a terminal does for a full-screen program such as `less`.
    const arrow = `\x1b${modes.applicationCursorKeysMode ? "O" : "["}${direction < 0 ? "A" : "B"}`;
    if (wishes.alternateScroll) this.desk.type(pane.agentId, arrow.repeat(wheelRows));
    return undefined;
  }

  #press(mouse: Mouse, pane: Shown): Promise<unknown> | undefined {
    const { x, y } = mouse;
    const count = this.#isRepeat(mouse) ? (this.#click.count + 1) % units.length : 0;
    this.#click = { x, y, at: Date.now(), count, wasOnList: false };
    const unit = units[this.#click.count];
    // A mere click leaves the screen live.
    if (unit === "cell" && !this.#pagerOf(pane)) return undefined;
    return this.#withPager(pane, (pager) => pager.point(x - pane.left, y - pane.top, unit), false);
  }

  #follow(mouse: Mouse): Promise<unknown> | undefined {
    const grip = this.#grip;
    const pane = this.desk.stage.paneOf(grip?.agentId);
    const isOver = mouse.action === "release";
    // Another button may still be down.
    if (isOver && grip?.by !== "agent") this.#grip = null;
    if (!grip || !pane) return undefined;
    if (grip.by === "agent") return this.#forward(mouse, pane);
    const isNew = !this.#pagerOf(pane);
    if (isOver && isNew) return undefined;
    const select = (pager: Pager): void => {
      if (isNew) pager.point(grip.x - pane.left, grip.y - pane.top, "cell");
      if (isOver) pager.release();
      else pager.point(mouse.x - pane.left, mouse.y - pane.top);
    };
    return this.#withPager(pane, select, isOver);
  }

  /** With `mayEnd`, it closes if it is then at the bottom. */
  #withPager(
    pane: Shown,
    use: (pager: Pager) => void,
    mayEnd: boolean,
  ): Promise<unknown> | undefined {
    const finish = (pager: Pager): undefined => {
      use(pager);
      this.desk.modal = mayEnd && pager.isSpent ? null : pager;
      return undefined;
    };
    const open = this.#pagerOf(pane);
    return open ? finish(open) : this.commands.createPager(pane, true).then(finish);
  }
}
