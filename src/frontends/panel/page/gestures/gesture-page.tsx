import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CatalogEntry, InputStatus } from "../../../../client/index.js";
import { request, state } from "../model/connection.js";
import { attempt } from "../model/notices.js";
import { useQuery } from "../model/query.js";
import { Confirm } from "../parts/dialog.js";
import { ShowMore, useRowCount } from "../parts/show-more.js";
import { BindingEditor, describeConditions } from "./binding-editor.js";
import { Picture } from "./picture.js";
import { RenameDialog } from "./rename-dialog.js";
import { Workbench } from "./workbench.js";

export function GesturePage({ input }: { input: InputStatus }): JSX.Element | null {
  const { value, error } = useQuery("gestures.list", {}, ["gestures.changed"]);
  const [count, more] = useRowCount();
  const [filter, setFilter] = useState("");
  const [editing, setEditing] = useState<string | null>(null);
  const [removing, setRemoving] = useState<CatalogEntry | null>(null);
  const [renaming, setRenaming] = useState<string | null>(null);
  if (!value) return error ? <p class="empty">{error}</p> : null;

  const { gestures, actions } = value;
  const wanted = filter.trim().toLowerCase();
  const matching = gestures.filter(({ name, bindings }) =>
    [name, ...bindings.map(({ label }) => label)].join("\n").toLowerCase().includes(wanted),
  );
  const edited = gestures.find(({ name }) => name === editing);

  return (
    <div class="sheet gesture-page">
      <section class="library" aria-label="Gestures">
        <header>
          <div class="grow">
            <h2>Gestures</h2>
            <p class="muted">
              {input.backend === "none"
                ? `Hold the right button and draw in this page. The desktop hook is off: ${input.reason}.`
                : "Hold the trigger button and draw, anywhere on the desktop."}
            </p>
          </div>
          <input
            type="search"
            aria-label="Filter gestures"
            placeholder="Filter"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        </header>
        <ul class="cards">
          {matching.slice(0, count).map((gesture) => (
            <li key={gesture.name}>
              <GestureCard gesture={gesture} onEdit={() => setEditing(gesture.name)} />
            </li>
          ))}
        </ul>
        {matching.length === 0 && <p class="hint">No gesture or action has that name.</p>}
        {matching.length > count && <ShowMore what="gestures" onClick={more} />}
      </section>
      <Workbench gestures={gestures} onSaved={setEditing} />
      {edited && (
        <BindingEditor
          gesture={edited}
          actions={actions}
          onClose={() => setEditing(null)}
          onRename={() => {
            setEditing(null);
            setRenaming(edited.name);
          }}
          onRemove={() => {
            setEditing(null);
            setRemoving(edited);
          }}
        />
      )}
      {renaming && (
        <RenameDialog from={renaming} gestures={gestures} onClose={() => setRenaming(null)} />
      )}
      {removing && (
        <Confirm
          {...askRemoval(removing)}
          onConfirm={() => attempt(request("gestures.remove", { name: removing.name }))}
          onClose={() => setRemoving(null)}
        />
      )}
    </div>
  );
}

function askRemoval({
  name,
  builtin,
}: CatalogEntry): Record<"question" | "detail" | "verb", string> {
  if (builtin) {
    const detail = "The built-in shape and its bindings stay.";
    return { question: `Forget your samples of ${name}?`, detail, verb: "Forget" };
  }
  const detail = "Its shape and its bindings are taken out of gestures.json.";
  return { question: `Remove ${name}?`, detail, verb: "Remove" };
}

function GestureCard({ gesture, onEdit }: { gesture: CatalogEntry; onEdit(): void }): JSX.Element {
  const { name, outline, bindings } = gesture;
  return (
    <button type="button" class="card" title={`Change what ${name} does`} onClick={onEdit}>
      <Picture path={outline} name={name} />
      <span class="card-text">
        <code>{name}</code>
        {bindings.length === 0 && <span class="muted">Not bound</span>}
        {bindings.map((bound, index) => (
          <span key={index}>
            <strong>{bound.label}</strong> <small>{describeConditions(bound)}</small>
          </span>
        ))}
        {outline.length === 0 && state.value?.input.backend === "none" && (
          <small>needs the desktop hook</small>
        )}
      </span>
    </button>
  );
}
