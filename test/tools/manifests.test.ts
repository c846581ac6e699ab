import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { manifestCall } from "../../src/tools/manifest-call.js";
import { readManifests, repositoryToolsDir } from "../../src/tools/manifests.js";
import { reviewOf } from "../../src/tools/review.js";
import { typedBy } from "../../src/tools/structure.js";
import { scratchFolder } from "../support/instance.js";

const fixture = resolve("test/fixtures/tools-1");

test("manifests of the first format still run, and their approvals still hold", async () => {
  const root = scratchFolder();
  const manifestDir = repositoryToolsDir(root);
  cpSync(fixture, manifestDir, { recursive: true });
  const [full, least] = (await readManifests(join(root, "none"), root)).map((one) => one.manifest);
  const run = (manifest, args) =>
    manifestCall(
      { ...manifest, manifestDir, cwd: root },
      args,
      process.env,
    )(new AbortController().signal);
  expect(await run(least, {})).toMatchObject({ failure: null, stdout: "hello\n" });
  expect((await run(full, { text: "a b" })).stdout).toBe("[-n3][{text}][a b]");
  expect(() => run(full, { text: "a", site: "no" })).toThrow('site must match format "uri"');
  expect(() => run(full, { text: "a", txet: 1 })).toThrow('additional properties: "txet"');
  expect(() => run(full, { text: "a".repeat(2 ** 20) })).toThrow("over the limit");

  const digests = await Promise.all(
    [full, least].map(async (one) => (await reviewOf(one, root)).digest),
  );
  expect(digests.join("\n")).toBe(readFileSync(join(fixture, "digests.txt"), "utf8").trim());
});

test("a broken manifest says why, and spoils only itself", async () => {
  const [own, root] = [scratchFolder(), scratchFolder()];
  const theirs = repositoryToolsDir(root);
  mkdirSync(theirs, { recursive: true });
  const good = { name: "good", description: "Fine.", command: ["true"] };
  const text = `\uFEFF// Mine\r\n${JSON.stringify(good)}`;
  writeFileSync(join(own, "mine.json"), Buffer.from(text, "utf16le"));
  const schema = (fields) => ({ inputSchema: { type: "object", ...fields } });
  const broken = {
    shadow: [{ name: "good" }, `is taken by ${join(own, "mine.json")}`],
    builtin: [{ name: "run" }, "flickmux's own tools"],
    delegation: [{ name: "ask_codex" }, "flickmux's own tools"],
    server: [{ name: "github__merge" }, "no __"],
    line: [{ command: "make test" }, "as a list"],
    misspelt: [{ timeoutSecond: 1 }, 'did you mean "timeoutSeconds"'],
    keyword: [schema({ requird: ["a"] }), 'unknown keyword: "requird"'],
    type: [schema({ properties: { a: { type: "text" } } }), "type must be"],
    remote: [schema({ $ref: "other.json" }), "can't resolve reference"],
    invalid: [schema({ properties: { a: { description: 5 } } }), "a.description must be string"],
    async: [schema({ $async: true }), "$async"],
    shell: [{ ...schema({ properties: { a: {} } }), command: ["sh", "-c", "{a}"] }, "sh would run"],
    large: [{ description: "a".repeat(40_000) }, "over 32768 bytes"],
  };
  for (const [name, [fields]] of Object.entries(broken))
    writeFileSync(join(theirs, `${name}.json`), JSON.stringify({ ...good, name, ...fields }));
  writeFileSync(join(theirs, "syntax.json"), '{\n  "name" "a" }');
  symlinkSync("/dev/null", join(theirs, "device.json"));
  symlinkSync("gone", join(theirs, "dangling.json"));

  const all = await readManifests(own, root);
  expect(Object.fromEntries(all.map((one) => [basename(one.file, ".json"), one.problem]))).toEqual({
    ...Object.fromEntries(
      Object.entries(broken).map(([name, [, why]]) => [name, expect.stringContaining(why)]),
    ),
    mine: null,
    syntax: `${join(theirs, "syntax.json")}:2:10: expected a colon`,
    device: expect.stringContaining("not a file"),
    dangling: expect.stringContaining("no such file"),
  });
});

test("an approval covers each of the repository's files that the command names", async () => {
  const root = scratchFolder();
  const named = ["a.sh", "b c.sh", "d.js", "e f.js", "g.txt"];
  for (const name of [...named, "other"]) writeFileSync(join(root, name), name);
  const manifest = {
    inputSchema: { properties: { file: { default: "g.txt" } } },
    command: ["sh", "-c", "./a.sh|'./b c.sh'", "--config=d.js", "e f.js", "{file}", "/bin/sh", "."],
  };
  expect((await reviewOf(manifest, root)).files).toEqual(named);
});

test("a generated schema takes typed words, and its null leaves an option out", async () => {
  const properties = {
    n: { anyOf: [{ type: "integer" }, { type: "null" }], default: null },
    level: { enum: [1, 2] },
  };
  const inputSchema = { type: "object", properties };
  const command = ["echo", "--n={n}", "{level}"];
  const tool = { inputSchema, command, env: [], cwd: "/", timeoutSeconds: 30, maxOutputChars: 99 };
  const run = (args) =>
    manifestCall(tool, typedBy(inputSchema, args), process.env)(new AbortController().signal);
  expect((await run({ n: "3", level: "1" })).stdout).toBe("--n=3 1\n");
  expect((await run({ level: "2" })).stdout).toBe("2\n");
});
