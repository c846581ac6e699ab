import { execFile } from "node:child_process";
import { realpathSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { promisify } from "node:util";
import ignore from "ignore";
import { readText } from "../config/jsonc.js";
import type { Place } from "../platform/programs.js";
import { nextSlice, pace } from "../platform/slices.js";
import { exactText, textInSlices, utf8Advice } from "../platform/text.js";
import { FlickmuxError, hasCode } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { Workspace } from "../workspaces/workspace.js";

const tokenBudgets = { file: 3000, diff: 1500, tree: 1500, screen: 1500 };
const treeDepth = 3;
const treeEntries = 2000;
/** So many names are held against the rules of .gitignore in a slice. */
const sliceNames = 100;

function refuse(message: string): never {
  throw new FlickmuxError("refused", message);
}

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
    // A fence longer than any inside it, so that the content cannot close it.
    const fence = "`".repeat(
      Math.max(3, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)),
    );
    parts.push(`Context (${spec}):\n${fence}\n${text}\n${fence}`);
  }
  return parts.join("\n\n");
}

async function read(spec: string, workspace: Workspace, { cwd, env }: Place): Promise<string> {
  const [kind, subject = ""] = spec.split(/:(.*)/s);
  if (spec === "diff") return within(tokenBudgets.diff, await diff(cwd, env));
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

/** The lines that fit a budget, at four ASCII characters or one other to a token, and a mark if some did not. */
function within(tokens: number, lines: string[], count: number = lines.length): string {
  const text = lines.join("\n");
  let end = 0;
  let spent = 0;
  for (const character of text) {
    spent += character < "\x80" ? 0.25 : 1;
    if (spent > tokens) break;
    end += character.length;
  }
  if (end === text.length) return text;
  const lineEnd = text.lastIndexOf("\n", end);
  const kept = text.slice(0, lineEnd > 0 ? lineEnd : end);
  return `${kept}\n[cut: ${kept.split("\n").length} of ${count} lines shown, in about ${tokens} tokens]`;
}

async function diff(folder: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const git = (base: string): Promise<{ stdout: Buffer }> =>
    promisify(execFile)(
      "git",
      ["diff", "--no-color", "--no-ext-diff", "--no-textconv", base, "--"],
      {
        cwd: folder,
        env,
        encoding: "buffer",
        timeout: 10_000,
        windowsHide: true,
      },
    ).catch((error) =>
      hasCode(error, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") ? error : Promise.reject(error),
    );
  // Before the first commit there is no HEAD, and what is staged is all the change.
  const { stdout } = await git("HEAD")
    .catch(() => git("--cached"))
    .catch(() => refuse(`There is no diff: git cannot read ${folder} as a repository.`));
  const lines = (stdout.toString().trimEnd() || "(no changes)").split("\n");
  // One old file should not withhold the whole diff. Output that was cut may end inside a character.
  const exact = exactText(stdout.subarray(0, stdout.lastIndexOf("\n") + 1)) !== null;
  return exact ? lines : ["[a changed file is not UTF-8: \uFFFD stands for such bytes]", ...lines];
}

/** The first of the lines that are asked for, more than fit, and how many were asked for. */
async function file(folder: string, subject: string): Promise<{ lines: string[]; count: number }> {
  const [, path = "", first, last] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(subject) ?? [];
  const named = resolve(folder, path);
  if (!statSync(named, { throwIfNoEntry: false })?.isFile())
    refuse(`There is no file ${path} in ${folder}.`);
  const inside = relative(folder, realpathSync(named));
  if (inside.split(sep)[0] === ".." || isAbsolute(inside))
    refuse(`${path} is outside the workspace, ${folder}.`);
  if (ignorer(folder)(inside.split(sep), false))
    refuse(`${path} is ignored by git, so it is not attached.`);

  if (statSync(named).size > limits.configBytes)
    throw new FlickmuxError(
      "invalid_config",
      `${named} cannot be read: it is over ${limits.configBytes} bytes`,
    );

  const [from, to] = [Number(first ?? 1), Number(last ?? first ?? Number.POSITIVE_INFINITY)];
  const keptChars = 8 * tokenBudgets.file;
  let [kept, line, endsLine, changedAt, isExact] = ["", 1, false, 0, true];
  for await (const slice of textInSlices(join(folder, inside))) {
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

/** Applies the `.gitignore` of every folder on a path, the innermost last. It needs no repository. */
function ignorer(folder: string): (path: string[], isFolder: boolean) => boolean {
  const rules = new Map<string, ignore.Ignore>();
  const rulesIn = (parents: string[]): ignore.Ignore => {
    const file = join(folder, ...parents, ".gitignore");
    const known = rules.get(file) ?? ignore({ allowRelativePaths: true }).add(readText(file) ?? "");
    rules.set(file, known);
    return known;
  };
  return (path, isFolder) =>
    path.includes(".git") ||
    path.reduce((ignored, _, depth) => {
      const verdict = rulesIn(path.slice(0, depth)).test(
        path.slice(depth).join("/") + (isFolder ? "/" : ""),
      );
      return verdict.ignored || (ignored && !verdict.unignored);
    }, false);
}
