import type { Binding } from "../config/gestures.js";
import { answersRequest } from "../gestures/action-traits.js";
import type { Feedback } from "./feedback.js";
import type { Question, Sight } from "./messages.js";

/** A hint that was up for less than this has not been seen. */
const leastShownMs = 250;

/**
 * Shows a permission request while a stroke would answer it. A stroke is about one request, the
 * first that the service names, so that nothing changes under the user's eyes.
 */
export class RequestHint {
  #asked = false;
  /** Undefined until the service has answered. */
  #question: Question | null | undefined;
  #wanted: { binding: Binding; label: string } | null = null;

  constructor(
    private readonly feedback: Feedback,
    private readonly askService: () => void,
  ) {}

  /** Follows what releasing now would do. */
  follow(binding: Binding | undefined, label: string | null): void {
    const wanted = binding && answersRequest(binding) ? { binding, label: label ?? "" } : null;
    this.#wanted = wanted;
    if (wanted && !this.#asked) this.askService();
    this.#asked ||= wanted !== null;
  }

  /** The hint for that, if it is about a question. */
  get hint(): { label: string; sheet?: string } | null {
    if (!this.#wanted || this.#question === undefined) return null;
    const { label } = this.#wanted;
    if (!this.#question) return { label: `${label}: no agent is asking` };
    const { who, request } = this.#question;
    if (!request) return { label: `Go to ${who}, to answer there` };
    return { label: `Too long to show. Go to ${who}`, sheet: `${label}: ${who}\n${request.text}` };
  }

  offer(question: Question | null): void {
    if (!this.#asked || this.#question !== undefined) return;
    this.#question = question;
    const { hint } = this;
    if (hint) this.feedback.hint(hint.label, hint.sheet);
  }

  /** At the release of a stroke that is bound so. */
  sight(binding: Binding): Sight {
    return { question: this.#question ?? null, unseen: this.#whyUnseen(binding) };
  }

  endStroke(): void {
    this.#asked = false;
    this.#question = undefined;
    this.#wanted = null;
  }

  #whyUnseen({ action }: Binding): string | null {
    const state = this.feedback.sheetState();
    if (!state) return "There is no hint to show the request";
    if (state.refused) return "The hint cannot show all of the request";
    const wasUp = this.#wanted?.binding.action === action && state.shownMs >= leastShownMs;
    return wasUp ? null : "Hold the stroke to read the request";
  }
}
