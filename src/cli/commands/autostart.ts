import type { Command } from "commander";
import type { AutostartStatus } from "../../autostart/autostart.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

/** Loaded late, so that a service started by `autostart serve` does not carry it all day. */
const entries = (): Promise<typeof import("../../autostart/autostart.js")> =>
  import("../../autostart/autostart.js");

export function define(command: Command): void {
  command
    .command("enable")
    .description("start flickmux at each login, from the next one on")
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      (await entries()).enableAutostart();
      await reportStatus(options);
    });

  command
    .command("disable")
    .description("remove the login entry; a running service goes on")
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      (await entries()).loginEntry().disable();
      await reportStatus(options);
    });

  command
    .command("status", { isDefault: true })
    .description("say whether the next login starts flickmux")
    .option(...jsonFlag)
    .action(reportStatus);

  // These two are what the entries run.
  command
    .command("serve [variables...]", { hidden: true })
    .action(async (variables: string[]) => (await import("../login.js")).serveAtLogin(variables));
  command
    .command("run [variables...]", { hidden: true })
    .action(async (variables: string[]) => (await import("../login.js")).joinDesktop(variables));
}

async function reportStatus(options: JsonOption): Promise<void> {
  const status = (await entries()).autostartStatus();
  report(options, status, describe(status));
  if (status.problem) process.exitCode = 1;
}

function describe({ enabled, places, problem }: AutostartStatus): string {
  const list = places.map((place) => `\n  ${place}`).join("");
  if (problem) return `The login entry is broken. ${problem} Fix: flickmux autostart enable${list}`;
  if (enabled) return `flickmux starts at login:${list}`;
  if (list) return `The desktop does not start flickmux at login, but these remain:${list}`;
  return "flickmux does not start at login.";
}
