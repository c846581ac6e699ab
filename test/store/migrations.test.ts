import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { resolvePaths } from "../../src/platform/paths.js";
import { backUp } from "../../src/store/backup.js";
import { Database } from "../../src/store/database.js";
import { Instances } from "../../src/store/instances.js";
import { migrations } from "../../src/store/migrations.js";
import { Instance, scratchFolder, shellAgent } from "../support/instance.js";
import { openStore, writeFixtureDatabase } from "../support/store.js";

const own = (id, workspace) => ({ id, definitionId: id, workspace, cwd: workspace });
const schemaOf = (sqlite) =>
  sqlite.prepare("SELECT sql FROM sqlite_schema ORDER BY name").pluck().all();

function earlier(format) {
  const file = join(scratchFolder(), "history.db");
  return { file, sqlite: writeFixtureDatabase(format, file, "/here") };
}

test.each([1, 2])(
  "format %s gets an instance for each seat and session, and keeps every turn",
  async (format) => {
    const { file, sqlite } = earlier(format);
    sqlite.exec(`INSERT INTO agents (workspace, agentId, draft) VALUES ('/there', 'drafted', 'text');
    INSERT INTO sessions VALUES ('left', '/there', 'removed', NULL, 1);
    INSERT INTO turns (id, sessionId, origin, prompt, status, reply, steps, createdAt)
      VALUES ('long', 'left', 'asked', 'say much', 'done', printf('%.20000c', 'x') || 'needle', '[]', 1)`);
    const before = sqlite.prepare("SELECT * FROM turns ORDER BY number").all();
    const { database, history } = openStore(file);

    const instances = new Instances(database);
    expect(instances.of("/here")).toEqual([own("a", "/here"), own("b", "/here")]);
    expect(instances.of("/there")).toEqual([own("drafted", "/there"), own("removed", "/there")]);
    for (const id of new Set(before.map(({ sessionId }) => sessionId))) {
      const stored = before.filter(({ sessionId }) => sessionId === id);
      expect((await history.read(id)).turns).toEqual(
        stored.map(({ number: _, ...turn }) => ({ ...turn, steps: JSON.parse(turn.steps) })),
      );
    }
    expect(await history.search("by mail", null, 9)).toHaveLength(1);
    expect(await history.search("needle", null, 9)).toMatchObject([{ turnId: "long" }]);
    expect(database.all("SELECT rowid FROM turn_text('needle')")).toEqual([]);
  },
);

test("the newest fixture has the schema that the migrations make", () => {
  const { file } = earlier(1);
  new Database(file).close();
  expect(schemaOf(new Sqlite(file))).toEqual(schemaOf(earlier(migrations.length - 1).sqlite));
});

test("a migration that is cut short near its end changes nothing, and is made again", async () => {
  const { file, sqlite } = earlier(2);
  sqlite.exec("CREATE INDEX cards_by_end ON cards (title)");
  const before = schemaOf(sqlite);
  expect(() => new Database(file)).toThrow("cards_by_end already exists");
  expect(schemaOf(new Sqlite(file))).toEqual(before);
  sqlite.exec("DROP INDEX cards_by_end");
  expect((await openStore(file).history.read("session-a")).turns).toHaveLength(2);
});

test.each([1, 2])("a backup leaves format %s as it is, for the service that uses it", (format) => {
  const { file, sqlite } = earlier(format);
  const before = schemaOf(sqlite);
  const versionOf = (path) => new Sqlite(path).prepare("PRAGMA user_version").pluck().all();
  const version = versionOf(file);
  backUp(resolvePaths(dirname(file)), `${file}.saved`);

  expect(schemaOf(new Sqlite(file))).toEqual(before);
  expect([file, `${file}.saved`].map(versionOf)).toEqual([version, version]);
});

test("a backup of the first release restores", async () => {
  const instance = new Instance();
  const backup = writeFixtureDatabase(1, instance.file("saved"), instance.home);
  backup.exec(`CREATE TABLE backup_files (name TEXT PRIMARY KEY, text TEXT);
    UPDATE agents SET sessionId = NULL`);
  for (const name of ["agents.json", "gestures.json"])
    backup
      .prepare("INSERT INTO backup_files VALUES (?, ?)")
      .run(name, readFileSync(`test/fixtures/1/${name}`, "utf8"));

  expect(await instance.cli(["restore", "saved"])).toMatchObject({ code: 0 });
  const { client } = await instance.serve();
  expect((await client.request("history.list", {})).sessions).toMatchObject([
    { agentId: "a", turns: 4 },
    { agentId: "b", turns: 1 },
  ]);
  const { database } = openStore(instance.file("history.db"));
  expect(new Instances(database).of(instance.home)).toEqual(
    ["a", "b"].map((id) => own(id, instance.home)),
  );
});

test("a second instance travels in a backup, is listed after its definition's own, and runs in its folder", async () => {
  const script = 'echo "$FLICKMUX_AGENT in $(pwd)."; exec cat';
  const first = new Instance({ agents: [shellAgent("a", script), shellAgent("b")] });
  const other = new Instance();
  const { home } = other;
  const cwd = other.file("tree");
  mkdirSync(cwd);
  const { database } = openStore(first.file("history.db"));
  new Instances(database).save({ id: "a-2", definitionId: "a", workspace: home, cwd });
  await first.cli(["backup", other.file("saved")]);
  await other.cli(["restore", "saved"]);

  const { client } = await other.serve();
  const { agents } = await client.request("state.get", {});
  expect(agents.map(({ id }) => id)).toEqual(["a", "a-2", "b"]);
  for (const [agent, folder] of [
    ["a-2", cwd],
    ["a", home],
  ]) {
    await client.request("agent.switch", { agent });
    await expect
      .poll(async () => (await client.request("terminal.read", { agent, format: "text" })).data)
      .toContain(`I am a\n${agent} in ${folder}.`);
  }
});
