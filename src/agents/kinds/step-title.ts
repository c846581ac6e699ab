import * as z from "zod";

const subjects = [
  "command",
  "file_path",
  "path",
  "pattern",
  "url",
  "query",
  "description",
  "prompt",
];

/** A tool call in a line: the tool's name and what it acts on. */
export function stepTitle(tool: string | null | undefined, input: unknown): string {
  const fields = z.record(z.string(), z.unknown()).catch({}).parse(input);
  const subject = subjects.map((key) => fields[key]).find((value) => typeof value === "string");
  return [tool ?? "tool", subject?.trim().split("\n", 1)[0]].filter(Boolean).join(": ");
}
