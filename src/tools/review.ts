import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve, sep } from "node:path";
import type { ToolManifest } from "../config/tools.js";
import { namesFrom } from "../platform/paths.js";
import { refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { ListedTool } from "../protocol/tools.js";
import { repositoryToolsDir } from "./manifests.js";
import { fillWord } from "./placeholders.js";

export type Review = NonNullable<ListedTool["review"]>;

/** What an approval covers. Its paths are from `root`, so the same files in a worktree give the same. */
export async function reviewOf(manifest: ToolManifest, root: string): Promise<Review> {
  const contents: [path: string, digest: string][] = [];
  let bytes = 0;
  for (const path of pathsNamed(manifest, root)) {
    const file = resolve(root, path);
    const stats = await stat(file).catch(() => null);
    if (!stats?.isFile()) continue;
    bytes += stats.size;
    if (bytes > limits.reviewedBytes)
      refuse(`with ${path}, its command names over ${limits.reviewedBytes} bytes of files`);
    contents.push([path, await digestOf(file, stats.size)]);
  }
  const { $schema: _, sandbox = false, ...fields } = manifest;
  const shown = { ...fields, sandbox };
  return {
    manifest: shown,
    files: contents.map(([path]) => path),
    digest: hash("sha256", JSON.stringify([shown, contents])),
  };
}

/** Each word, with the defaults in it, and each part of one, as in `--config=a.js` or `./a.sh | ./b.sh`. */
function pathsNamed({ command, inputSchema }: ToolManifest, root: string): string[] {
  const defaultOf = (name: string): string => `${inputSchema.properties?.[name]?.default ?? ""}`;
  const words = command.map((word) => fillWord(word, "\0", defaultOf));
  const parts = words.flatMap((word) => [
    word,
    word.slice(word.indexOf("=") + 1),
    ...(word.match(/(?<=")[^"]+(?=")|(?<=')[^']+(?=')/g) ?? []),
    ...word.split(/[\s=,;|&<>()"'`]+/),
  ]);
  // Windows adds the ending by itself.
  const endings = process.platform === "win32" ? [".cmd", ".bat", ".exe", ".com"] : [];
  const paths = [...parts, ...endings.map((ending) => words[0] + ending)]
    .map((part) => resolve(root, part.replaceAll("\0", repositoryToolsDir(root))))
    .flatMap((path) => namesFrom(root, path)?.join(sep) || []);
  return [...new Set(paths)].sort();
}

async function digestOf(file: string, size: number): Promise<string> {
  const digest = createHash("sha256");
  // Some of /proc's files have no size, and no end.
  if (size > 0) for await (const chunk of createReadStream(file)) digest.update(chunk);
  return digest.digest("hex");
}
