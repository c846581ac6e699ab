import type { Position } from "./mouse.js";
import { Tool } from "./tool.js";

export interface ProbeEvent {
  type: "press" | "release" | "keydown" | "keyup";
  /** The logical button, or the key code. */
  detail: number;
  x: number;
  y: number;
}

/** A window over the whole screen that stands for the application under the pointer. */
export class Probe {
  readonly #tool: Tool;
  readonly #events: ProbeEvent[] = [];
  #pointer: Position | undefined;
  #onEvent: (() => void) | undefined;

  constructor(display: string) {
    this.#tool = new Tool(display, ([type, detail, x, y]) => {
      this.#pointer = [Number(x), Number(y)];
      if (type === "move") return;
      this.#events.push({
        type: type as ProbeEvent["type"],
        detail: Number(detail),
        x: Number(x),
        y: Number(y),
      });
      this.#onEvent?.();
    });
  }

  async open(): Promise<void> {
    await this.#tool.send("window");
  }

  /**
   * Waits for at least `count` events, then removes and returns all that the server has sent.
   * A hook replays a moment later, so to show that nothing came, click and take that click.
   */
  async take(count = 0): Promise<ProbeEvent[]> {
    await new Promise<void>((resolve, reject) => {
      this.#onEvent = (): void => {
        if (this.#events.length >= count) resolve();
      };
      this.#onEvent();
      void this.#tool.ended.then(reject);
    });
    await this.#tool.send("sync");
    return this.#events.splice(0);
  }

  /** Where the window last saw the pointer. */
  async pointer(): Promise<Position | undefined> {
    await this.#tool.send("sync");
    return this.#pointer;
  }

  stop(): Promise<void> {
    return this.#tool.stop();
  }
}
