import type { Database } from "./database.js";

/** One agent: a definition from agents.json, at work in one workspace. */
export type AgentInstance = {
  /** Unique in its workspace. Every definition has one instance whose id is its own. */
  id: string;
  definitionId: string;
  workspace: string;
  /** Where its program runs. */
  cwd: string;
};

/** The agents that have been used. They stay when their definitions go, as their history does. */
export class Instances {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  of(workspace: string): AgentInstance[] {
    return this.database.all<AgentInstance>(
      "SELECT id, definitionId, workspace, cwd FROM instances WHERE workspace = :workspace ORDER BY number",
      { workspace },
    );
  }

  save(instance: AgentInstance): void {
    this.database.run(
      `INSERT INTO instances (id, definitionId, workspace, cwd)
       VALUES (:id, :definitionId, :workspace, :cwd) ON CONFLICT DO NOTHING`,
      instance,
    );
  }
}
