import type { JSX } from "preact";
import { lostMachine, outage } from "../model/connection.js";
import { joined } from "../model/draft-edit.js";
import { draftOf, editOf, setDraft } from "../model/drafts.js";
import type { Seat } from "../model/seat.js";
import { whyUnsent } from "../model/unsent.js";
import { sentence } from "../parts/words.js";
import { focusOn } from "./focus-request.js";
import { setStrayText, strayTextOf } from "./typing.js";

/** What went wrong with the text in the box, or with what has just left it. */
export function DraftNotes({ seat }: { seat: Seat }): JSX.Element | null {
  const { problem, awaited } = editOf(seat);
  const inDoubt =
    outage.value || lostMachine.value ? awaited.flatMap(({ prompt }) => prompt ?? []) : [];
  const notes = [
    ...whyUnsent(seat).map(sentence),
    ...(problem ? [`This draft is not stored, and is only in this tab. ${problem}`] : []),
    ...inDoubt.map((prompt) => `Not confirmed yet: ${prompt}`),
  ];
  const stray = strayTextOf(seat).trim();
  if (notes.length === 0 && stray === "") return null;
  return (
    <ul class="draft-notes problem" aria-label="About this draft" aria-live="assertive">
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
      {stray && <StrayText seat={seat} text={stray} />}
    </ul>
  );
}

/** It may be a password, so it is shown only on request. */
function StrayText({ seat, text }: { seat: Seat; text: string }): JSX.Element {
  function take(): void {
    setDraft(seat, joined(text, draftOf(seat)));
    setStrayText(seat, "");
    focusOn("prompt");
  }
  return (
    <li>
      What you typed in the terminal did not arrive.{" "}
      <button type="button" class="link" onClick={take}>
        Put it in the box
      </button>{" "}
      ·{" "}
      <button type="button" class="link" onClick={() => setStrayText(seat, "")}>
        Discard it
      </button>
    </li>
  );
}
