import { dirname, isAbsolute } from "node:path";
import type { Command } from "commander";
import { type Client, connect, reconnect } from "../../client/index.js";
import { createMcpServer } from "../../frontends/mcp/server.js";
import { StdioTransport } from "../../frontends/mcp/stdio.js";
import { hasCode } from "../../protocol/errors.js";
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
          connecting = connectToService();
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
      // Work that is under way belongs to the service, and goes on. The transport would cancel it.
      for (const event of ["end", "close"]) process.stdin.on(event, () => process.exit());
      await server.connect(new StdioTransport());
    });
}

/** An agent may run this with another home and working directory than its service's. */
async function connectToService(): Promise<Client> {
  const { FLICKMUX_CONNECTION: file, FLICKMUX_WORKSPACE: workspace } = process.env;
  // Outside flickmux, Hermes passes on the placeholder of a variable that is not set.
  if (!file || !isAbsolute(file)) return connectOrStart();
  const reach = async (delegation: boolean): Promise<Client> => {
    const options = { home: dirname(file), workspace, delegation };
    return (await reconnect(options)) ?? connect(options);
  };
  const client = await reach(true);
  const isStranger = await client.request("delegation.list", {}).then(
    () => false,
    (error: unknown) => hasCode(error, "unknown_agent") || hasCode(error, "refused"),
  );
  if (!isStranger) return client;
  // It is an outside client: its variables have outlived their agent, as in a tmux that was begun in
  // one, or it has been given another workspace.
  client.close();
  return reach(false);
}
