import * as z from "zod";
import { listFolder } from "../../../files/list.js";
import { FilePath } from "../../../protocol/files.js";
import { builtIn, done, type Offer } from "./offer.js";

const mostEntries = 500;

const Arguments = z.object({ path: FilePath.optional().describe("Default: the project's folder") });

export function listTool(root: string): Offer {
  return builtIn("list", "List a folder.", Arguments, async ({ path = "" }) => ({
    question: null,
    async carryOut() {
      const { entries } = await listFolder(root, path);
      const lines = entries
        .slice(0, mostEntries)
        .map(({ name, kind, ignored }) =>
          [name, kind === "folder" ? "/" : "", ignored ? " (ignored)" : ""].join(""),
        );
      if (entries.length > mostEntries) lines.push(`[cut: only ${mostEntries} entries are shown]`);
      return done(lines.join("\n") || "(empty folder)");
    },
  }));
}
