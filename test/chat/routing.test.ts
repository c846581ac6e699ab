import { expect, test } from "vitest";
import { parseAgentsFile } from "../../src/config/agents.js";
import { route } from "../../src/tasks/routing.js";

function parse(routes) {
  const agents = ["first", "small", "large", "judge"].map((id) => ({ id, delegable: true }));
  return parseAgentsFile("agents.json", JSON.stringify({ agents, routes }), {});
}

const { agents, delegation } = parse([
  { agents: ["absent"], minChars: 1 },
  { agents: ["judge"], keywords: ["review"] },
  { agents: ["large"], minChars: 100 },
  { agents: ["small"], keywords: ["fix"], maxChars: 20 },
  { agents: ["judge"], keywords: ["plan"] },
]);

test.each([
  ["review", 100, "judge", 'rule 2, for "review"'],
  ["plan", 100, "large", "rule 3, for a prompt of 100 characters"],
  ["plan", 99, "judge", "rule 5"],
  ["fix, then review", 20, "small", "rule 4"],
  ["fix", 21, "first", "no rule matched"],
])("%s, in %i characters, goes to %s", (words, length, agent, rule) => {
  const chosen = route(words.padEnd(length, "."), delegation.routes, agents);
  expect(chosen).toEqual({ agent, rule: expect.stringContaining(rule) });
});

test("a rule that could never match is an error", () => {
  expect(() => parse([{ agents: ["small"] }])).toThrow('a rule needs "keywords"');
  expect(() => parse([{ agents: ["small"], minChars: 9, maxChars: 3 }])).toThrow("no prompt fits");
});
