import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface DialogProps {
  label: string;
  children: ComponentChildren;
  onClose(): void;
  onKeyDown?(event: KeyboardEvent): void;
}

/** Modal for as long as it is rendered. The browser traps the focus, and then gives it back. */
export function Dialog({ label, children, onClose, onKeyDown }: DialogProps): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-label={label}
      onCancel={onClose}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => event.button === 0 && isOnBackdrop(event) && onClose()}
    >
      {children}
    </dialog>
  );
}

/** The dialog is the target of a press on its scroll bar and its border too. */
function isOnBackdrop({ target, clientX: x, clientY: y }: MouseEvent): boolean {
  if (!(target instanceof HTMLDialogElement)) return false;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}

interface ConfirmProps {
  question: string;
  detail: string;
  verb: string;
  onConfirm(): void;
  onClose(): void;
}

export function Confirm({ question, detail, verb, onConfirm, onClose }: ConfirmProps): JSX.Element {
  return (
    <Dialog label={question} onClose={onClose}>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm();
          onClose();
        }}
      >
        <h2>{question}</h2>
        <p class="muted">{detail}</p>
        <div class="buttons">
          <button type="button" onClick={onClose}>
            Keep it
          </button>
          <button type="submit" class="danger">
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
