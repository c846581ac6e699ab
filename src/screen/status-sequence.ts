// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject

/** OSC 7501, by which a program tells its terminal what it is doing. */
export const statusCode = 7501;
/** A program sends this to learn whether its terminal wants the status. The answer is the same. */
export const statusQuery = `\x1b]${statusCode};?\x1b\\`;

const opening = `\x1b]${statusCode};`;
const sequence = new RegExp(`\x1b\\]${statusCode};([^\x07\x1b]*)(?:\x07|\x1b\\\\)`, "g");
const beforeWorking = new RegExp(`(?=\x1b\\]${statusCode};[^\x07\x1b]*state=working)`);
/** With the OSC 133 marks by which a shell tells where a command begins and ends. */
const statusOrMark = new RegExp(`${sequence.source}|\x1b\\]133;[CD];[^\x07\x1b]*\x07`, "g");

/** The bodies of the status sequences in some output. */
export function statusesIn(output: string): string[] {
  if (!output.includes(opening)) return [];
  return Array.from(output.matchAll(sequence), ([, body = ""]) => body);
}

/** The output with nothing left but what tells of turns. */
export function onlyStatuses(output: string): string {
  return output.match(statusOrMark)?.join("") ?? "";
}

/** Cuts output wherever work may begin, since one read can hold the end of one job and all of the next. */
export function splitAtWork(output: string): string[] {
  return output.includes("state=working") ? output.split(beforeWorking) : [output];
}
