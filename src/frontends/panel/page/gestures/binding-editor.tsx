import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ActionName, CatalogEntry, ResponseOf } from "../../../../client/index.js";
import { request, state } from "../model/connection.js";
import { Dialog } from "../parts/dialog.js";
import { Picture } from "./picture.js";

type Bound = CatalogEntry["bindings"][number];
type Binding = Bound["binding"];

interface BindingEditorProps {
  gesture: CatalogEntry;
  actions: ResponseOf<"gestures.list">["actions"];
  onRemove(): void;
  onClose(): void;
}

export function describeConditions({ key, binding }: Bound): string {
  const held = key.split("+").slice(0, -1).join("+");
  const conditions = [
    held && `with ${held}`,
    binding.class && `in ${binding.class}`,
    binding.title && `when the title has “${binding.title}”`,
    binding.focus && (binding.focus === "input" ? "while typing a prompt" : "in a front end"),
  ];
  return conditions.filter(Boolean).join(", ");
}

/** Edits the gesture's general binding. Those with modifiers or for one application stay. */
export function BindingEditor(props: BindingEditorProps): JSX.Element {
  const { gesture, actions, onRemove, onClose } = props;
  const { name, bindings } = gesture;
  const own = bindings.filter(({ key }) => key === name);
  const before = own.find(({ binding }) => !binding.class && !binding.title)?.binding;
  const [action, setAction] = useState<ActionName>(before?.action ?? "agent.next");
  const [error, setError] = useState("");
  const kept = before?.action === action ? before : { action };
  const finish = (work: Promise<unknown>): void =>
    void work.then(onClose, (cause: Error) => setError(cause.message));

  function save(form: HTMLFormElement): void {
    const { command, focus, ...fields } = Object.fromEntries(new FormData(form));
    const binding = { ...kept, ...fields, action, focus: focus || undefined };
    const words = command && { command: String(command).trimEnd().split("\n") };
    finish(request("gestures.bind", { gesture: name, binding: { ...binding, ...words } }));
  }

  return (
    <Dialog label={`Binding of ${name}`} onClose={onClose}>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          save(event.currentTarget);
        }}
      >
        <header>
          <Picture path={gesture.outline} name={name} />
          <div>
            <h2>{name}</h2>
            <p class="muted">{gesture.origin}</p>
          </div>
        </header>
        <label>
          Action
          <select
            value={action}
            onChange={(event) => setAction(event.currentTarget.value as ActionName)}
          >
            {actions.map((one) => (
              <option key={one.action} value={one.action}>
                {one.label}
              </option>
            ))}
          </select>
        </label>
        <ActionFields key={action} binding={kept} />
        <Choice
          label="Where"
          name="focus"
          initial={before?.focus}
          options={[
            ["", "Anywhere"],
            ["window", "In a flickmux front end"],
            ["input", "While typing a prompt"],
          ]}
        />
        {error && (
          <p class="problem" role="alert">
            {error}
          </p>
        )}
        <div class="buttons">
          {gesture.removable && (
            <button type="button" class="danger" onClick={onRemove}>
              Remove
            </button>
          )}
          {own.length > 0 && (
            <button
              type="button"
              onClick={() => finish(request("gestures.unbind", { gesture: name }))}
            >
              {own.length > 1 ? "Unbind all" : "Unbind"}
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
      </form>
    </Dialog>
  );
}

function ActionFields({ binding }: { binding: Binding }): JSX.Element | null {
  switch (binding.action) {
    case "agent.switch":
    case "reply.delegate": {
      const agents = state.value?.agents.map(({ id, name }) => [id, name] as const) ?? [];
      return <Choice label="Agent" name="agent" initial={binding.agent} options={agents} />;
    }
    case "keys":
      return (
        <label>
          Shortcuts
          <input
            name="keys"
            placeholder="ctrl+b n"
            required
            defaultValue={String(binding.keys ?? "")}
          />
        </label>
      );
    case "run":
      return (
        <label>
          The program, then one argument a line. There is no shell.
          <textarea
            name="command"
            rows={3}
            placeholder={"make\ntest"}
            required
            defaultValue={Array.isArray(binding.command) ? binding.command.join("\n") : ""}
          />
        </label>
      );
    default:
      return null;
  }
}

interface ChoiceProps {
  label: string;
  name: string;
  initial: unknown;
  options: (readonly [value: string, label: string])[];
}

function Choice({ label, name, initial, options }: ChoiceProps): JSX.Element {
  const [value, setValue] = useState(String(initial ?? options[0]?.[0]));
  return (
    <label>
      {label}
      <select name={name} value={value} onChange={(event) => setValue(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
