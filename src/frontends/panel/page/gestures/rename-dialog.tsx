import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CatalogEntry } from "../../../../client/index.js";
import { request } from "../model/connection.js";
import { notice } from "../model/notices.js";
import { Dialog } from "../parts/dialog.js";
import { Problem } from "../parts/problem.js";
import { NameField } from "./name-field.js";

interface RenameDialogProps {
  from: string;
  gestures: CatalogEntry[];
  onClose(): void;
}

export function RenameDialog({ from, gestures, onClose }: RenameDialogProps): JSX.Element {
  const [to, setTo] = useState(from);
  const [error, setError] = useState("");

  async function rename(): Promise<void> {
    if (to === from) return;
    if (gestures.some(({ name }) => name === to))
      throw new Error(`Another gesture is called ${to}.`);
    await request("gestures.rename", { from, to });
    notice.value = { text: `Renamed ${from} to ${to}`, tone: "good" };
  }

  return (
    <Dialog label={`Rename ${from}`} onClose={onClose}>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          rename().then(onClose, (cause: Error) => setError(cause.message));
        }}
      >
        <h2>Rename {from}</h2>
        <p class="muted">Its bindings go with it.</p>
        <NameField value={to} onChange={setTo} />
        <Problem text={error} />
        <div class="buttons">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="primary">
            Rename
          </button>
        </div>
      </form>
    </Dialog>
  );
}
