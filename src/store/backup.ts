import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import Sqlite from "libsql";
import { readText } from "../config/jsonc.js";
import { tryLock } from "../platform/lock.js";
import type { Paths } from "../platform/paths.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { Connection, filesOf, isDamage, roomAdvice } from "./connection.js";
import { finishAtOnce } from "./deletions.js";
import { withoutLogins } from "./logins.js";
import { migrations } from "./migrations.js";

/**
 * Writes one SQLite file: the history, and a table `backup_files` with the configuration.
 * Returns what it left out of agents.json because they look like logins.
 */
export function backUp(paths: Paths, file: string): string[] {
  if (existsSync(file)) throw new FlickmuxError("refused", `${file} exists. Choose another name.`);
  const agents = withoutLogins(paths.agentsFile);
  const files = { "agents.json": agents.text, "gestures.json": readText(paths.gesturesFile) };

  const history = openHistory(paths);
  let draftFolder: string | undefined;
  try {
    // The file gets its name only once it is whole.
    draftFolder = mkdtempSync(join(dirname(file), ".flickmux-backup-"));
    const draft = join(draftFolder, "draft");
    history.copyTo(draft);
    withAttached(draft, (sqlite) => {
      sqlite.exec("CREATE TABLE backup.backup_files (name TEXT PRIMARY KEY, text TEXT)");
      for (const [name, text] of Object.entries(files)) {
        sqlite.prepare("INSERT INTO backup_files VALUES (:name, :text)").run({ name, text });
      }
      // The agents' own transcripts do not travel, so there is nothing there to resume.
      sqlite.exec("UPDATE agents SET sessionId = NULL");
      finishAtOnce(sqlite);
    });
    renameSync(draft, file);
  } catch (error) {
    const advice = isDamage(error) ? `${paths.databaseFile} is damaged.` : roomAdvice;
    throw new FlickmuxError(
      "storage",
      `${file} was not written: ${toFailure(error).message}. ${advice}`,
    );
  } finally {
    if (draftFolder) rmSync(draftFolder, { recursive: true, force: true });
    history.close();
  }
  return agents.leftOut;
}

function openHistory({ databaseFile, lockFile }: Paths): Connection {
  if (existsSync(databaseFile)) return new Connection(databaseFile, { asItIs: true });
  // A new file would give an empty backup, and spoil the log of a service that has the old one open.
  const lock = tryLock(lockFile);
  if (!lock) {
    throw new FlickmuxError(
      "storage",
      `${databaseFile} is missing, and the service has yet to put it back. See flickmux status, and try again.`,
    );
  }
  try {
    return new Connection(databaseFile);
  } finally {
    lock.release();
  }
}

/** Puts a backup in place. Returns the folder that now holds whatever it replaced. */
export function restore(paths: Paths, file: string): string | null {
  for (const folder of [paths.stateDir, paths.configDir])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = tryLock(paths.lockFile);
  if (!lock) throw new FlickmuxError("already_running", "Stop the service first: flickmux stop");
  const { databaseFile } = paths;
  const configFiles = [paths.gesturesFile, paths.agentsFile];
  const draft = draftOf(databaseFile);
  const drafts = [...filesOf(draft), `${draft}-journal`, ...configFiles.map(draftOf)];
  const discardDrafts = (): void => {
    for (const path of drafts) rmSync(path, { force: true });
  };
  try {
    discardDrafts();
    const kept = prepareRestore(paths, configFiles, file);
    for (const log of filesOf(databaseFile).slice(1)) rmSync(log, { force: true });
    for (const path of [databaseFile, ...configFiles]) {
      if (existsSync(draftOf(path))) renameSync(draftOf(path), followLinks(path));
      else rmSync(path, { force: true });
    }
    return kept;
  } finally {
    discardDrafts();
    lock.release();
  }
}

/** Does all that needs room, and replaces nothing. Returns the folder with copies of today's files. */
function prepareRestore(paths: Paths, configFiles: string[], file: string): string | null {
  let kept: string | null = null;
  try {
    const draft = draftOf(paths.databaseFile);
    copyFileSync(file, draft);
    chmodSync(draft, 0o600);
    const texts = unpack(draft, file);
    for (const path of configFiles) {
      const text = texts.get(basename(path));
      const mode = statSync(path, { throwIfNoEntry: false })?.mode;
      if (typeof text === "string") writeFileSync(draftOf(path), text, { mode });
    }
    for (const path of [...filesOf(paths.databaseFile), ...configFiles].filter(existsSync)) {
      kept ??= mkdtempSync(join(paths.stateDir, "before-restore-"));
      copyFileSync(path, join(kept, basename(path)));
    }
    return kept;
  } catch (error) {
    if (kept) rmSync(kept, { recursive: true, force: true });
    if (error instanceof FlickmuxError) throw error;
    const advice = existsSync(file) ? ` ${roomAdvice}` : "";
    throw new FlickmuxError(
      "storage",
      `${file} was not restored: ${toFailure(error).message}. Nothing was changed.${advice}`,
    );
  }
}

/** A file may be a link into the user's dotfiles, and stays one. */
function followLinks(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function draftOf(path: string): string {
  return `${followLinks(path)}.restoring`;
}

/** Takes the configuration out of a copy of a backup, which leaves the history. */
function unpack(draft: string, shownAs: string): Map<string, string | null> {
  const refuse = (cause: string): FlickmuxError =>
    new FlickmuxError("refused", `${shownAs} ${cause}. Nothing was changed.`);
  try {
    return withAttached(draft, (sqlite) => {
      const [version] = sqlite.prepare("PRAGMA backup.user_version").pluck().all();
      if (Number(version) > migrations.length) throw refuse("was written by a newer flickmux");
      const rows = sqlite.prepare("SELECT name, text FROM backup.backup_files").raw().all();
      sqlite.exec("DROP TABLE backup.backup_files");
      return new Map(rows as [string, string | null][]);
    });
  } catch (error) {
    const diskFailed = /^SQLITE_(FULL|IOERR)/.test(String((error as { code?: string }).code));
    if (error instanceof FlickmuxError || diskFailed) throw error;
    throw refuse("is not a flickmux backup, or is damaged");
  }
}

/**
 * Attaches a file as `backup` to a database in memory, because detaching closes it at once.
 * libsql's `close` leaves that to the garbage collector, and Windows cannot move an open file.
 */
function withAttached<T>(file: string, use: (sqlite: Sqlite.Database) => T): T {
  const memory = new Sqlite(":memory:");
  memory.prepare("ATTACH ? AS backup").run(file);
  try {
    return use(memory);
  } finally {
    memory.exec("DETACH backup");
  }
}
