import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ActionName, CatalogEntry } from "../../../../client/index.js";
import { state } from "../model/connection.js";
import { IconButton } from "../parts/icon.js";

export type Binding = CatalogEntry["bindings"][number]["binding"];

export interface FieldsProps {
  binding: Binding;
  onChange(fields: object): void;
}

/** What a binding of this action starts with. */
export function firstFields(action: ActionName): object {
  if (action === "window") return { window: "close" };
  const takesAgent = action === "agent.switch" || action === "reply.delegate";
  return takesAgent ? { agent: state.peek()?.agents[0]?.id } : {};
}

/** What the action needs besides its name. A field is reported only when the user changes it. */
export function ActionFields(props: FieldsProps): JSX.Element | null {
  const { binding, onChange } = props;
  switch (binding.action) {
    case "agent.switch":
      return <Agent {...props} />;
    case "revert":
    case "agent.close":
    case "agent.dock":
    case "agent.undock":
      return <Agent {...props} otherwise="The active one" />;
    case "agent.new":
      return (
        <>
          <Agent {...props} label="Of the same kind as" otherwise="The active one" />
          <Choice
            label="Works in"
            value={binding.worktree ? "worktree" : ""}
            onChange={(place) => onChange({ worktree: place ? true : undefined })}
            options={[
              ["", "The project's folder"],
              ["worktree", "A git worktree of its own"],
            ]}
          />
          <Lines {...props} field="prompt" label="First prompt, if any" optional />
        </>
      );
    case "agent.rename":
      return (
        <label>
          The active agent's new name
          <input
            required
            maxLength={80}
            value={String(binding.name ?? "")}
            onInput={(event) => onChange({ name: event.currentTarget.value })}
          />
        </label>
      );
    case "agent.approve":
    case "agent.deny":
      return (
        <p class="muted">
          It answers, for that once, only the request that the hint showed in full while you drew.
          Otherwise it brings up the agent.
        </p>
      );
    case "reply.delegate":
      return (
        <>
          <Agent {...props} />
          <Lines {...props} field="prompt" label="Prompt around {reply}, if any" optional />
        </>
      );
    case "keys":
      return (
        <label>
          Shortcuts
          <input
            placeholder="ctrl+b n"
            required
            value={String(binding.keys ?? "")}
            onInput={(event) => onChange({ keys: event.currentTarget.value })}
          />
        </label>
      );
    case "text":
      return <Lines {...props} field="text" label="Text" />;
    case "prompt":
      return (
        <>
          <Lines
            {...props}
            field="prompt"
            label="Prompt, with {selection}, {clipboard}, {title} or {reply}"
          />
          <Agent {...props} otherwise="The active one" />
        </>
      );
    case "selection.explain":
    case "selection.change":
      return (
        <>
          <Lines
            {...props}
            field="prompt"
            label="What to ask about the lines, if always the same"
            optional
          />
          <Agent {...props} otherwise="The one chosen beside the selection" />
        </>
      );
    case "window": {
      const verbs = new Set(["close", "minimise", "maximise", "raise", String(binding.window)]);
      return (
        <Choice
          label="What to do"
          value={String(binding.window)}
          options={[...verbs].map((verb) => [verb, verb])}
          onChange={(window) => onChange({ window })}
        />
      );
    }
    case "run":
    case "launch": {
      const words = (binding.command ?? []) as string[];
      return <Command words={words} onChange={(command) => onChange({ command })} />;
    }
    case "tool":
      return <Tool {...props} />;
    default:
      return null;
  }
}

function Tool({ binding, onChange }: FieldsProps): JSX.Element {
  const [text, setText] = useState(binding.arguments ? JSON.stringify(binding.arguments) : "");
  const takeArguments = (box: HTMLTextAreaElement): void => {
    setText(box.value);
    try {
      onChange({ arguments: box.value.trim() ? JSON.parse(box.value) : undefined });
      box.setCustomValidity("");
    } catch {
      box.setCustomValidity("This is not JSON.");
    }
  };
  return (
    <>
      <label>
        The tool's name
        <input
          required
          value={String(binding.tool ?? "")}
          onInput={(event) => onChange({ tool: event.currentTarget.value })}
        />
      </label>
      <label>
        Its arguments as JSON, if any
        <textarea
          rows={3}
          placeholder='{ "text": "{selection}" }'
          value={text}
          onInput={(event) => takeArguments(event.currentTarget)}
        />
      </label>
    </>
  );
}

/** With `otherwise`, the binding need not name one. */
function Agent(props: FieldsProps & { label?: string; otherwise?: string }): JSX.Element {
  const { binding, onChange, label = "Agent", otherwise } = props;
  const value = String(binding.agent ?? "");
  const agents = new Map(otherwise ? [["", otherwise]] : []);
  for (const { id, name } of state.value?.agents ?? []) agents.set(id, name);
  if (!agents.has(value)) agents.set(value, `${value} (not in agents.json)`);
  return (
    <Choice
      label={label}
      value={value}
      options={[...agents]}
      onChange={(agent) => onChange({ agent: agent || undefined })}
    />
  );
}

function Lines(
  props: FieldsProps & { field: string; label: string; optional?: boolean },
): JSX.Element {
  const { binding, onChange, field, label, optional } = props;
  return (
    <label>
      {label}
      <textarea
        rows={3}
        required={!optional}
        value={String(binding[field] ?? "")}
        onInput={(event) => onChange({ [field]: event.currentTarget.value || undefined })}
      />
    </label>
  );
}

interface CommandProps {
  words: string[];
  onChange(words: string[]): void;
}

/** One box with a word on each line, unless lines cannot tell the words apart. */
function Command({ words, onChange }: CommandProps): JSX.Element {
  const [lines, setLines] = useState(
    words.every((word) => /^.+$/.test(word)) ? words.join("\n") : null,
  );
  if (lines === null) return <Words words={words} onChange={onChange} />;
  return (
    <label>
      The program, then one argument a line. There is no shell.
      <textarea
        rows={3}
        placeholder={"make\ntest"}
        required
        value={lines}
        onInput={({ currentTarget: { value } }) => {
          setLines(value);
          onChange(value.replace(/\n+$/, "").split("\n"));
        }}
      />
    </label>
  );
}

function Words({ words, onChange }: CommandProps): JSX.Element {
  return (
    <>
      {words.map((word, index) => (
        <div key={index} class="word">
          <label class="grow">
            {index === 0 ? "The program" : `Argument ${index}`}
            <textarea
              rows={Math.min(word.split("\n").length, 8)}
              required={index === 0}
              value={word}
              onInput={(event) => onChange(words.with(index, event.currentTarget.value))}
            />
          </label>
          {index > 0 && (
            <IconButton
              icon="close"
              label={`Drop argument ${index}`}
              onClick={() => onChange(words.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      <button type="button" onClick={() => onChange([...words, ""])}>
        Add an argument
      </button>
    </>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  options: [value: string, label: string][];
  onChange(value: string): void;
}

export function Choice({ label, value, options, onChange }: ChoiceProps): JSX.Element {
  return (
    <label>
      {label}
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
