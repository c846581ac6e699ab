// The entries of `remotes` in agents.json.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { writeFileSync } from "atomically";
import { parseAgentsFile } from "../config/agents.js";
import { readText } from "../config/jsonc.js";
import { JsoncDocument } from "../config/jsonc-document.js";
import type { Remotes } from "../config/remotes.js";
import { suggest } from "../config/suggest.js";
import { tryLock } from "../platform/lock.js";
import { resolvePaths } from "../platform/paths.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";

const lockWaitMs = 5000;

export function readRemotes(): Remotes {
  const { agentsFile } = resolvePaths();
  return parseAgentsFile(agentsFile, readText(agentsFile) ?? "", process.env).remotes;
}

export function requireAmong(name: string, names: string[]): void {
  if (names.includes(name)) return;
  const hint = names.length > 0 ? suggest(name, names) : "none has been added.";
  throw new FlickmuxError("not_found", `There is no machine "${name}"; ${hint}`);
}

/** Saves nothing if `edit` throws, or the file would be broken. */
export function editRemotes(edit: (document: JsoncDocument, remotes: Remotes) => void): void {
  const { agentsFile, editLockFile, stateDir } = resolvePaths();
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const lock =
    tryLock(editLockFile, lockWaitMs) ??
    refuse("Another command is editing the configuration. Try again.");
  try {
    const text = readText(agentsFile) ?? "";
    const { remotes } = parseAgentsFile(agentsFile, text, process.env);
    const document = new JsoncDocument(text);
    edit(document, remotes);
    parseAgentsFile(`${agentsFile} (as it would be; not saved)`, document.text, process.env);
    if (document.text !== text) writeFileSync(agentsFile, encodedLike(agentsFile, document.text));
  } finally {
    lock.release();
  }
}

function encodedLike(file: string, text: string): Buffer {
  const mark = existsSync(file) ? readFileSync(file).toString("hex", 0, 2) : "";
  if (mark === "fffe") return Buffer.from(`\uFEFF${text}`, "utf16le");
  if (mark === "feff") return Buffer.from(`\uFEFF${text}`, "utf16le").swap16();
  return Buffer.from(mark === "efbb" ? `\uFEFF${text}` : text);
}
