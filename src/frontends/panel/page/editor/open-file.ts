import { isolateHistory } from "@codemirror/commands";
import { diff, unifiedMergeView } from "@codemirror/merge";
import { Compartment, EditorState, Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, computed, signal } from "@preact/signals";
import type { TextFile } from "../../../../client/index.js";
import { hasCode } from "../../../../protocol/errors.js";
import { isOutage, isUnanswered, request } from "../model/connection.js";
import { editing } from "./editing.js";

export interface FilePlace {
  workspace: string;
  /** Whose worktree it is in, if any's. */
  agent: string | undefined;
  path: string;
}

const diffConfig = { scanLimit: 5000, timeout: 200 };
const protection = new Compartment();
const comparison = new Compartment();

/** A file in the editor. It keeps its edits, selection and undo steps while it is out of view. */
export class OpenFile {
  readonly view = new EditorView();
  readonly state = signal(this.view.state);
  /** What the edits started from, or what was saved last. */
  readonly base = signal<TextFile | null>(null);
  /** Why it could not be read. */
  readonly problem = signal("");
  readonly saveProblem = signal("");
  /** It has edits, and the file on disk is no longer `base`. */
  readonly isBehind = signal(false);
  /** While the user chooses: the version on disk that is on show, or null for a deleted file. */
  readonly conflict = signal<{ theirs: TextFile | null } | null>(null);

  readonly #baseText = computed(() => Text.of((this.base.value?.text ?? "").split("\n")));
  readonly #text = computed(() => this.state.value.doc);
  readonly isEdited = computed(() => !this.#text.value.eq(this.#baseText.value));
  /** Reads and saves go one at a time, or an old read could undo a save. */
  #last: Promise<void> = Promise.resolve();

  constructor(readonly place: FilePlace) {}

  /** Follows the disk, unless there are edits. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        const theirs = await this.#read();
        this.problem.value = theirs ? "" : `There is no file ${this.place.path}.`;
        this.isBehind.value = theirs?.version !== this.base.peek()?.version;
        if (theirs && !this.isEdited.peek() && !this.conflict.peek()) this.#adopt(theirs, false);
      } catch (error) {
        const isPassing = this.base.peek() ? isUnanswered(error) : isOutage(error);
        if (!isPassing) this.problem.value = (error as Error).message;
      }
    });
  }

  save(): Promise<void> {
    return this.#saving(async () => {
      if (this.isEdited.peek() && !this.conflict.peek()) await this.#saveOver(this.base.peek());
    });
  }

  /** Only over the version that the user has been shown. */
  overwrite(): Promise<void> {
    return this.#saving(async () => {
      const conflict = this.conflict.peek();
      if (conflict) await this.#saveOver(conflict.theirs);
    });
  }

  /** Undo brings the edits back. */
  takeTheirs(): void {
    const theirs = this.conflict.peek()?.theirs;
    if (!theirs) return;
    this.#adopt(theirs, true);
    void this.refresh();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#last = this.#last.then(work);
    return this.#last;
  }

  #saving(work: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      this.saveProblem.value = "";
      await work().catch((error: Error) => {
        this.saveProblem.value = error.message;
      });
    });
  }

  async #read(): Promise<TextFile | null> {
    return (await request("files.read", this.place)).file;
  }

  async #saveOver(old: TextFile | null): Promise<void> {
    const text = this.view.state.doc.toString();
    const fields = { text, version: old?.version ?? null, form: this.base.peek()?.form };
    try {
      const saved = await request("files.save", { ...this.place, ...fields });
      this.#settle({ ...saved, text, readOnly: null });
    } catch (error) {
      if (!hasCode(error, "conflict")) throw error;
      const theirs = await this.#read();
      // So it is after a save whose answer was lost.
      if (theirs?.text === text) this.#settle(theirs);
      else this.#compare(theirs);
    }
  }

  #compare(theirs: TextFile | null): void {
    this.conflict.value = { theirs };
    this.view.dispatch({ effects: comparison.reconfigure([]) });
    if (!theirs) return;
    const merge = unifiedMergeView({
      original: theirs.text,
      diffConfig,
      collapseUnchanged: {},
      mergeControls: (choice, onclick) =>
        Object.assign(document.createElement("button"), {
          textContent: choice === "accept" ? "Mine" : "Theirs",
          onclick,
        }),
    });
    this.view.dispatch({ effects: comparison.reconfigure(merge) });
  }

  /** Only what differs is replaced, so that the cursor and the selection stay with their text. */
  #adopt(theirs: TextFile, canUndo: boolean): void {
    if (this.base.peek()) {
      const changes = diff(this.view.state.doc.toString(), theirs.text, diffConfig).map(
        ({ fromA, toA, fromB, toB }) => ({
          from: fromA,
          to: toA,
          insert: theirs.text.slice(fromB, toB),
        }),
      );
      const annotations = [Transaction.addToHistory.of(canUndo), isolateHistory.of("full")];
      batch(() => {
        if (changes.length > 0) this.view.dispatch({ changes, annotations });
        this.#settle(theirs);
      });
      return;
    }
    const extensions = [
      editing(this.place.path, theirs.text),
      protection.of([]),
      comparison.of([]),
      EditorView.updateListener.of(({ state }) => {
        this.state.value = state;
      }),
    ];
    this.view.setState(EditorState.create({ doc: theirs.text, extensions }));
    this.#settle(theirs);
  }

  #settle(base: TextFile): void {
    const readOnly = EditorState.readOnly.of(base.readOnly !== null);
    batch(() => {
      this.view.dispatch({
        effects: [protection.reconfigure(readOnly), comparison.reconfigure([])],
      });
      this.base.value = base;
      this.conflict.value = null;
      this.isBehind.value = false;
      this.problem.value = "";
      this.saveProblem.value = "";
    });
  }
}
