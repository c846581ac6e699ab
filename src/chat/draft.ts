const characters = new Intl.Segmenter();
/** No character or word is looked for further from the cursor. */
const reach = 200;

/** The text in the input box, its cursor, and the prompts that Up brings back. */
export class Draft {
  text = "";
  cursor = 0;
  /** Which of `sent` is showing, and the text that it has put aside. */
  #recalled: { index: number; aside: string } | null = null;

  constructor(private readonly sent: string[]) {}

  insert(text: string): void {
    this.#replace(this.cursor, this.cursor, text);
  }

  /** Empties it for a prompt that is being sent. */
  take(): string {
    const { text } = this;
    this.#replace(0, text.length);
    if (text !== this.sent.at(-1)) this.sent.push(text);
    return text;
  }

  /** Puts prompts that were never sent in front. */
  putBack(prompts: string[]): void {
    this.#show([...prompts, this.text].filter(Boolean).join("\n\n"));
  }

  press(key: string): void {
    const { cursor, text } = this;
    const move = this.#moves[key];
    const erase = this.#erasures[key];
    if (move) this.cursor = move();
    else if (erase) this.#replace(Math.min(cursor, erase()), Math.max(cursor, erase()));
    else if (key === "\x15" || key === "\x03") this.#replace(0, text.length);
    else if (key === "\x1b[A" || key === "\x10") this.#up();
    else if (key === "\x1b[B" || key === "\x0e") this.#down();
    else if (key === "\x1b\r" || key === "\n") this.insert("\n");
    else if (!/\p{Cc}/u.test(key)) this.insert(key);
  }

  readonly #left = (): number => this.cursor - (split(this.#before).at(-1)?.length ?? 0);
  readonly #right = (): number => this.cursor + (split(this.#after)[0]?.length ?? 0);
  readonly #wordLeft = (): number => this.cursor - (/\S*\s*$/.exec(this.#before)?.[0].length ?? 0);
  readonly #wordRight = (): number => this.cursor + (/\s*\S*/.exec(this.#after)?.[0].length ?? 0);
  readonly #start = (at: number = this.cursor): number =>
    at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1;
  readonly #end = (at: number = this.cursor): number => `${this.text}\n`.indexOf("\n", at);

  // biome-ignore format: a table
  readonly #moves: Record<string, () => number> = {
    "\x1b[D": this.#left, "\x02": this.#left,
    "\x1b[C": this.#right, "\x06": this.#right,
    "\x1b[1;5D": this.#wordLeft, "\x1b[1;3D": this.#wordLeft, "\x1bb": this.#wordLeft,
    "\x1b[1;5C": this.#wordRight, "\x1b[1;3C": this.#wordRight, "\x1bf": this.#wordRight,
    "\x1b[H": this.#start, "\x1b[1~": this.#start, "\x01": this.#start,
    "\x1b[F": this.#end, "\x1b[4~": this.#end, "\x05": this.#end,
  };

  /** Each removes what lies between the cursor and there. */
  // biome-ignore format: a table
  readonly #erasures: Record<string, () => number> = {
    "\x7f": this.#left, "\b": this.#left,
    "\x1b[3~": this.#right, "\x04": this.#right,
    "\x17": this.#wordLeft, "\x1b\x7f": this.#wordLeft,
    "\x0b": this.#end,
  };

  get #before(): string {
    return this.text.slice(Math.max(0, this.cursor - reach), this.cursor);
  }

  get #after(): string {
    return this.text.slice(this.cursor, this.cursor + reach);
  }

  #up(): void {
    if (this.#start() > 0) this.#moveToLineOf(this.#start() - 1);
    else this.#recall(-1);
  }

  #down(): void {
    if (this.#end() < this.text.length) this.#moveToLineOf(this.#end() + 1);
    else this.#recall(1);
  }

  #moveToLineOf(at: number): void {
    const column = [...this.text.slice(this.#start(), this.cursor)].length;
    const line = [...this.text.slice(this.#start(at), this.#end(at))];
    this.cursor = this.#start(at) + line.slice(0, column).join("").length;
  }

  #recall(step: -1 | 1): void {
    const { index, aside } = this.#recalled ?? { index: this.sent.length, aside: this.text };
    const text = [...this.sent, aside][index + step];
    if (text === undefined) return;
    this.#show(text);
    this.#recalled = { index: index + step, aside };
  }

  #show(text: string): void {
    this.#replace(0, this.text.length, text);
  }

  #replace(from: number, to: number, text = ""): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
    this.cursor = from + text.length;
    this.#recalled = null;
  }
}

function split(text: string): string[] {
  return Array.from(characters.segment(text), ({ segment }) => segment);
}
