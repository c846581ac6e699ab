import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { era } from "../model/connection.js";
import { alarm, notice } from "../model/notices.js";
import { Dialog } from "../parts/dialog.js";
import { Problem } from "../parts/problem.js";
import { asking, stopAsking } from "./asking.js";

/** The service's words, without its advice for the command line. */
export function withoutCommands({ message }: Error): string {
  return message.replace(/(?<=\.) (?:To|Have) [^.]*(?:flickmux | --\w).*$|\nThe user can .*$/s, "");
}

interface RequestFormProps {
  title: string;
  verb: string;
  /** What the button says meanwhile. */
  doing: string;
  danger?: boolean;
  children: ComponentChildren;
  /** More buttons. */
  others?: ComponentChildren;
  /** Resolves with what to tell the user, or with null if the dialog has more to ask. */
  act(isOpen: () => boolean): Promise<string | null>;
}

/** A dialog that makes one request. A failure shows in it, with all that was entered. */
export function RequestForm(props: RequestFormProps): JSX.Element {
  const { title, verb, doing, danger, children, others, act } = props;
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const leave = useRef<HTMLButtonElement>(null);
  // A second Enter must not agree to a graver question than the first did.
  useLayoutEffect(() => void (danger && leave.current?.focus()), [verb]);
  // What the service said, or that it was away, is no longer so once it is back.
  useLayoutEffect(() => void (era.value && setProblem("")), [era.value]);

  async function submit(): Promise<void> {
    const question = asking.peek();
    const isOpen = (): boolean => asking.peek() === question;
    setBusy(true);
    setProblem("");
    try {
      const text = await act(isOpen);
      if (text === null) return;
      notice.value = { text, tone: "good" };
      if (isOpen()) stopAsking();
    } catch (error) {
      (isOpen() ? setProblem : alarm)(withoutCommands(error as Error));
    } finally {
      setBusy(false);
    }
  }

  return (
    <Dialog label={title} onClose={stopAsking}>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy) void submit();
        }}
      >
        <h2>{title}</h2>
        {children}
        <Problem text={problem} />
        <div class="buttons">
          <button type="button" ref={leave} onClick={stopAsking}>
            {isBusy ? "Hide" : "Cancel"}
          </button>
          {others}
          <button type="submit" class={danger ? "danger" : "primary"} aria-busy={isBusy}>
            {isBusy ? doing : verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
