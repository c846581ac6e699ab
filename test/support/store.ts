import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { onTestFinished } from "vitest";
import { Cards } from "../../src/store/cards.js";
import { Database } from "../../src/store/database.js";
import { History } from "../../src/store/history.js";
import { scratchFolder } from "./instance.js";

export function openStore(file = join(scratchFolder(), "history.db")) {
  const database = new Database(file);
  onTestFinished(() => database.close());
  return { file, database, history: new History(database), cards: new Cards(database) };
}

/** Writes the database of a format in test/fixtures, and returns it open and not migrated. */
export function writeFixtureDatabase(format, file, workspace) {
  const sqlite = new Sqlite(file);
  const sql = readFileSync(`test/fixtures/${format}/history.sql`, "utf8");
  sqlite.exec(sql.replaceAll("$WORKSPACE", workspace));
  return sqlite;
}
