import { expect, test } from "vitest";
import { splitNames } from "../../src/cli/ask-several.js";
import { sideBySide } from "../../src/cli/side-by-side.js";
import { widthOf } from "../../src/screen/widths.js";
import { openOuter } from "../support/outer-terminal.js";
import { startTeam } from "../support/team.js";

test("columns line up by display width, lose no character and pass on no escape sequence", () => {
  const texts = [
    `${"缓存很慢，".repeat(20)}👩‍👩‍👧 e\u0301\n\tif x:\n\t\treturn`,
    `\x1b]52;c;eA==\x07\x1b[2Jsome ${"words ".repeat(12)}https://${"x".repeat(70)}\r\n\x9b`,
    "",
  ];
  const sections = texts.map((text, at) => ({ heading: `agent ${at}`, text }));
  const ink = (text) => text.replace(/\s/g, "");
  for (const cols of [96, 97, 101, 200]) {
    const [heading, , ...rows] = sideBySide(sections, cols).split("\n");
    const cells = [heading, ...rows].map((row) => row.split("│"));
    expect(new Set(cells.map(([a, b]) => `${widthOf(a)} ${widthOf(b)}`)).size).toBe(1);
    expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(cols);
    expect(
      [0, 1, 2].map((at) =>
        ink(
          cells
            .slice(1)
            .map((row) => row[at])
            .join(""),
        ),
      ),
    ).toEqual([ink(texts[0]), `some${"words".repeat(12)}https://${"x".repeat(70)}`, ""]);
  }
  expect(sideBySide(sections, 95)).toContain(`== agent 0 ==\n${texts[0]}\n\n== agent 1 ==\nsome`);
});

test.each([
  ["a,b", ["a", "b"]],
  ["b， a,", ["b", "a"]],
  ["a, the last", ["a, the last"]],
  ["b,a, the last,a", ["b", "a, the last", "a"]],
  ["a, the last,nobody", ["a, the last", "nobody"]],
])("the list %j names %j", (list, names) =>
  expect(splitNames(list, ["a", "b", "a,b", "a, the last"])).toEqual(names),
);

test("ask a,b,c", async () => {
  const { instance, client, prompts, stateWhere } = await startTeam({
    more: [{ id: "broken", command: "no-such-program" }],
  });
  const ask = (...args) => instance.cli(["ask", ...args]);
  await client.request("agent.rename", { agent: "b", name: "Bee" });
  await client.request("agent.rename", { agent: "c", name: "c, the last" });

  const refusals = await Promise.all([
    ask("a,nobody", "x"),
    ask(",", "x"),
    ask("a", "b", "x"),
    ask("a,b", "x", "--with", "file:missing"),
  ]);
  expect(refusals.map(({ code, stdout }) => code + stdout)).toEqual(["1", "1", "1", "1"]);
  expect(refusals.map(({ stderr }) => stderr).join("\n")).toMatch(
    /no agent "nobody".*\nName the.*\n.*too many arguments.*\nThere is no file[^\n]*$/,
  );
  expect(prompts()).toEqual([]);

  const piped = await instance.cli(["ask", "Bee,", "a,", "b", "-"], { input: "你好" });
  expect([piped.code, piped.stdout]).toEqual([0, "== b ==\nb: 你好\n\n== a ==\na: 你好"]);
  expect((await ask("c, the last", "hi")).stdout).toBe("c: hi");
  const outer = openOuter([...instance.command, "ask", "a, b", "你好"], {
    cols: 80,
    cwd: instance.home,
    env: instance.env,
  });
  expect(await outer.exited).toBe(0);
  expect(outer.text()).toMatch(/^a +│ b\n─+┼─+\na: 你好 {32}│ b: 你好$/m);

  // With one that cannot start and one at a dialog, the others reply all the same.
  const queued = await instance.json(["ask", "b,b", "dialog", "--no-wait"]);
  expect(queued).toMatchObject([{ agentId: "b", turnId: expect.any(String) }]);
  await stateWhere(({ agents }) => agents[1].state === "blocked");
  const mixed = await ask("a，broken,c, the last", "again", "--json");
  expect(mixed.code).toBe(1);
  expect(JSON.parse(mixed.stdout).map(({ status, reply }) => reply ?? status)).toEqual([
    "a: again",
    "exited",
    "c: again",
  ]);

  const { child, exited, stdout, stderr } = instance.spawnCli(["ask", "a,b", "last"]);
  await stderr.next((line) => line.startsWith("b: waiting"));
  await stderr.until(() => stderr.items.includes("a: done"));
  child.kill("SIGINT");
  expect([await exited, stdout.items]).toEqual([130, ["== a ==", "a: last"]]);
  expect((await client.request("turn.queue", { agent: "b" })).turns).toEqual([]);
});
