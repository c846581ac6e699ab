/**
 * Each entry takes the database from one version to the next; the version is their count.
 * An entry that has been released is never edited: add another.
 */
export const migrations: readonly string[] = [
  `CREATE TABLE sessions (
     id TEXT PRIMARY KEY,
     workspace TEXT NOT NULL,
     agentId TEXT NOT NULL,
     nativeId TEXT,
     createdAt INTEGER NOT NULL
   );
   CREATE INDEX sessions_of_agent ON sessions (workspace, agentId);

   CREATE TABLE agents (
     workspace TEXT NOT NULL,
     agentId TEXT NOT NULL,
     sessionId TEXT REFERENCES sessions ON DELETE SET NULL,
     draft TEXT NOT NULL DEFAULT '',
     PRIMARY KEY (workspace, agentId)
   );

   CREATE TABLE turns (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
     origin TEXT NOT NULL,
     prompt TEXT NOT NULL,
     handOff TEXT,
     status TEXT NOT NULL,
     reply TEXT,
     evidence TEXT,
     message TEXT,
     steps TEXT NOT NULL,
     createdAt INTEGER NOT NULL,
     startedAt INTEGER,
     endedAt INTEGER
   );
   CREATE INDEX turns_of_session ON turns (sessionId, number, createdAt);
   CREATE INDEX unfinished_turns ON turns (status) WHERE status IN ('queued', 'running');

   -- Trigrams need no spaces between words, so they find Chinese too.
   CREATE VIRTUAL TABLE turn_text USING fts5 (
     prompt, reply, content = turns, content_rowid = number, tokenize = trigram
   );
   CREATE TRIGGER turn_added AFTER INSERT ON turns BEGIN
     INSERT INTO turn_text (rowid, prompt, reply) VALUES (new.number, new.prompt, new.reply);
   END;
   CREATE TRIGGER turn_removed AFTER DELETE ON turns BEGIN
     INSERT INTO turn_text (turn_text, rowid, prompt, reply)
       VALUES ('delete', old.number, old.prompt, old.reply);
   END;
   CREATE TRIGGER turn_changed AFTER UPDATE ON turns
   WHEN old.prompt IS NOT new.prompt OR old.reply IS NOT new.reply BEGIN
     INSERT INTO turn_text (turn_text, rowid, prompt, reply)
       VALUES ('delete', old.number, old.prompt, old.reply);
     INSERT INTO turn_text (rowid, prompt, reply) VALUES (new.number, new.prompt, new.reply);
   END;`,

  `CREATE TABLE cards (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     taskId TEXT NOT NULL,
     parentId TEXT,
     workspace TEXT NOT NULL,
     "from" TEXT NOT NULL,
     "to" TEXT NOT NULL,
     turn INTEGER NOT NULL,
     maxTurns INTEGER NOT NULL,
     status TEXT NOT NULL,
     title TEXT NOT NULL,
     prompt TEXT NOT NULL,
     reply TEXT,
     evidence TEXT,
     message TEXT,
     hopsLeft TEXT NOT NULL,
     continuedAs TEXT,
     createdAt INTEGER NOT NULL,
     endedAt INTEGER
   );
   CREATE INDEX cards_of_task ON cards (taskId, workspace);
   CREATE INDEX unfinished_cards ON cards (status) WHERE status = 'running';

   CREATE TABLE mail (hash TEXT PRIMARY KEY, direction TEXT NOT NULL) WITHOUT ROWID;`,

  `CREATE TABLE workspaces (
     folder TEXT PRIMARY KEY,
     activeAgent TEXT NOT NULL,
     usedAt INTEGER NOT NULL
   );

   ALTER TABLE agents ADD COLUMN scheduled INTEGER NOT NULL DEFAULT 0;

   -- Tasks whose result goes back as a card, and whether the latest one has.
   CREATE TABLE mailed_tasks (taskId TEXT PRIMARY KEY, reported INTEGER NOT NULL) WITHOUT ROWID;`,

  `CREATE TABLE instances (
     number INTEGER PRIMARY KEY,
     workspace TEXT NOT NULL,
     id TEXT NOT NULL,
     definitionId TEXT NOT NULL,
     cwd TEXT NOT NULL,
     UNIQUE (workspace, id)
   );
   INSERT INTO instances (workspace, id, definitionId, cwd)
     SELECT workspace, agentId, agentId, workspace FROM agents
     UNION SELECT workspace, agentId, agentId, workspace FROM sessions;`,
];
