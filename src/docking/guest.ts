import type { WindowRule } from "../config/window-rule.js";
import { toFailure } from "../protocol/errors.js";
import type { Application } from "./application.js";
import type { Host } from "./hosts.js";
import type { Keeper, News } from "./keeper.js";

/** While its area is in view and empty, the user may open the window at any time. */
const lookAgainMs = 1000;

/** What is to become of one application's window, and what the keeper has been told of that. */
export class Guest {
  /** Null unless it is docked or hidden, or about to be. */
  window: number | null = null;
  /** The next time that it is shown. */
  takesFocus = false;
  #told: string | null = null;
  #isLooking = false;
  #pastes = 0;
  /** It was out of view, and is given back until the pastes are over. */
  #isLent = false;

  constructor(
    readonly application: Application,
    private readonly keeper: () => Keeper | undefined,
    private readonly onChange: () => void,
  ) {}

  get isPasting(): boolean {
    return this.#pastes > 0;
  }

  show({ windows }: Host, place: string, isActive: boolean): void {
    if (!this.window) {
      this.#look();
      return;
    }
    if (this.#isLent) return;
    const order = (focus: string): string =>
      `show ${this.window} ${windows.join(" ")} ${focus} ${place}`;
    if (this.takesFocus && isActive) this.#tell(order("take"));
    else this.#tell(order(isActive ? "active" : "beside"));
    this.takesFocus = false;
  }

  /** One that has never been shown is left alone. */
  hide(): void {
    if (this.#isLent) return;
    if (this.#told) this.#tell(`hide ${this.window}`);
    else if (!this.takesFocus) this.window = null;
  }

  /** Hides one that has never been shown. */
  putAway(): void {
    if (!this.#told) this.#tell(`hide ${this.window}`);
  }

  /** Keys reach only a window that is on the screen, so a hidden one comes back for the paste. */
  async paste(send: (rule: WindowRule) => Promise<void>): Promise<void> {
    const { application } = this;
    this.#pastes++;
    try {
      await this.keeper()?.order("sync");
      if (this.window && !(await application.lookUp(this.window)) && this.#told) {
        this.#isLent = true;
        this.#tell(`release ${this.window}`);
        await this.keeper()?.order("sync");
      }
      await send(await application.ruleForPaste(this.window));
    } finally {
      // By then it has told where the paste left the focus.
      await this.keeper()?.order("sync");
      if (--this.#pastes === 0) this.#isLent = false;
    }
  }

  release(): void {
    if (this.#told) this.#tell(`release ${this.window}`);
    this.forget();
  }

  /** The keeper no longer has it. */
  forget(): void {
    this.window = null;
    this.#told = null;
  }

  hear(news: Exclude<News, "focused">): void {
    const { application } = this;
    const words = {
      closed: `Its window was closed. ${application.advice}`,
      lost: "Its window has closed, or another flickmux has docked it.",
      hostless: "Its window is not docked, as the window of this front end was not found.",
    };
    application.say(words[news]);
    if (news === "hostless") return;
    this.forget();
    this.#rest();
  }

  #tell(order: string): void {
    if (order !== this.#told) void this.keeper()?.order(order);
    this.#told = order;
  }

  #look(): void {
    const { application } = this;
    if (this.#isLooking || application.isOpening) return;
    this.#isLooking = true;
    application.find().then(
      (window) => {
        if (!window) {
          application.sayMissing();
          return this.#rest();
        }
        application.sayFound();
        this.window ??= window;
        this.#isLooking = false;
        this.onChange();
      },
      (error: unknown) => {
        application.say(toFailure(error).message);
        this.#rest();
      },
    );
  }

  #rest(): void {
    this.#isLooking = true;
    setTimeout(() => {
      this.#isLooking = false;
      this.onChange();
    }, lookAgainMs).unref();
  }
}
