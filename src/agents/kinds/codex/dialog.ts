import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Screen } from "../../../screen/screen.js";
import type { DialogKeys, Permission } from "../adapter.js";
import { rowsOf } from "../input-line.js";

const yes = /^[› ] 1\. Yes, proceed \(y\)$/;
const footer = "Press enter to confirm or esc to cancel";
const elision = /\[…\d+lines\]\S*viewall$/;

/** Codex wraps lines as it likes, and leaves out control characters. */
const squeeze = (text: string): string => text.replace(/[\s\p{Cc}]/gu, "");

const patchLead = squeeze(
  "Would you like to make the following edits? Description: Apply proposed file edits",
);

/**
 * Codex opens its dialog only after the hook has returned, so a hook that waited would keep the user
 * from answering there. These keys answer the dialog, if it is the one for just this request.
 */
export function dialogKeys(screen: Screen, { tool, input, folder }: Permission): DialogKeys | null {
  const rows = rowsOf(screen).map((row) => row.trimEnd());
  const firstChoice = rows.findLastIndex((row) => yes.test(row));
  if (!screen.cursorHidden || firstChoice < 0 || rows.at(-1)?.trim() !== footer) return null;
  const shown = squeeze(rows.slice(0, firstChoice).join(""));
  const { command, description } = input;
  if (typeof command !== "string") return null;
  const isIts =
    tool === "apply_patch"
      ? showsPatch(shown, command, folder ?? "")
      : tool === "Bash" && showsCommand(shown, command, description);
  return isIts ? { allow: "y", deny: "\x1b" } : null;
}

/** Anything else in the dialog, such as a wider permission, is something that the hook did not tell. */
function showsCommand(shown: string, command: string, reason: unknown): boolean {
  const lead = squeeze(
    `Would you like to run the following command? Environment: local ${reason ? `Reason: ${reason}` : ""} $`,
  );
  const whole = lead + squeeze(command);
  if (shown.endsWith(whole)) return true;
  // A dialog that is too high for the screen loses its top and its end.
  const middle = shown.replace(elision, "");
  const at = whole.indexOf(middle);
  return middle !== shown && at >= 0 && at < lead.length && at + middle.length > lead.length;
}

/** A patch's paths may be from a folder that the hook does not tell, so the dialog's must be just those. */
function showsPatch(shown: string, patch: string, folder: string): boolean {
  const dialog = shown.slice(shown.lastIndexOf(squeeze("Would you like to")));
  const [lead, ...destinations] = dialog.split("Destination:");
  const files = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  const paths = new Set(
    Array.from(files, ([, name = ""]) => squeeze(resolve(folder, name.trim()))),
  );
  return lead === patchLead && paths.size > 0 && isDeepStrictEqual(paths, new Set(destinations));
}
