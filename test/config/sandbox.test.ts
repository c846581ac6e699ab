import { homedir } from "node:os";
import { expect, test } from "vitest";
import { parseAgentsFile } from "../../src/config/agents.js";

const sandboxIn = (sandbox) =>
  parseAgentsFile("/etc/fm/agents.json", JSON.stringify({ agents: [{ id: "a", sandbox }] }), {})
    .agents[0].sandbox;

test("a sandbox has no network unless it says so, and its paths are from its file", () => {
  expect(sandboxIn(false)).toBe(null);
  expect(sandboxIn(true)).toEqual({ network: false, readable: [], writable: [] });
  expect(sandboxIn({ readable: ["~/a"], writable: ["../b"] })).toMatchObject({
    readable: [`${homedir()}/a`],
    writable: ["/etc/b"],
  });
});

test.each([
  ["yes", "expected true, false or settings"],
  [{ netwrok: true }, 'did you mean "network"'],
  [{ memory: "4g" }, 'sandbox.memory: only a container has this: add "image"'],
  [{ writable: "~/a" }, "write a list"],
  [{ writable: ["$HOME/a"] }, "variables are not expanded"],
  [{ reach: ["https://example.com"] }, "expected a host and a port"],
  [{ reach: ["example.com:99999"] }, "expected a host and a port"],
  [{ network: true, reach: ["example.com:443"] }, "it reaches everything"],
])("%j is refused", (sandbox, message) => {
  expect(() => sandboxIn(sandbox)).toThrow(message);
});
