import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentStatus } from "../../../../client/index.js";
import { run } from "../model/actions.js";
import { cutOff, request } from "../model/connection.js";
import { draftOf, setDraft, submitDraft } from "../model/drafts.js";
import { isComposing } from "../model/keys.js";
import { alarm, attempt } from "../model/notices.js";
import { seatOf } from "../model/seat.js";
import { isTooLong, tooLong } from "../model/sizes.js";
import { Icon } from "../parts/icon.js";
import { DraftNotes } from "./draft-notes.js";

interface ComposerProps {
  agent: AgentStatus;
  box: RefObject<HTMLTextAreaElement | null>;
}

export function Composer({ agent, box }: ComposerProps): JSX.Element {
  const seat = seatOf(agent.id);
  const text = draftOf(seat);
  /** The prompts that Up and Down go through, fetched when the first Up is pressed. */
  const recall = useRef<{ agent: string; prompts: Promise<string[]> } | null>(null);

  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "0";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  function submit(): void {
    recall.current = null;
    if (draftOf(seat).trim() !== "") submitDraft(seat);
  }

  /** History starts only from an empty box, so that it never replaces what was typed. */
  function browse(by: number): boolean {
    if (draftOf(seat) === "") {
      const prompts = request("history.prompts", { agent: agent.id });
      recall.current = { agent: agent.id, prompts: prompts.then((answer) => answer.prompts) };
    }
    const browsing = recall.current;
    if (browsing?.agent !== agent.id) return false;
    attempt(
      browsing.prompts.then((prompts) => {
        const entries = ["", ...prompts];
        const at = entries.indexOf(draftOf(seat));
        const next = entries[at + by];
        if (at >= 0 && next !== undefined) setDraft(seat, next);
      }),
    );
    return true;
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (isComposing(event) || event.shiftKey) return;
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    const up = event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n");
    const down = event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n");
    if (event.key === "Enter") submit();
    else if (!((up || down) && browse(up ? 1 : -1))) return;
    event.preventDefault();
  }

  return (
    <div class="composer">
      <DraftNotes seat={seat} />
      <textarea
        ref={box}
        aria-label={`Prompt for ${agent.name}`}
        placeholder={`Message ${agent.name}`}
        rows={1}
        value={text}
        onKeyDown={onKeyDown}
        onPaste={refuseHugePaste}
        onInput={(event) => {
          recall.current = null;
          setDraft(seat, event.currentTarget.value);
        }}
      />
      <div class="composer-foot">
        <span class="keys">
          <span>
            <kbd>Enter</kbd> or swipe up sends
          </span>
          <span>
            <kbd>Shift+Enter</kbd> new line
          </span>
          <span>
            <kbd>↑</kbd> history
          </span>
          <span>
            <kbd>Ctrl+]</kbd> menu
          </span>
        </span>
        {agent.state === "working" && (
          <button type="button" onClick={() => run({ action: "agent.interrupt", on: agent.id })}>
            <Icon name="stop" /> Interrupt
          </button>
        )}
        <button
          type="button"
          class="primary"
          disabled={cutOff.value !== null || text.trim() === ""}
          onClick={() => {
            submit();
            box.current?.focus();
          }}
        >
          <Icon name="send" /> Send
        </button>
      </div>
    </div>
  );
}

/** It could never be sent, and the browser would take minutes to lay it out. */
export function refuseHugePaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  if (!isTooLong(text)) return;
  event.preventDefault();
  alarm(`Not pasted. ${tooLong(text)}`);
}
