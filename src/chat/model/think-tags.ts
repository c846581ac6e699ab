import type { Stage } from "../engine.js";

const opening = "<think>";
const closing = "</think>";

/** Parts the reasoning that some servers leave at the start of a response's text from its reply. */
export class ThinkTags {
  #state: "start" | "thinking" | "gap" | "reply" = "start";
  /** What may turn out to be part of a tag, or the space around one. */
  #held = "";
  #said = "";
  #wasOpened = false;

  constructor(private readonly stage: Pick<Stage, "say" | "think">) {}

  add(more: string): void {
    this.#held = this.#pass(this.#held + more);
  }

  /** Shows as much as it can, and returns the rest. */
  #pass(text: string): string {
    if (this.#state === "start") {
      const start = text.trimStart();
      if (opening.startsWith(start)) return text;
      this.#wasOpened = start.startsWith(opening);
      this.#state = this.#wasOpened ? "thinking" : "reply";
      if (this.#wasOpened) text = start.slice(opening.length).trimStart();
    }
    if (this.#state === "thinking") {
      const end = text.indexOf(closing);
      const sure = end < 0 ? startOfPartialTag(text) : end;
      this.stage.think(text.slice(0, sure));
      if (end < 0) return text.slice(sure);
      this.#state = "gap";
      text = text.slice(end + closing.length);
    }
    if (this.#state === "gap") {
      if (text.trim() === "") return text;
      this.#state = "reply";
      text = withoutEmptyStart(text);
    }
    this.#say(text);
    return "";
  }

  /** Shows what was held back in vain. */
  end(): void {
    if (this.#state === "start") this.#say(this.#held);
    if (this.#state === "thinking") this.stage.think(this.#held);
    this.#held = "";
  }

  /** Where the chat template has the opening tag, only the closing one shows what was reasoning. */
  get reply(): string {
    const said = this.#said;
    const end = this.#wasOpened ? -1 : said.search(/^<\/think>$/m);
    if (end < 0) return said;
    const before = said.slice(0, end);
    const isInCode = (before.match(/^ *```/gm)?.length ?? 0) % 2 === 1;
    if (isInCode || before.includes(opening)) return said;
    return withoutEmptyStart(said.slice(end + closing.length));
  }

  #say(text: string): void {
    this.#said += text;
    this.stage.say(text);
  }
}

function startOfPartialTag(text: string): number {
  const at = text.lastIndexOf("<");
  return at >= 0 && closing.startsWith(text.slice(at)) ? at : text.length;
}

/** A first line keeps its indent. */
function withoutEmptyStart(text: string): string {
  return text.replace(/^(\s*\n| +)/, "");
}
