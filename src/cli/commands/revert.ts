import type { Command } from "commander";
import type { Client, Part } from "../../client/index.js";
import { splitWorkspace } from "../../protocol/addresses.js";
import { pathIn, type SubjectOptions, withSubject } from "../changes-subject.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { goToAgent } from "../seats.js";

interface Options extends JsonOption, SubjectOptions {
  file?: string[];
}

export function define(command: Command): void {
  withSubject(command)
    .option("--file <paths...>", "only these files")
    .option(...jsonFlag)
    .action((agent: string | undefined, options: Options) =>
      using(connectOrStart(), async (client) => {
        const named = agent && (await goToAgent(client, agent));
        const subject = { agent: named, turn: options.turn, task: options.task };
        const parts = options.file && (await partsOf(client, subject, options.file));
        const outcome = await client.request("changes.revert", { ...subject, parts });
        report(options, outcome, `${outcome.message}\nTo restore them: flickmux undo`);
      }),
    );
}

async function partsOf(client: Client, subject: object, typed: string[]): Promise<Part[]> {
  const { files } = await client.request("changes.get", { ...subject, patch: false });
  const known = files.map(({ path }) => path);
  const folder = files[0]?.folder ?? "";
  const from = splitWorkspace(client.options.workspace) ? folder : ".";
  return typed.map((one) => ({ path: pathIn(folder, one, known, from) }));
}
