// How what `--with` attaches stands in a prompt.
import { limits } from "./limits.js";
import { fenced } from "./words.js";

export interface Attachment {
  /** Its first line, which names what it is. */
  heading: string;
  /** With that line. */
  text: string;
}

/** Only a prompt that holds this has any. */
export const attachmentStart = "\n\nContext (";

export function attached(spec: string, text: string): string {
  return `Context (${spec}):\n${fenced(text)}`;
}

/** Those that are `known` and those of `prompt`: the latest of each name, oldest first. */
export function latestAttachments(known: Attachment[], prompt: string): Attachment[] {
  const byHeading = new Map<string, Attachment>();
  for (const one of [...known, ...attachmentsIn(prompt)]) {
    byHeading.delete(one.heading);
    byHeading.set(one.heading, one);
  }
  return [...byHeading.values()].slice(-limits.attachments);
}

function attachmentsIn(prompt: string): Attachment[] {
  const found: Attachment[] = [];
  const opening = /(?<=\n\n)(Context \(.{1,4096}\):)\n(`{3,})\n/g;
  for (let match = opening.exec(prompt); match; match = opening.exec(prompt)) {
    const [, heading = "", fence] = match;
    const closing = `\n${fence}`;
    const end = prompt.indexOf(closing, opening.lastIndex);
    if (end < 0) break;
    opening.lastIndex = end + closing.length;
    found.push({ heading, text: prompt.slice(match.index, opening.lastIndex) });
  }
  return found;
}
