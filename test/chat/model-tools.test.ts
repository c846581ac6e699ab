import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { processesWith } from "../support/instance.js";
import { keys, modelAgent, openProject, resultsIn, script, scriptedServer } from "./model-rig.js";

test("a tool loop asks before edits and commands, and goes on after a no", async () => {
  const server = await scriptedServer();
  const p = await openProject([
    modelAgent("local", server),
    modelAgent("cloud", server, { apiKeyEnv: "MY_KEY" }),
  ]);
  const file = join(p.folder, "a.txt");
  const stored = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
  writeFileSync(file, stored("first\r\nsecond\r\n"));
  chmodSync(file, 0o750);
  const edit = (old_text, new_text) => ({
    tool: "edit",
    input: { path: "a.txt", old_text, new_text },
  });
  const run = (command) => ({ tool: "run", input: { command } });

  const looking = [
    { tool: "list", input: {} },
    { tool: "search", input: { pattern: "sec" } },
    { tool: "read", input: { path: "a.txt" } },
  ];
  const loop = p.ask(
    "local",
    script(
      server,
      ["Let me look.", ...looking],
      [edit("second", "2nd $&\nthird")],
      [run("touch refused")],
      [run('echo "key:$MY_KEY:"; cat ../.profile; exit 3')],
      ["All done."],
    ),
  );
  const editing = await p.question("local", "diff");
  expect(editing.text).toMatch(/-second\n +\+2nd \$&\n +\+third/);
  expect((await p.request("workspace.list")).attention).toMatchObject([{ agentId: "local" }]);
  expect(readFileSync(file)).toEqual(stored("first\r\nsecond\r\n"));
  await editing.answer(true);
  await (await p.question("local", "command: touch refused")).answer(false);
  await (await p.question("local", "exit 3")).answer(true);
  expect(await loop).toMatchObject({ status: "done", reply: "All done." });
  expect(resultsIn(server)).toEqual([
    "a.txt",
    "a.txt:2: second",
    "first\nsecond\n",
    "Edited a.txt.",
    expect.stringContaining("did not allow"),
    "Error: Exit code 3.\nkey::\nexport MY_KEY='[MY_KEY]'\n",
  ]);
  expect(readFileSync(file)).toEqual(stored("first\r\n2nd $&\r\nthird\r\n"));
  expect(statSync(file).mode & 0o777).toBe(0o750);
  expect(existsSync(join(p.folder, "refused"))).toBe(false);
  expect(await p.screen("local")).not.toContain(keys.MY_KEY);

  const overtaken = p.ask("local", script(server, [edit("first", "1st")], ["Oh."]));
  const late = await p.question("local", "+1st");
  writeFileSync(file, "first, by the user\n");
  await late.answer(true);
  await overtaken;
  expect(resultsIn(server)).toEqual([expect.stringContaining("has changed on disk")]);
  expect(readFileSync(file, "utf8")).toBe("first, by the user\n");

  const mark = `MARK=${p.folder}`;
  const long = p.ask("local", script(server, [run(`${mark} sleep 600`), run("touch next")]));
  await (await p.question("local", "sleep 600")).answer(true);
  await expect.poll(() => processesWith(mark)).toHaveLength(1);
  await p.request("agent.interrupt", { agent: "local" });
  expect(await long).toMatchObject({ status: "interrupted" });
  await expect.poll(() => processesWith(mark)).toEqual([]);

  const bad = [
    { tool: "read", input: '{"path": "a.txt' },
    { tool: "read", input: { file: "a.txt" } },
    { tool: "teleport", input: {} },
  ];
  const recovered = await p.ask("local", script(server, bad, [looking[2]], ["Recovered."]));
  expect(recovered).toMatchObject({ status: "done", reply: "Recovered." });
  expect(resultsIn(server)).toEqual([
    expect.stringContaining('not a valid JSON object: {"path": "a.txt'),
    expect.stringMatching(/Invalid arguments for read.*path/s),
    expect.stringContaining('no tool named "teleport". The tools are: read, list'),
    "first, by the user\n",
  ]);
  const sent = server.requests.items.at(-1).body.messages.flatMap((one) => one.tool_calls ?? []);
  expect(sent[0].function.arguments).toBe("{}");

  const hopeless = await p.ask("local", script(server, ...Array(9).fill(bad)));
  expect(hopeless.status).toBe("failed");
  expect(hopeless.message).toContain("5 malformed tool calls in a row");
});
