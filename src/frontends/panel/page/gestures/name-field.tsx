import type { JSX } from "preact";

interface NameFieldProps {
  value: string;
  onChange(name: string): void;
}

export function NameField({ value, onChange }: NameFieldProps): JSX.Element {
  return (
    <label>
      Name, of a-z, 0-9, - and _
      <input
        required
        pattern="[a-z0-9_\-]{1,64}"
        title="Up to 64 of a-z, 0-9, - and _"
        placeholder="my-gesture"
        autocapitalize="none"
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
