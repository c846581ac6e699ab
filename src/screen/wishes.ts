import type { Terminal } from "@xterm/headless";

/** As deep as a terminal's own stacks. */
const stackDepth = 16;
const longestLabel = 2048;

/** What a program has asked of its terminal that xterm.js does not keep. */
export class Wishes {
  /** The level of xterm's `modifyOtherKeys`. */
  otherKeys = 0;
  /** The parameter of DECSCUSR; 0 is the user's default. */
  cursorStyle = 0;
  /** Mode 2031: to be told when the terminal turns light or dark. */
  followsTheme = false;
  /** Mode 1007: on the alternate screen, the wheel sends arrow keys. */
  alternateScroll = true;
  /** The bodies of the last OSC 0 or 2, 7, and 9;4. */
  labels: Partial<Record<"title" | "folder" | "progress", string | undefined>> = {};
  /** The kitty keyboard protocol's flags, which each screen stacks apart. */
  #flags = { normal: [0], alternate: [0] };
  #titles: (string | undefined)[] = [];

  constructor(private readonly terminal: Terminal) {
    this.#followKeyboard();
    this.#followLabels();
    this.#on({ intermediates: " ", final: "q" }, ([style = 0]) => {
      this.cursorStyle = style;
    });
    for (const final of ["h", "l"]) {
      this.#on({ prefix: "?", final }, (modes) => {
        if (modes.includes(2031)) this.followsTheme = final === "h";
        if (modes.includes(1007)) this.alternateScroll = final === "h";
      });
    }
    terminal.parser.registerEscHandler({ final: "c" }, () => {
      this.#flags = { normal: [0], alternate: [0] };
      [this.otherKeys, this.cursorStyle] = [0, 0];
      [this.followsTheme, this.alternateScroll] = [false, true];
      return false;
    });
  }

  get keyboardFlags(): number {
    return this.#stack.at(-1) ?? 0;
  }

  /** Output that gives a fresh screen this stack of flags. */
  flagsSequence(screen: "normal" | "alternate"): string {
    const [base, ...pushed] = this.#flags[screen];
    return (base ? `\x1b[=${base}u` : "") + pushed.map((flags) => `\x1b[>${flags}u`).join("");
  }

  /** Output that makes all the other wishes again. */
  get sequence(): string {
    return [
      this.otherKeys ? `\x1b[>4;${this.otherKeys}m` : "",
      this.cursorStyle ? `\x1b[${this.cursorStyle} q` : "",
      this.followsTheme ? "\x1b[?2031h" : "",
      this.alternateScroll ? "" : "\x1b[?1007l",
      ...Object.values(this.labels).map((body) => (body ? `\x1b]${body}\x07` : "")),
    ].join("");
  }

  get #stack(): number[] {
    return this.#flags[this.terminal.buffer.active.type];
  }

  /** xterm.js still gets the sequence. */
  #on(
    id: Parameters<Terminal["parser"]["registerCsiHandler"]>[0],
    follow: (parameters: number[]) => void,
  ): void {
    this.terminal.parser.registerCsiHandler(id, (parameters) => {
      follow(parameters.filter((one) => typeof one === "number"));
      return false;
    });
  }

  #followKeyboard(): void {
    this.#on({ prefix: ">", final: "u" }, ([flags = 0]) => {
      if (this.#stack.push(flags & 31) > stackDepth) this.#stack.shift();
    });
    this.#on({ prefix: "<", final: "u" }, ([count]) => {
      this.#stack.splice(-(count || 1));
      if (this.#stack.length === 0) this.#stack.push(0);
    });
    this.#on({ prefix: "=", final: "u" }, ([flags = 0, how]) => {
      const before = this.#stack.pop() ?? 0;
      this.#stack.push(31 & (how === 2 ? before | flags : how === 3 ? before & ~flags : flags));
    });
    // With no parameter, either resets all the resources, of which this is the fourth.
    for (const final of ["m", "n"]) {
      this.#on({ prefix: ">", final }, ([resource, level = 0]) => {
        if (resource === 4 || (!resource && !level)) this.otherKeys = Math.min(level, 3);
      });
    }
  }

  #followLabels(): void {
    const follow = (code: number, name: keyof Wishes["labels"], wanted = /^/): void => {
      this.terminal.parser.registerOscHandler(code, (text) => {
        const body = `${code};${text.replace(/\p{Cc}/gu, "")}`;
        if (wanted.test(text)) this.labels[name] = body.slice(0, longestLabel).toWellFormed();
        return false;
      });
    };
    follow(0, "title");
    follow(2, "title");
    follow(7, "folder");
    follow(9, "progress", /^4;[\d;]*$/);
    this.#on({ final: "t" }, ([operation]) => {
      if (operation === 22 && this.#titles.push(this.labels.title) > stackDepth)
        this.#titles.shift();
      if (operation === 23 && this.#titles.length > 0) this.labels.title = this.#titles.pop();
    });
  }
}
