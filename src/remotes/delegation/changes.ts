// What the hops of a relay did to the files of other machines.
import type { Changes } from "../../protocol/changes.js";
import { FlickmuxError, hasCode, toFailure } from "../../protocol/errors.js";
import { shortName } from "../../protocol/task-words.js";
import { counted } from "../../protocol/words.js";
import type { CardOutline } from "../../store/cards.js";
import type { Directory } from "../directory.js";
import type { Machine } from "../machine.js";
import { promptly } from "../promptly.js";
import { type FarCard, farHopsOf } from "./far-card.js";

/** For the next hop's briefing: the diff, why it is not known, or null if there is nothing to tell. */
export async function diffThere(
  machine: Machine,
  { id }: FarCard,
): Promise<Changes | string | null> {
  try {
    const [summary] = (await machine.request("changes.list", { turns: [id] })).summaries;
    if (!summary || (summary.files === 0 && !summary.problem)) return null;
    const changes = await machine.request("changes.get", { turn: id });
    const files = changes.files.map((file) => ({
      ...file,
      folder: `${machine.name}:${file.folder}`,
    }));
    return { ...changes, files };
  } catch (error) {
    if (hasCode(error, "unreachable")) throw error;
    return toFailure(error).message;
  }
}

/** A line for each of a task's hops that changed files elsewhere, or may have, with the `command` for it. */
export async function notesOn(
  cards: CardOutline[],
  directory: Directory,
  command: "changes" | "revert",
): Promise<string[]> {
  const notes = farHopsOf(cards).map(async ({ card, far }) => {
    const author = shortName(card.to, card.workspace);
    const pointer = `flickmux ${command} --turn ${card.id.slice(0, 8)}`;
    try {
      const { machine } = directory.get(far.machine);
      const { files } = await promptly(machine, "changes.get", { turn: far.id, patch: false });
      if (files.length === 0) return [];
      return `${author} changed ${counted(files.length, "file")} on ${far.machine}: ${pointer}`;
    } catch (error) {
      if (hasCode(error, "not_found")) return [];
      return `What ${author} changed is not known. ${toFailure(error).message}`;
    }
  });
  return (await Promise.all(notes)).flat();
}

/** A patch is for one machine's files, so a task's is this one's, and names what was changed on the others. */
export async function withNotes(
  here: Promise<Changes>,
  elsewhere: Promise<string[]>,
): Promise<Changes> {
  const [changes, notes] = await Promise.all([here.catch(toFailure), elsewhere]);
  if ("files" in changes && (changes.files.length > 0 || notes.length === 0))
    return { ...changes, notes: [...changes.notes, ...notes] };
  // An empty diff would say that the task changed nothing.
  const why =
    "files" in changes || changes.code === "refused"
      ? "The task changed no files on this machine."
      : changes.message;
  throw new FlickmuxError("no_snapshot", [why, ...notes].join("\n"));
}
