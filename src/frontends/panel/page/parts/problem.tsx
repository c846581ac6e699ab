import type { JSX } from "preact";

/** What went wrong in a form, if anything did. */
export function Problem({ text }: { text: string }): JSX.Element | null {
  if (!text) return null;
  return (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}
