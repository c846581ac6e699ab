import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutLogins } from "../../src/store/logins.js";
import { scratchFolder } from "../support/instance.js";

/** The server as a backup has it, with `*` for each variable that took a login's place. */
function saved(server) {
  const file = join(scratchFolder(), "agents.json");
  writeFileSync(file, JSON.stringify({ mcpServers: { "my db": server } }));
  const { text, leftOut } = withoutLogins(file);
  const marked = text.replace(/\$\{MCP_MY_DB_LOGIN_\d\}/g, "*");
  return { server: JSON.parse(marked).mcpServers["my db"], leftOut };
}

const code = "a1B2".repeat(8);

test.each([
  ["--api-key hunter2 --port 1", "--api-key * --port 1"],
  ["-e GITHUB_TOKEN=hunter2 --password=a=b", "-e GITHUB_TOKEN=* --password=*"],
  ["postgresql://me:hunter@2@db.example/x", "postgresql://me:*@db.example/x"],
  ["--header Authorization:Bearer~hunter2", "--header Authorization:Bearer~*"],
  ['{"apiKey":"hunter2","a":1}', '{"apiKey":"*","a":1}'],
  [`ghp_${code}`, "*"],
  [`-y @some/server@1.2.3 --max-tokens 40 --key-file ~/key /data/${code} ssh://git@host/a`],
  ["--token $_{MINE} --header Authorization:~Bearer~$_{MINE} --no-token --quiet"],
])("a backup has no login from a server's args: %s", (given, kept = given) => {
  const wordsOf = (line) =>
    line.split(" ").map((word) => word.replace(/(?<=.)~/g, " ").replace("$_", "$"));
  const { server, leftOut } = saved({ command: "npx", args: wordsOf(given) });
  expect(server.args).toEqual(wordsOf(kept));
  expect(leftOut).toHaveLength(kept.split("*").length - 1);
});

test.each([
  ["https://a.example/mcp?apiKey=hunter2&x=1", "https://a.example/mcp?apiKey=*&x=1"],
  [`https://a.example/s/${code}==/mcp`, "https://a.example/s/*/mcp"],
  ["https://a.example/123e4567-e89b-12d3-a456-426614174000/sse", "https://a.example/*/sse"],
  ["https://hunter2@a.example:8443/v1/mcp", "https://*@a.example:8443/v1/mcp"],
])("nor from an address, wherever it stands: %s", (url, kept) => {
  expect(saved({ url }).server.url).toBe(kept);
  expect(saved({ command: "a", env: { ADDRESS: url } }).server.env).toEqual({ ADDRESS: kept });
});
