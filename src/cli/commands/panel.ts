import { spawn } from "node:child_process";
import { type Command, InvalidArgumentError } from "commander";
import { servePanel } from "../../frontends/panel/server.js";
import { currentDisplay } from "../../platform/display.js";
import { hasCode } from "../../protocol/errors.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .option("--no-open", "only print the link")
    .option("--port <port>", "listen on this port of 127.0.0.1; by default a free one", parsePort)
    .option(...jsonFlag)
    .action(async ({ open, port = 0, json }: JsonOption & { open: boolean; port?: number }) => {
      await using(connectOrStart(), (client) =>
        client.request("display.offer", { display: currentDisplay() }),
      );
      const { url, oneTimeUrl } = await servePanel(process.cwd(), port).catch((error: unknown) => {
        if (!hasCode(error, "EADDRINUSE")) throw error;
        throw new Error(`Port ${port} is taken. Name another, or leave out --port.`);
      });
      report({ json }, { url }, url);
      console.error("Whoever has this link has your shell. Ctrl-C ends the panel, not the agents.");
      if (open) openBrowser(oneTimeUrl);
    });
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
