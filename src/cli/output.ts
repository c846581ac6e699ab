import type { InputStatus } from "../client/index.js";
import { describeHeld } from "../protocol/held-button.js";
import { printable } from "../screen/sequences.js";

export interface JsonOption {
  json?: boolean;
}

export const jsonFlag = ["--json", "print JSON"] as const;

/** Prints a command's result as one line of JSON, or as text with control characters removed. */
export function report({ json }: JsonOption, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value) : printable(text));
}

/** `text`, and indented under it what a command printed. */
export function withOutput(text: string, output = ""): string {
  const printed = printable(output).trimEnd();
  return printed ? `${text}\n${printed.replace(/^/gm, "  ")}` : text;
}

export function describeMouseHook({ backend, reason, paused, heldButton }: InputStatus): string {
  if (paused) return "Gestures are paused. To go on: flickmux resume";
  if (backend === "none") return `The mouse hook is off: ${reason}.`;
  const hook = `Mouse hook: ${backend} (${reason}).`;
  if (!heldButton) return hook;
  const { problem, fix } = describeHeld(heldButton);
  return `${hook}\n  ${problem} ${fix}`;
}

/** Rows of cells as text in aligned columns. */
export function columns(rows: string[][]): string {
  const width = (index: number): number => Math.max(...rows.map((row) => row[index]?.length ?? 0));
  const widths = rows[0]?.map((_, index) => width(index)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
