import type { Database } from "./database.js";

/** One agent: a definition from agents.json, at work in one workspace. */
export type AgentInstance = {
  /** Unique in its workspace. Every definition has one instance whose id is its own. */
  id: string;
  definitionId: string;
  workspace: string;
  /** Where its program runs. */
  cwd: string;
  /** What the user has called it. */
  name?: string;
  /** The agent that asked for it, if one did. */
  madeBy?: string;
  /** Earlier sessions under its id were those of an instance of another definition. */
  since?: number;
  /** Present if `cwd` was made for it, with the files of `copy`. What changed after `readyAt` is its work. */
  worktree?: { branch: string; readyAt: number; copy?: string[] };
  /** Until its session `sessionId` has a prompt, that is a copy of the conversation `nativeId`. */
  fork?: { sessionId: string; nativeId: string };
};

type Row = Pick<AgentInstance, "id" | "definitionId" | "workspace" | "cwd"> & { details: string };

const selected = "SELECT id, definitionId, workspace, cwd, details FROM instances";
const inserted = `INSERT INTO instances (id, definitionId, workspace, cwd, details)
  VALUES (:id, :definitionId, :workspace, :cwd, :details)`;

/** The agents that have been used. They stay when their definitions go, as their history does. */
export class Instances {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  of(workspace: string): AgentInstance[] {
    const sql = `${selected} WHERE workspace = :workspace AND NOT closed ORDER BY number`;
    return this.database.all<Row>(sql, { workspace }).map(fromRow);
  }

  closedOne(workspace: string, id: string): AgentInstance | undefined {
    const sql = `${selected} WHERE workspace = :workspace AND id = :id AND closed`;
    return this.database.all<Row>(sql, { workspace, id }).map(fromRow)[0];
  }

  /** The workspace that this folder is an instance's worktree of. */
  workspaceOf(cwd: string): string | undefined {
    const sql = `${selected} WHERE cwd = :cwd AND cwd != workspace AND NOT closed`;
    return this.database.all<Row>(sql, { cwd })[0]?.workspace;
  }

  /** Stores one that is not stored yet. */
  save(instance: AgentInstance): void {
    this.database.run(`${inserted} ON CONFLICT DO NOTHING`, toRow(instance));
  }

  /** Stores a new one, last in order. */
  add(instance: AgentInstance): void {
    const { workspace, id } = instance;
    const sql = "DELETE FROM instances WHERE workspace = :workspace AND id = :id";
    this.database.transaction(() => {
      this.database.run(sql, { workspace, id });
      this.#vacate(instance);
      this.save(instance);
    });
  }

  update(instance: AgentInstance): void {
    this.database.run(
      `${inserted} ON CONFLICT DO UPDATE SET definitionId = :definitionId, cwd = :cwd, details = :details, closed = 0`,
      toRow(instance),
    );
  }

  close(instance: AgentInstance): void {
    const { workspace, id } = instance;
    const sql = "UPDATE instances SET closed = 1 WHERE workspace = :workspace AND id = :id";
    this.database.transaction(() => {
      this.database.run(sql, { workspace, id });
      this.#vacate(instance);
    });
  }

  /** The next agent with its id gets none of its conversation, draft or schedule. */
  #vacate({ workspace, id }: AgentInstance): void {
    const sql = "DELETE FROM agents WHERE workspace = :workspace AND agentId = :id";
    this.database.run(sql, { workspace, id });
  }
}

function toRow({ id, definitionId, workspace, cwd, ...details }: AgentInstance): Row {
  return { id, definitionId, workspace, cwd, details: JSON.stringify(details) };
}

function fromRow({ details, ...columns }: Row): AgentInstance {
  return { ...JSON.parse(details), ...columns };
}
