import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import * as z from "zod";
import { locateInProject } from "../../../files/inside.js";
import { withLineEnds } from "../../../files/line-ends.js";
import { readTextFile, requireEditableSize } from "../../../files/read.js";
import { saveTextFile } from "../../../files/save.js";
import { refuse } from "../../../protocol/errors.js";
import { FilePath } from "../../../protocol/files.js";
import { builtIn, done, type Offer } from "./offer.js";

/** Nothing is drawn and no key is read meanwhile. */
const diffMs = 3000;

const Arguments = z.object({
  path: FilePath,
  old_text: z.string().optional().describe("Must occur once. Leave out for a new file."),
  new_text: z.string(),
});

export function editTool(root: string): Offer {
  const description = "Replace exact text in a file, or create a file.";
  return builtIn("edit", description, Arguments, async ({ path: given, old_text, new_text }) => {
    // The user is shown the file that changes, and not a link to it.
    const path = (await locateInProject(root, given)).names.join("/") || ".";
    const file = await readTextFile(root, path);
    if (file?.readOnly) refuse(file.readOnly);
    if (!file && old_text) refuse(`${path} does not exist. To create it, leave out old_text.`);
    const before = file?.text ?? "";
    const text = replaced(before, withLineEnds(old_text ?? "", "lf"), withLineEnds(new_text, "lf"));
    if (file && text === before) refuse(`That would not change ${path}.`);
    requireEditableSize(path, text.length);
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, timeout: diffMs };
    const diff =
      createTwoFilesPatch(
        file ? path : "/dev/null",
        path,
        before,
        text,
        undefined,
        undefined,
        options,
      ) ?? refuse("That change is too large to show. Make it in smaller edits.");
    return {
      question: { path, diff: diff.replace(/\n$/, "") },
      async carryOut() {
        await saveTextFile(root, { path, text, version: file?.version ?? null });
        return done(`${file ? "Edited" : "Created"} ${path}.`);
      },
    };
  });
}

function replaced(text: string, old: string, replacement: string): string {
  if (!old) return text ? refuse("The file exists. Give the old_text to replace.") : replacement;
  const at = text.indexOf(old);
  if (at < 0) refuse("old_text is not in the file. Read it, and copy the text exactly.");
  if (text.includes(old, at + 1)) refuse("old_text occurs more than once. Add lines around it.");
  return text.slice(0, at) + replacement + text.slice(at + old.length);
}
