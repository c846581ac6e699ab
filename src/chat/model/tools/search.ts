import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import * as z from "zod";
import { ignorer } from "../../../files/ignored.js";
import { explained, isGits, type Located, locateInProject } from "../../../files/inside.js";
import { readTextFile } from "../../../files/read.js";
import { refuse, toFailure } from "../../../protocol/errors.js";
import { FilePath } from "../../../protocol/files.js";
import type { ToolReply } from "../../../tools/tool.js";
import { BadCall, builtIn, done, type Offer, questionIfIgnored } from "./offer.js";

const mostMatches = 100;
const mostFiles = 20_000;
const lineChars = 240;
/** A pattern can take for ever, and nothing could interrupt it. */
const matchMs = 1000;

const Arguments = z.object({
  pattern: z.string().min(1).describe("A regular expression. All lower case ignores case."),
  path: FilePath.optional().describe("A file or folder"),
});

export function searchTool(root: string): Offer {
  const description = "Find lines in the project's files.";
  return builtIn("search", description, Arguments, async ({ pattern, path = "" }) => {
    const matchesIn = matcher(pattern);
    const start = await locateInProject(root, path);
    const stats = await explained(`${path} cannot be searched`, () => stat(start.real));
    const question = questionIfIgnored(root, start, stats.isDirectory());
    const isIgnored = question ? () => false : ignorer(root);

    async function carryOut(signal: AbortSignal): Promise<ToolReply> {
      const found: string[] = [];
      let files = 0;
      for await (const names of stats.isDirectory()
        ? filesUnder(start, isIgnored)
        : [start.names]) {
        signal.throwIfAborted();
        const name = names.join("/");
        // Binary, too large or unreadable.
        const file = await readTextFile(root, name).catch(() => null);
        const lines = file?.text.split("\n") ?? [];
        for (const [index, column] of matchesIn(lines).slice(0, mostMatches + 1))
          found.push(`${name}:${index + 1}: ${around(lines[index] ?? "", column)}`);
        if (found.length <= mostMatches && ++files < mostFiles) continue;
        const limit = files < mostFiles ? `${mostMatches} matches` : `${mostFiles} files`;
        const mark = `[cut: stopped after ${limit}. Narrow the pattern or the path.]`;
        return done([...found.slice(0, mostMatches), mark].join("\n"));
      }
      return done(found.join("\n") || "No matches.");
    }
    return { question, carryOut };
  });
}

/** Gives the index and the column of each line that matches. */
function matcher(source: string): (lines: string[]) => [number, number][] {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, source === source.toLowerCase() ? "i" : "");
  } catch (error) {
    throw new BadCall(toFailure(error).message);
  }
  const context = createContext();
  return (lines) => {
    context.match = () =>
      lines
        .map((line, index) => [index, line.search(pattern)] as const)
        .filter(([, column]) => column >= 0);
    try {
      return runInContext("match()", context, { timeout: matchMs });
    } catch (error) {
      // It is made in the other context, and so is no `Error` here.
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      return refuse("That pattern takes too long. Use a simpler one.");
    }
  };
}

function around(line: string, column: number): string {
  if (line.length <= lineChars) return line;
  const from = Math.max(0, column - lineChars / 4);
  return `${from > 0 ? "…" : ""}${line.slice(from, from + lineChars).toWellFormed()}…`;
}

/** It follows no link. */
async function* filesUnder(
  folder: Located,
  isIgnored: ReturnType<typeof ignorer>,
): AsyncGenerator<string[]> {
  for (const entry of await readdir(folder.real, { withFileTypes: true }).catch(() => [])) {
    const names = [...folder.names, entry.name];
    if (isGits(entry.name) || isIgnored(names, entry.isDirectory())) continue;
    if (entry.isFile()) yield names;
    else if (entry.isDirectory())
      yield* filesUnder({ real: join(folder.real, entry.name), names }, isIgnored);
  }
}
