import * as z from "zod";
import { tokensOf } from "../../../files/budget.js";
import { locateInProject } from "../../../files/inside.js";
import { readTextFile } from "../../../files/read.js";
import { refuse } from "../../../protocol/errors.js";
import { FilePath } from "../../../protocol/files.js";
import { builtIn, done, type Offer, questionIfIgnored } from "./offer.js";

const pageTokens = 8000;

const Arguments = z.object({
  path: FilePath,
  offset: z.coerce.number().min(0).optional().describe("First line, from 1"),
  limit: z.coerce.number().min(1).optional().describe("Number of lines"),
});

export function readTool(root: string): Offer {
  return builtIn("read", "Read a text file.", Arguments, async ({ path, offset, limit }) => ({
    question: questionIfIgnored(root, await locateInProject(root, path), false),
    async carryOut() {
      const { text } = (await readTextFile(root, path)) ?? refuse(`${path} does not exist.`);
      if (!text) return done("(empty file)");
      const lines = text.split(/(?<=\n)/);
      const from = Math.floor(offset || 1) - 1;
      if (from >= lines.length) refuse(`${path} has only ${lines.length} lines.`);
      const page = pageOf(lines.slice(from, limit && from + limit));
      const to = from + page.length;
      const mark = `[cut: lines ${from + 1} to ${to} of ${lines.length}. Read on with offset ${to + 1}.]`;
      return done(page.join("") + (to < lines.length ? mark : ""));
    },
  }));
}

/** At least one line. */
function pageOf(lines: string[]): string[] {
  let spent = 0;
  const over = lines.findIndex((line) => {
    spent += tokensOf(line);
    return spent > pageTokens;
  });
  return over < 0 ? lines : lines.slice(0, Math.max(1, over));
}
