import { fork } from "node:child_process";
import { once } from "node:events";
import type { Command } from "commander";
import { type JsonOption, jsonFlag } from "../output.js";

export function define(command: Command): void {
  command.option(...jsonFlag).action(async ({ json }: JsonOption) => {
    const script = new URL("../../../bench/main.js", import.meta.url);
    const [code] = await once(fork(script, json ? ["--json"] : []), "exit");
    process.exitCode = code ?? 1;
  });
}
