import { now } from "../../platform/clock.js";
import type { Driver } from "../drivers/driver.js";
import type { Ending, Signal } from "./signals.js";
import type { TurnMachine } from "./turn-machine.js";

export interface Step {
  signal: Signal;
  ending: Ending | null;
  /** The time of day at which it happened. */
  at: number;
  dialogChanged: boolean;
  /** The phase or the dialog changed, or a turn ended. */
  changed: boolean;
}

/** Gives a turn machine its time: the present, or that of the events that its driver had missed. */
export class TimedMachine {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly machine: TurnMachine,
    private readonly driver: Pick<Driver, "behindAt">,
    private readonly onStep: (step: Step) => void,
  ) {}

  signal(signal: Signal): void {
    const { behindAt } = this.driver;
    if (behindAt === null) this.#stepNow(signal);
    else if (signal.type === "tick") this.#tickUntil(behindAt);
    // The user's keys are of the present, though nothing may have been heard of the past yet.
    else this.#step(signal, behindAt || now());
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #tickUntil(time: number): void {
    const { machine } = this;
    while (machine.deadline !== null && machine.deadline <= time)
      this.#step({ type: "tick" }, machine.deadline);
  }

  #stepNow(signal: Signal): void {
    const before = this.machine.deadline;
    this.#step(signal, now(), () => {
      const { deadline } = this.machine;
      // Output only ever moves a deadline later, and the tick that comes early sets the timer again.
      if (deadline === null || (signal.type === "output" && deadline >= (before ?? Infinity)))
        return;
      clearTimeout(this.#timer);
      const waitMs = Math.max(1, Math.ceil(deadline - now()));
      this.#timer = setTimeout(() => this.signal({ type: "tick" }), waitMs);
    });
  }

  #step(signal: Signal, time: number, setTimer?: () => void): void {
    const { machine } = this;
    const { phase, dialog } = machine;
    const ending = machine.step(signal, time);
    setTimer?.();
    const dialogChanged = machine.dialog !== dialog;
    const changed = dialogChanged || machine.phase !== phase || ending !== null;
    this.onStep({ signal, ending, at: timeOfDay(time), dialogChanged, changed });
  }
}

export function timeOfDay(time: number | null): number {
  return Date.now() - (time ? Math.floor(now() - time) : 0);
}
