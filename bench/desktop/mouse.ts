import { setTimeout as delay } from "node:timers/promises";
import type { Tool } from "./tool.js";

export type Position = readonly [x: number, y: number];

/** X11's numbers. They name the physical button, before any left-handed map. */
export const BUTTON = {
  left: 1,
  middle: 2,
  right: 3,
  wheelUp: 4,
  wheelDown: 5,
  back: 8,
  forward: 9,
} as const;

export interface DrawOptions {
  button?: number;
  /** The pause after each point. The default suits the hook's 16 ms sampler; 0 is a burst. */
  stepMs?: number;
}

/** `steps + 1` evenly spaced positions, both ends included. */
export function line(from: Position, to: Position, steps = 6): Position[] {
  return Array.from({ length: steps + 1 }, (_, step) => [
    from[0] + ((to[0] - from[0]) * step) / steps,
    from[1] + ((to[1] - from[1]) * step) / steps,
  ]);
}

/**
 * Each method resolves once the X server has processed the input, with the time at which it was
 * sent, on the clock of `process.hrtime.bigint()`. Calls that are not awaited still run in order.
 */
export class Mouse {
  readonly #tool: Tool;
  readonly #device: "mouse" | "xtest";

  constructor(tool: Tool, device: "mouse" | "xtest") {
    this.#tool = tool;
    this.#device = device;
  }

  /** Motion always goes through the XTest pointer: xcb cannot fake another device's axes. */
  move([x, y]: Position): Promise<bigint> {
    return this.#tool.send(`move ${Math.round(x)} ${Math.round(y)}`);
  }

  press(button: number = BUTTON.right): Promise<bigint> {
    return this.#tool.send(`button ${this.#device} ${button} 1`);
  }

  release(button: number = BUTTON.right): Promise<bigint> {
    return this.#tool.send(`button ${this.#device} ${button} 0`);
  }

  /** Resolves with the time of the release. */
  async click(at: Position, button: number = BUTTON.right): Promise<bigint> {
    const [, , releasedAt] = await Promise.all([
      this.move(at),
      this.press(button),
      this.release(button),
    ]);
    return releasedAt;
  }

  /** Presses at the first position and moves through the rest, leaving the button down. */
  async drag(path: readonly Position[], options: DrawOptions = {}): Promise<void> {
    const { button, stepMs = 17 } = options;
    for (const [index, position] of path.entries()) {
      await this.move(position);
      if (index === 0) await this.press(button);
      if (stepMs > 0) await delay(stepMs);
    }
  }

  /** A whole stroke. Resolves with the time of the release. */
  async draw(path: readonly Position[], options: DrawOptions = {}): Promise<bigint> {
    await this.drag(path, options);
    return this.release(options.button);
  }
}
