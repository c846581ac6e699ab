const noticeMs = 2500;

/** The status line's passing text. */
export class Notices {
  #text: string | null = null;
  /** An alarm is `fresh` for as long as a notice lasts, and nothing else replaces it meanwhile. */
  #alarm: "fresh" | "standing" | null = null;
  readonly #underWay = new Set<{ text: string }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  get text(): string | null {
    return this.#text ?? [...this.#underWay].at(-1)?.text ?? null;
  }

  /** For long work: it shows whenever nothing else does, until what this returns is called. */
  during(text: string): () => void {
    const work = { text };
    this.#underWay.add(work);
    this.show(null);
    return () => {
      this.#underWay.delete(work);
      this.onChange();
    };
  }

  show(text: string | null): void {
    if (this.#alarm !== "fresh") this.#set(text, null);
  }

  /** For news that must not push an alarm aside. */
  offer(text: string): void {
    if (!this.#alarm) this.#set(text, null);
  }

  /** For a failure that comes when the user may be looking elsewhere: it waits for a key. */
  alarm(text: string): void {
    this.#set(text, "fresh");
  }

  /** A key for the agent. It may have been on its way before the alarm could be read. */
  keyTyped(): void {
    if (this.#alarm === "standing") this.#set(null, null);
  }

  /** The user has turned to the status line, so an alarm there has been seen. */
  answer(text: string | null): void {
    this.#set(text, null);
  }

  #set(text: string | null, alarm: "fresh" | null): void {
    this.#text = text;
    this.#alarm = alarm;
    clearTimeout(this.#timer);
    if (text) this.#timer = setTimeout(() => this.#expire(), noticeMs).unref();
    this.onChange();
  }

  #expire(): void {
    if (this.#alarm) this.#alarm = "standing";
    else this.#set(null, null);
  }
}
