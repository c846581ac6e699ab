import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { within } from "../files/budget.js";
import { ignorer, refuseIgnored, sliceNames } from "../files/ignored.js";
import { locate } from "../files/inside.js";
import type { Place } from "../platform/programs.js";
import { nextSlice, pace } from "../platform/slices.js";
import { textInSlices, utf8Advice } from "../platform/text.js";
import { attached } from "../protocol/attachments.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { placeFromWords } from "../protocol/line-words.js";
import type { Workspace } from "../workspaces/workspace.js";
import { uncommitted } from "./uncommitted.js";

const tokenBudgets = { file: 3000, diff: 1500, tree: 1500, screen: 1500 };
const treeDepth = 3;
const treeEntries = 2000;

/** The prompt, followed by each of `diff`, `tree`, `file:PATH[:LINES]` and `screen:AGENT` asked for. */
export async function withContext(
  prompt: string,
  specs: string[],
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
  /** Where the files are, which for an instance may be a worktree. */
  folder: string = workspace.folder,
): Promise<string> {
  const parts = [prompt];
  for (const spec of specs) {
    if (parts.length > 1) await nextSlice();
    const text = await read(spec, workspace, { cwd: folder, env });
    parts.push(attached(spec, text));
  }
  return parts.join("\n\n");
}

async function read(spec: string, workspace: Workspace, { cwd, env }: Place): Promise<string> {
  const [kind, subject = ""] = spec.split(/:(.*)/s);
  if (spec === "diff") return within(tokenBudgets.diff, await uncommitted({ cwd, env }));
  if (spec === "tree") return within(tokenBudgets.tree, await tree(cwd));
  if (kind === "file" && subject) {
    const { lines, count } = await file(cwd, subject);
    return within(tokenBudgets.file, lines, count);
  }
  if (kind === "screen" && subject) {
    // Of a screen it is the end that matters.
    const lines = (await workspace.agent(subject).screen.textInSlices()).split("\n");
    return within(tokenBudgets.screen, lines.reverse()).split("\n").reverse().join("\n");
  }
  return refuse(`"${spec}" is no context. Use diff, tree, file:PATH[:LINES] or screen:AGENT.`);
}

/** The first of the lines that are asked for, more than fit, and how many were asked for. */
async function file(folder: string, subject: string): Promise<{ lines: string[]; count: number }> {
  const { path, lines: wanted } = placeFromWords(subject);
  const named = resolve(folder, path);
  if (!statSync(named, { throwIfNoEntry: false })?.isFile())
    refuse(`There is no file ${path} in ${folder}.`);
  const { real, names } = await locate(folder, path);
  if (ignorer(folder)(names, false)) refuseIgnored(path);

  if (statSync(named).size > limits.configBytes)
    throw new FlickmuxError(
      "invalid_config",
      `${named} cannot be read: it is over ${limits.configBytes} bytes`,
    );

  const { from, to } = wanted ?? { from: 1, to: Number.POSITIVE_INFINITY };
  const keptChars = 8 * tokenBudgets.file;
  let [kept, line, endsLine, changedAt, isExact] = ["", 1, false, 0, true];
  for await (const slice of textInSlices(real)) {
    if (slice.text.includes("\0")) refuse(`${path} is not a text file.`);
    isExact = slice.isExact;
    for (const part of slice.text ? slice.text.split(/(?<=\n)/) : []) {
      if (endsLine) line++;
      endsLine = part.endsWith("\n");
      if (line < from || line > to) continue;
      if (kept.length < keptChars) kept += part;
      if (!changedAt && part.includes("\uFFFD")) changedAt = line;
    }
  }
  const count = from > 0 ? Math.min(to, line) - from + 1 : 0;
  if (count <= 0) refuse(`${subject} names no lines: the file has 1 to ${line}.`);
  // Bad bytes in lines that were not asked for do no harm, and nor does a real U+FFFD.
  if (changedAt && !isExact)
    refuse(`${path} is not UTF-8 at line ${changedAt}, so nothing was sent. ${utf8Advice}`);
  return { lines: kept.replace(/\r?\n$/, "").split(/\r?\n/), count };
}

async function tree(folder: string): Promise<string[]> {
  const isIgnored = ignorer(folder);
  const spend = pace(sliceNames);
  const lines: string[] = [];
  await (async function list(parents: string[]): Promise<void> {
    for (const entry of await readdir(join(folder, ...parents), { withFileTypes: true })) {
      if (lines.length >= treeEntries) return;
      await spend(1);
      const path = [...parents, entry.name];
      // A symlink is never a directory here, so the walk stays inside.
      const isFolder = entry.isDirectory();
      if (isIgnored(path, isFolder)) continue;
      const deeper = isFolder && path.length < treeDepth;
      lines.push(
        `${"  ".repeat(parents.length)}${entry.name}${isFolder ? "/" : ""}${isFolder && !deeper ? "…" : ""}`,
      );
      if (deeper) await list(path);
    }
  })([]);
  return lines;
}
