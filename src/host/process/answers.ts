import type { Terminal } from "@xterm/headless";
import { manifest } from "../../platform/installation.js";
import type { Traits } from "../../protocol/traits.js";
import type { Screen } from "../../screen/screen.js";
import { statusCode, statusQuery } from "../../screen/status-sequence.js";

const [foreground, background, cursor] = [10, 11, 12];

/** Answers a program's queries, whether or not anyone is watching. Nothing else does. */
export class Answers {
  constructor(
    private readonly screen: Screen,
    private readonly say: (answer: string) => void,
    private traits: Traits | undefined,
  ) {
    const { terminal, wishes } = screen;
    terminal.onData(say);
    this.#onOsc(statusCode, (body) => body === "?" && statusQuery);

    // Whatever terminal is attached later, the front end sees to these keys.
    this.#onCsi({ prefix: "?", final: "u" }, () => `\x1b[?${wishes.keyboardFlags}u`);
    this.#onCsi({ prefix: "?", final: "m" }, (one) => one === 4 && `\x1b[>4;${wishes.otherKeys}m`);
    this.#onCsi({ prefix: ">", final: "q" }, () => `\x1bP>|flickmux(${manifest.version})\x1b\\`);
    this.#onCsi({ prefix: "?", final: "n" }, (one) => one === 996 && this.#theme);
    this.#onCsi({ prefix: "?", intermediates: "$", final: "p" }, (mode) => {
      // The front end does not know where in a cell the pointer is.
      if (mode === 1016) return "\x1b[?1016;0$y";
      const isSet = { 2031: wishes.followsTheme, 1007: wishes.alternateScroll }[mode];
      return isSet !== undefined && `\x1b[?${mode};${isSet ? 1 : 2}$y`;
    });

    // One sequence may ask for several: the dynamic colours in their order, and pairs of the palette.
    for (const first of [foreground, background, cursor])
      this.#onOsc(first, (body) => this.#colours(body, (index) => `${first + index}`));
    this.#onOsc(4, (body) => this.#colours(body, (index, all) => `4;${all[index - 1]}`));
  }

  /** A program that has asked for it is told, and then asks for the colours again. */
  describe(traits: Traits): void {
    const hasChanged = JSON.stringify(traits.colours) !== JSON.stringify(this.traits?.colours);
    this.traits = traits;
    if (hasChanged && this.screen.wishes.followsTheme && this.#theme) this.say(this.#theme);
  }

  get #theme(): string | false {
    const [red, green = 0, blue = 0] = (this.traits?.colours[background] ?? "")
      .split(/[:/]/)
      .slice(1)
      .map((hex) => Number.parseInt(hex, 16) / (16 ** hex.length - 1));
    if (red === undefined) return false;
    return `\x1b[?997;${0.299 * red + 0.587 * green + 0.114 * blue < 0.5 ? 1 : 2}n`;
  }

  #colours(body: string, nameAt: (index: number, all: string[]) => string): string {
    const answers = body.split(";").map((part, index, all) => {
      const colour = part === "?" && this.traits?.colours[nameAt(index, all)];
      return colour ? `\x1b]${nameAt(index, all)};${colour}\x1b\\` : "";
    });
    return answers.join("");
  }

  /** What `answer` leaves unanswered goes on to the emulator. */
  #onCsi(
    id: Parameters<Terminal["parser"]["registerCsiHandler"]>[0],
    answer: (parameter: number) => string | false,
  ): void {
    this.screen.terminal.parser.registerCsiHandler(id, ([first]) =>
      this.#give(answer(Number(first))),
    );
  }

  #onOsc(code: number, answer: (body: string) => string | false): void {
    this.screen.terminal.parser.registerOscHandler(code, (body) => this.#give(answer(body)));
  }

  #give(answer: string | false): boolean {
    if (answer) this.say(answer);
    return Boolean(answer);
  }
}
