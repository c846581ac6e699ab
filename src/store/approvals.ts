import type { Database } from "./database.js";

/** The commands that came with a project, and that the user has read and allowed there. */
export class Approvals {
  constructor(private readonly database: Database) {}

  has(workspace: string, command: string): boolean {
    const sql = "SELECT 1 FROM approvals WHERE workspace = :workspace AND command = :command";
    return this.database.all(sql, { workspace, command }).length > 0;
  }

  startingWith(workspace: string, prefix: string): string[] {
    const sql = "SELECT command FROM approvals WHERE workspace = :workspace";
    const all = this.database.all<{ command: string }>(sql, { workspace });
    return all.map(({ command }) => command).filter((command) => command.startsWith(prefix));
  }

  remove(workspace: string, command: string): void {
    const sql = "DELETE FROM approvals WHERE workspace = :workspace AND command = :command";
    this.database.run(sql, { workspace, command });
  }

  add(workspace: string, command: string): void {
    const sql = "INSERT OR IGNORE INTO approvals VALUES (:workspace, :command)";
    this.database.run(sql, { workspace, command });
  }
}
