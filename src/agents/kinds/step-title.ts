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
  return [tool ?? "tool", subject && headlineOf(subject.trim())].filter(Boolean).join(": ");
}

/** Its first line or, since every patch begins alike, a patch's files. */
function headlineOf(subject: string): string {
  const [first = ""] = subject.split("\n", 1);
  if (first !== "*** Begin Patch") return first;
  return subject.match(/(?<=^\*\*\* \w+ File: ).+/gm)?.join(", ") ?? first;
}
