import { spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { type Command, InvalidArgumentError } from "commander";
import { connect } from "../../client/index.js";
import { servePanel } from "../../frontends/panel/server.js";
import { displayOffer } from "../../platform/display.js";
import { hasCode } from "../../protocol/errors.js";
import { connectOrStart, openWorkspace, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

/** More often than the page tries, whose arrival starts an agent. */
const reopenMs = 100;

export function define(command: Command): void {
  command
    .option("--no-open", "only print the link")
    .option("--port <port>", "listen on this port of 127.0.0.1; by default a free one", parsePort)
    .option(...jsonFlag)
    .action(async ({ open, port = 0, json }: JsonOption & { open: boolean; port?: number }) => {
      const workspace = await using(connectOrStart(), async (client) => {
        await client.request("display.offer", displayOffer("terminal"));
        // Its whole name is known also while its machine is out of reach.
        return (await client.request("state.get", {})).workspace;
      });
      const { url, oneTimeUrl } = await servePanel(workspace, port).catch((error: unknown) => {
        if (!hasCode(error, "EADDRINUSE")) throw error;
        throw new Error(`Port ${port} is taken. Name another, or leave out --port.`);
      });
      report({ json }, { url }, url);
      console.error("Whoever has this link has your shell. Ctrl-C ends the panel, not the agents.");
      if (open) openBrowser(oneTimeUrl);
      void keepWorkspaceOpen(workspace);
    });
}

/** The panel outlives a restart of the service, which forgets who opened a workspace. */
async function keepWorkspaceOpen(workspace: string): Promise<never> {
  for (;;) {
    await using(connect({ workspace }), async (client) => {
      await openWorkspace(client);
      await client.closed;
    }).catch(() => {}); // The page says what is wrong.
    await delay(reopenMs);
  }
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number up to 65535.");
}

function openBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };
  spawn(openers[process.platform] ?? "xdg-open", [url], { detached: true, stdio: "ignore" })
    .on("error", () => console.error("No browser could be started. Open the link yourself."))
    .unref();
}
