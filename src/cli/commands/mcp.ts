import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Command } from "commander";
import type { Client } from "../../client/index.js";
import { createMcpServer } from "../../frontends/mcp/server.js";
import { connectOrStart } from "../connection.js";
import { positiveNumber } from "../prompt-text.js";

export function define(command: Command): void {
  command
    .option(
      "--wait <seconds>",
      "how long a call waits before it returns an id instead",
      positiveNumber,
      50,
    )
    .action(async ({ wait }: { wait: number }) => {
      let connecting: Promise<Client> | null = null;
      const forget = (): void => {
        connecting = null;
      };
      function client(): Promise<Client> {
        if (!connecting) {
          connecting = connectOrStart();
          connecting.then(({ closed }) => closed).then(forget, forget);
        }
        return connecting;
      }

      const version = command.parent?.version() ?? "";
      const server = await createMcpServer({
        version,
        client,
        waitSeconds: wait,
        self: process.env.FLICKMUX_AGENT,
      });
      // Work that is under way belongs to the service, and goes on.
      process.stdin.on("end", () => process.exit());
      await server.connect(new StdioServerTransport());
    });
}
