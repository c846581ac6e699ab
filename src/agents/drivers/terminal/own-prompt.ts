/** What a terminal shows of who would read the next line. */
export interface Look {
  /** The process group that has the terminal, where the system tells. */
  group: number | null;
  fullScreen: boolean;
  /** Bracketed paste is on, as line editors have it only while they wait. */
  pastes: boolean;
  /** The line up to the cursor, such as `~/app$ `. */
  cue: string;
  /** What stands just behind the cursor: a placeholder, or text. */
  behind: string;
}

/** Questions that no program has for its usual prompt. */
export const secretOrConsent =
  /(?:pass(?:word|phrase|code)|\bpin\b|密码).*[:：?]\s*$|[[(]y(?:es)?\/no?\b[^$#%❯]*$/i;
export const question = /[:：?？] ?$/;
/** A second line of a command: `> `, `... `, `dquote> `. */
const continuation = /^(?:[a-z ]*>|\s*\.{3}\W?|\|) $/;
/** How shells end a prompt: `$ `, `❯ `, `✘ `, or `> ` after a folder. */
const shellMark = /(?:[$#%λ]|[^\p{L}\p{N}\p{ASCII}：？]|[~/\\].*>) $/u;

const markOf = (cue: string): string => /(.)\1{0,9}$/u.exec(cue.trimEnd().slice(-20))?.[0] ?? "";

/** A prompt changes with the folder, but keeps its last character or, failing that, its first word. */
function resembles(cue: string, first: string): boolean {
  if (shellMark.test(cue)) return true;
  if (cue.trim() === "" || continuation.test(cue)) return false;
  if (markOf(cue) === markOf(first)) return true;
  const [word = ""] = first.trim().split(" ", 1);
  return !/[$#%❯>] ?$/.test(first) && cue.endsWith(" ") && cue.split(" ").includes(word);
}

export interface Evidence {
  /** The program has said that it is ready. */
  vouched: boolean;
  /** Its prompt has been printed since the last line, whatever came after. */
  returned: boolean;
}

export interface OwnPromptState {
  /** Where its first line was entered. */
  first: Look | null;
  /** Other prompts at which the user has entered a command. */
  others: string[];
  lastCue: string;
  linesEntered: number;
}

/** Learns what a plain program's own prompt looks like, and tells it from all else that can show. */
export class OwnPrompt {
  constructor(
    /** The process that the run began with. */
    private readonly leader: () => number | null,
    readonly state: OwnPromptState = { first: null, others: [], lastCue: "", linesEntered: 0 },
  ) {}

  get isKnown(): boolean {
    return this.state.first !== null;
  }

  /** Its prompts, as they were when they were first seen. */
  get cues(): string[] {
    return [this.state.first?.cue ?? "", ...this.state.others].filter((cue) => cue.trim() !== "");
  }

  /** Whether the program itself fills the screen. Until a line is entered, any that does is it. */
  get isFullScreen(): boolean {
    return this.state.first?.fullScreen ?? true;
  }

  /** A line was entered here. */
  learn(look: Look): void {
    const { cue } = look;
    if (secretOrConsent.test(cue)) return;
    this.#catchUp(look);
    this.state.linesEntered++;
    this.state.first ??= look;
    if (!this.isOwn(look) || !this.#hasItsModes(look)) return;
    const { others } = this.state;
    const asks = cue.trim() === "" || question.test(cue) || /[\])] ?$/.test(cue);
    if (this.#shows(look, false)) this.state.lastCue = cue;
    else if (!asks && !continuation.test(cue) && others.length < 20 && !others.includes(cue))
      others.push(cue);
  }

  /** The program itself has the terminal, and not one that a command started. */
  isOwn({ group }: Look): boolean {
    return (
      !this.state.first ||
      group === null ||
      group === this.state.first.group ||
      group === this.leader()
    );
  }

  /** Nothing but a prompt stands before the cursor, by stricter signs than `whyNot` asks for. */
  isBare(cue: string): boolean {
    return cue.trim() !== "" && (cue === this.state.lastCue || shellMark.test(cue));
  }

  /** Null if its prompt is showing. */
  whyNot(look: Look, { vouched, returned }: Evidence): string | null {
    const { cue, fullScreen } = look;
    const shown = cue.trim().slice(-60);
    const asksFirst = !this.state.first && !vouched && /[?？] ?$/.test(cue);
    if (asksFirst || secretOrConsent.test(cue)) return `it is asking "${shown}"`;
    this.#catchUp(look);
    if (!this.isOwn(look)) return "another program has its terminal";
    if (vouched || this.#shows(look, returned)) return null;
    if (fullScreen && !this.isFullScreen) return "a full-screen program is open";
    if (continuation.test(cue)) return `it shows "${shown}", and wants the rest of a command`;
    return shown ? `it shows "${shown}", not its own empty prompt` : "its prompt is not back yet";
  }

  #hasItsModes({ fullScreen, pastes, cue }: Look): boolean {
    // After `exec dash`, a shell that took pastes has become one that does not.
    const plainShell = /^\S*[$#%] $/.test(cue) || /[~/]\S*> $/.test(cue);
    return (
      fullScreen === this.state.first?.fullScreen &&
      (pastes || !this.state.first.pastes || plainShell)
    );
  }

  #shows(look: Look, returned: boolean): boolean {
    const { cue, behind } = look;
    const first = this.state.first;
    if (!first) return true;
    if (!this.#hasItsModes(look) || (behind !== "" && behind !== first.behind)) return false;
    // It has no prompt, so the most to ask is that it asks nothing.
    if (first.cue.trim() === "") return !/[:：?？] $/.test(cue);
    // A job in the background has printed over it.
    if (cue === "") return returned && !look.fullScreen;
    return cue === first.cue || this.state.others.includes(cue) || resembles(cue, first.cue);
  }

  /** The first line may have been typed ahead, or have answered a question at start-up. */
  #catchUp(look: Look): void {
    const first = this.state.first;
    if (!first || look.fullScreen || !(shellMark.test(look.cue) || /> $/.test(look.cue))) return;
    const doubtful = (first.cue === "" || question.test(first.cue)) && !first.pastes;
    const mistaken = first.group !== this.leader() && look.group === this.leader();
    if ((doubtful && this.state.linesEntered <= 1) || mistaken) this.state.first = look;
  }
}
