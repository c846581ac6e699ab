import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { locate, parseJsonc, readText } from "../config/jsonc.js";
import { ToolManifest } from "../config/tools.js";
import { nextSlice } from "../platform/slices.js";
import { hasCode, refuse, toFailure } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { templateProblems } from "./placeholders.js";

export type ManifestFile = { file: string; source: "user" | "repository" } & (
  | { manifest: ToolManifest; problem: null }
  | { manifest: null; problem: string }
);

/** What is wrong with each of these schemas. */
export type SchemaCheck = (schemas: Record<string, unknown>[]) => Promise<(string | null)[]>;

/** With its text, to say where a problem is. */
type Parsed = ManifestFile & { text?: string };

const checkHere: SchemaCheck = async (schemas) =>
  schemas.length === 0 ? [] : (await import("./arguments.js")).schemaProblems(schemas);

export function repositoryToolsDir(root: string): string {
  return join(root, ".flickmux", "tools");
}

/** The user's manifests and then the repository's. The first to have a name keeps it. */
export async function readManifests(
  toolsDir: string,
  root: string,
  check = checkHere,
): Promise<ManifestFile[]> {
  const theirs = repositoryToolsDir(root);
  const parsed = [
    ...(await readFolder(toolsDir, "user")),
    ...(theirs === toolsDir ? [] : await readFolder(theirs, "repository")),
  ];
  const schemas = parsed.flatMap(({ manifest }) => (manifest ? [manifest.inputSchema] : []));
  const causes = await check(schemas);
  const all = parsed.map(({ text = "", ...one }): ManifestFile => {
    const cause = one.manifest && causes[schemas.indexOf(one.manifest.inputSchema)];
    if (!cause) return one;
    const problem = locate(one.file, text, [[["inputSchema"], cause]]).join();
    return { ...one, manifest: null, problem };
  });
  return all.map((one) => {
    const name = one.manifest?.name;
    const first = name && all.find(({ manifest }) => manifest?.name === name);
    if (!first || first === one) return one;
    const problem = `${one.file}: the name "${name}" is taken by ${first.file}`;
    return { ...one, manifest: null, problem };
  });
}

async function readFolder(folder: string, source: ManifestFile["source"]): Promise<Parsed[]> {
  const broken = (file: string, error: unknown): ManifestFile => {
    const { message } = toFailure(error);
    const problem = message.startsWith(file) ? message : `${file}: ${message}`;
    return { file, source, manifest: null, problem };
  };
  let names: string[];
  try {
    names = (await readdir(folder)).filter((name) => /^[^.].*\.jsonc?$/i.test(name)).sort();
  } catch (error) {
    return hasCode(error, "ENOENT") || hasCode(error, "ENOTDIR") ? [] : [broken(folder, error)];
  }
  const found: Parsed[] = [];
  for (const name of names.slice(0, limits.manifests)) {
    const file = join(folder, name);
    found.push(
      await readManifest(file).then(
        (read) => ({ file, source, ...read, problem: null }),
        (error: unknown) => broken(file, error),
      ),
    );
  }
  if (names.length > limits.manifests)
    found.push(broken(folder, `only the first ${limits.manifests} manifests are read`));
  return found;
}

async function readManifest(file: string): Promise<{ manifest: ToolManifest; text: string }> {
  // A repository can hold a link to a device, which would be read for ever.
  const stats = await stat(file);
  if (!stats.isFile() || stats.size === 0) refuse(`${basename(file)} is empty, or is not a file`);
  if (stats.size > limits.manifestBytes) refuse(`it is over ${limits.manifestBytes} bytes`);
  await nextSlice();

  const text = readText(file) ?? "";
  const manifest = parseJsonc(file, text, ToolManifest);
  const problems = templateProblems(manifest.command, manifest.inputSchema).map(
    ([at, cause]): [(string | number)[], string] => [["command", at], cause],
  );
  if (!manifest.command[0]) problems.push([["command", 0], "the program's name is empty"]);
  if (problems.length > 0) refuse(locate(file, text, problems.slice(0, 10)).join("\n"));
  return { manifest, text };
}
