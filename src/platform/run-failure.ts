import { stripVTControlCharacters } from "node:util";

/** How long to wait for the last output of a failed command, if what it started holds its pipes. */
export const lastOutputMs = 250;
const lastLines = 5;
const lastChars = 500;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** Null for a success. */
export function whyFailed(program: string, { code, signal }: Exit): string | null {
  if (signal) return `${program} was ended by ${signal}`;
  return code === 0 ? null : `${program} exited with code ${code}`;
}

/** The end of a command's output as plain text, short enough for a notice. */
export function lastOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split(/[\r\n]/)
    .map((line) => line.replace(/[^\P{Cc}\t]/gu, "").trimEnd())
    .filter(Boolean);
  return [...lines.slice(-lastLines).join("\n")].slice(-lastChars).join("");
}
