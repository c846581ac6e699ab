import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import Sqlite from "libsql";
import { AgentsFile } from "../config/agents.js";
import { parseJsonc, readText } from "../config/jsonc.js";
import { JsoncDocument } from "../config/jsonc-document.js";
import { tryLock } from "../platform/lock.js";
import type { Paths } from "../platform/paths.js";
import { FlickmuxError } from "../protocol/errors.js";
import { Database } from "./database.js";
import { migrations } from "./migrations.js";

const secretName = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|AUTH/i;

/**
 * Writes one SQLite file: the history, and a table `backup_files` with the configuration.
 * Returns the variables that it left out of agents.json because they look like logins.
 */
export function backUp(paths: Paths, file: string): string[] {
  if (existsSync(file)) throw new FlickmuxError("refused", `${file} exists. Choose another name.`);
  const agents = withoutSecrets(paths.agentsFile);
  const files = { "agents.json": agents.text, "gestures.json": readText(paths.gesturesFile) };

  mkdirSync(paths.stateDir, { recursive: true, mode: 0o700 });
  writeFileSync(file, "", { mode: 0o600 });
  withDatabase(paths.databaseFile, (database) => database.run("VACUUM INTO :file", { file }));
  withDatabase(file, (backup) => {
    backup.run("CREATE TABLE backup_files (name TEXT PRIMARY KEY, text TEXT)");
    for (const [name, text] of Object.entries(files)) {
      backup.run("INSERT INTO backup_files VALUES (:name, :text)", { name, text });
    }
    // The agents' own transcripts do not travel, so there is nothing there to resume.
    backup.run("UPDATE agents SET sessionId = NULL");
  });
  return agents.leftOut;
}

/** Puts a backup in place. Returns the folder that now holds whatever it replaced. */
export function restore(paths: Paths, file: string): string | null {
  for (const folder of [paths.stateDir, paths.configDir])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = tryLock(paths.lockFile);
  if (!lock) throw new FlickmuxError("already_running", "Stop the service first: flickmux stop");
  const staged = `${paths.databaseFile}.restoring`;
  try {
    copyFileSync(file, staged);
    chmodSync(staged, 0o600);
    const files = unpack(staged, file);

    const { databaseFile, gesturesFile, agentsFile } = paths;
    const databaseFiles = ["", "-wal", "-shm"].map((suffix) => databaseFile + suffix);
    const replaced = [...databaseFiles, gesturesFile, agentsFile].filter(existsSync);
    const kept = replaced.length > 0 ? mkdtempSync(join(paths.stateDir, "before-restore-")) : null;
    for (const path of replaced) copyFileSync(path, join(kept ?? "", basename(path)));

    for (const path of databaseFiles) rmSync(path, { force: true });
    renameSync(staged, databaseFile);
    for (const path of [gesturesFile, agentsFile]) {
      const text = files.get(basename(path));
      if (typeof text === "string") writeFileSync(path, text);
      else rmSync(path, { force: true });
    }
    return kept;
  } finally {
    for (const suffix of ["", "-wal", "-shm"]) rmSync(staged + suffix, { force: true });
    lock.release();
  }
}

/**
 * Attached to a database in memory, because detaching closes the file at once. libsql's `close`
 * leaves that to the garbage collector, and Windows cannot move an open file.
 */
function unpack(staged: string, shownAs: string): Map<string, string | null> {
  const refuse = (cause: string): FlickmuxError =>
    new FlickmuxError("refused", `${shownAs} ${cause}. Nothing was changed.`);
  const memory = new Sqlite(":memory:");
  try {
    memory.prepare("ATTACH ? AS backup").run(staged);
    try {
      const [version] = memory.prepare("PRAGMA backup.user_version").pluck().all();
      if (Number(version) > migrations.length) throw refuse("was written by a newer flickmux");
      const rows = memory.prepare("SELECT name, text FROM backup.backup_files").raw().all();
      memory.exec("DROP TABLE backup.backup_files");
      return new Map(rows as [string, string | null][]);
    } finally {
      memory.exec("DETACH backup");
    }
  } catch (error) {
    throw error instanceof FlickmuxError
      ? error
      : refuse("is not a flickmux backup, or is damaged");
  }
}

function withDatabase<T>(file: string, use: (database: Database) => T): T {
  const database = new Database(file);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

function withoutSecrets(file: string): { text: string | null; leftOut: string[] } {
  const text = readText(file);
  if (text === null) return { text, leftOut: [] };
  const document = new JsoncDocument(text);
  const leftOut = (parseJsonc(file, text, AgentsFile).agents ?? []).flatMap(
    ({ id, env = {} }, index) =>
      Object.keys(env)
        .filter((name) => secretName.test(name))
        .map((name) => {
          document.remove(["agents", index, "env", name]);
          return `${name} of ${id}`;
        }),
  );
  return { text: document.text, leftOut };
}
