import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ActionName, CatalogEntry, ResponseOf } from "../../../../client/index.js";
import { request } from "../model/connection.js";
import { Dialog } from "../parts/dialog.js";
import { Problem } from "../parts/problem.js";
import { ActionFields, type Binding, Choice, firstFields } from "./binding-fields.js";
import { BindingOptions, commonFields } from "./binding-options.js";
import { Picture } from "./picture.js";

type Bound = CatalogEntry["bindings"][number];

interface BindingEditorProps {
  gesture: CatalogEntry;
  actions: ResponseOf<"gestures.list">["actions"];
  onRename(): void;
  onRemove(): void;
  onClose(): void;
}

const fresh: Binding = { action: "agent.next" };

export function describeConditions({ key, binding }: Bound): string {
  const held = key.split("+").slice(0, -1).join("+");
  const conditions = [
    held && `with ${held}`,
    binding.class && `in ${binding.class}`,
    binding.title && `when the title has “${binding.title}”`,
    binding.focus && (binding.focus === "input" ? "while typing a prompt" : "in a front end"),
    binding.enabled === false && "disabled",
  ];
  return conditions.filter(Boolean).join(", ");
}

/** Edits one of the gesture's bindings. The others, and the fields that are not touched, stay. */
export function BindingEditor(props: BindingEditorProps): JSX.Element {
  const { gesture, actions, onRename, onRemove, onClose } = props;
  const { name } = gesture;
  // As they were at the opening, so that the service notices an edit made elsewhere since.
  const [choices] = useState(() => choicesOf(gesture));
  const [chosen, setChosen] = useState(0);
  const before = choices[chosen];
  const [binding, setBinding] = useState(before?.binding ?? fresh);
  const [error, setError] = useState("");
  const key = before?.key ?? name;
  const finish = (work: Promise<unknown>): void =>
    void work.then(onClose, (cause: Error) => setError(cause.message));
  const change = (fields: object): void => setBinding((now) => ({ ...now, ...fields }));

  function choose(index: number): void {
    setChosen(index);
    setBinding(choices[index]?.binding ?? fresh);
    setError("");
  }

  function changeAction(action: ActionName): void {
    const own = before?.binding.action === action ? before.binding : firstFields(action);
    setBinding({ action, ...own, ...commonFields(binding) });
  }

  return (
    <Dialog label={`Binding of ${name}`} onClose={onClose}>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          finish(request("gestures.bind", { gesture: key, binding, replacing: before?.binding }));
        }}
      >
        <header>
          <Picture path={gesture.outline} name={name} />
          <div class="grow">
            <h2>{name}</h2>
            <p class="muted">{gesture.origin}</p>
          </div>
        </header>
        {choices.length > 1 && (
          <Choice
            label="Binding"
            value={String(chosen)}
            options={choices.map((one, index) => [String(index), describeChoice(one)])}
            onChange={(index) => choose(Number(index))}
          />
        )}
        <Choice
          label="Action"
          value={binding.action}
          options={actions.map(({ action, label }) => [action, label])}
          onChange={(action) => changeAction(action as ActionName)}
        />
        <ActionFields key={`${chosen} ${binding.action}`} binding={binding} onChange={change} />
        <Choice
          label="Where"
          value={String(binding.focus ?? "")}
          onChange={(focus) => change({ focus: focus || undefined })}
          options={[
            ["", "Anywhere"],
            ["window", "In a flickmux front end"],
            ["input", "While typing a prompt"],
          ]}
        />
        <label>
          Hint
          <input
            placeholder="By default, the action"
            value={String(binding.label ?? "")}
            onInput={(event) => change({ label: event.currentTarget.value || undefined })}
          />
        </label>
        <Choice
          label="State"
          value={binding.enabled === false ? "disabled" : "enabled"}
          onChange={(value) => change({ enabled: value === "disabled" ? false : undefined })}
          options={[
            ["enabled", "Enabled"],
            ["disabled", "Disabled"],
          ]}
        />
        <BindingOptions key={chosen} binding={binding} onChange={change} />
        <footer class="binding-end">
          <Problem text={error} />
          <div class="buttons">
            {gesture.removable && (
              <button type="button" class="danger" onClick={onRemove}>
                {gesture.builtin ? "Forget samples" : "Remove"}
              </button>
            )}
            {gesture.removable && !gesture.builtin && (
              <button type="button" onClick={onRename}>
                Rename
              </button>
            )}
            {before && (
              <button
                type="button"
                onClick={() =>
                  finish(request("gestures.unbind", { gesture: key, only: before.binding }))
                }
              >
                Unbind
              </button>
            )}
            <span class="grow" />
            <button type="button" onClick={onClose}>
              Cancel
            </button>
            <button type="submit" class="primary">
              Save
            </button>
          </div>
        </footer>
      </form>
    </Dialog>
  );
}

/** The general binding comes first. Where there is none, null stands for a new one. */
function choicesOf({ name, bindings }: CatalogEntry): (Bound | null)[] {
  const general = bindings.find(
    ({ key, binding }) => key === name && !binding.class && !binding.title,
  );
  return [general ?? null, ...bindings.filter((one) => one !== general)];
}

function describeChoice(bound: Bound | null): string {
  return bound ? `${bound.label}, ${describeConditions(bound) || "anywhere"}` : "A new one";
}
