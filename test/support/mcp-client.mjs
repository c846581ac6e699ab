import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const cliPath = fileURLToPath(new URL("../../dist/src/cli/main.js", import.meta.url));

/** The SDK's own client, talking to `flickmux mcp`. */
export async function connectMcp({ args = [], ...options }) {
  const client = new Client({ name: "tester", version: "1" });
  const command = process.execPath;
  await client.connect(
    new StdioClientTransport({ command, args: [cliPath, "mcp", ...args], ...options }),
  );
  return client;
}
