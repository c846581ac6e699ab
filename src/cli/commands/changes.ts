import { type Command, Option } from "commander";
import type { ChangedFile, Changes, Client, Turn } from "../../client/index.js";
import { refuse } from "../../protocol/errors.js";
import { idOf } from "../../protocol/listed-agents.js";
import { counted } from "../../protocol/words.js";
import { oneLine, printable } from "../../screen/sequences.js";
import { type SubjectOptions, withSubject } from "../changes-subject.js";
import { connectOrStart, using } from "../connection.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";
import { goToAgent } from "../seats.js";

interface Options extends JsonOption, SubjectOptions {
  list?: boolean;
  stat?: boolean;
  patch?: boolean;
}

const listedTurns = 20;

export function define(command: Command): void {
  withSubject(command)
    .addOption(
      new Option("--list", "the agent's last turns, and how much each changed").conflicts([
        "turn",
        "task",
        "stat",
        "patch",
      ]),
    )
    .option("--stat", "only the list of files")
    .addOption(new Option("--patch", "only the patch, as `git apply` takes it").conflicts("stat"))
    .option(...jsonFlag)
    .action((agent: string | undefined, options: Options) =>
      using(connectOrStart(), async (client) => {
        if (options.list) return list(client, agent && (await goToAgent(client, agent)), options);
        const { turn, task, stat, patch: binary } = options;
        const request = { agent, turn, task, patch: !stat, binary };
        const changes = await client.request("changes.get", request);
        if (options.json) return report(options, changes, "");
        if (binary && changes.truncated) refuse("The patch is too large to be given whole.");
        // A file that it is written to needs every byte, and a terminal must not obey them.
        const isForFile = binary && !process.stdout.isTTY;
        process.stdout.write(isForFile ? changes.patch : textOf(changes, !binary));
        for (const note of changes.notes) console.error(printable(note));
      }),
    );
}

async function list(client: Client, named: string | undefined, options: JsonOption): Promise<void> {
  const { agents, activeAgent } = await client.request("state.get", {});
  const agent = idOf(agents, named ?? activeAgent);
  const { sessions } = await client.request("history.list", { agent });
  if (sessions.length === 0) refuse(`${agent} has had no turn here.`);
  const turns: Turn[] = [];
  for (const { id: session } of sessions) {
    const last = listedTurns - turns.length;
    if (last > 0) turns.unshift(...(await client.request("history.get", { session, last })).turns);
  }
  const { summaries } = await client.request("changes.list", { turns: turns.map(({ id }) => id) });
  const rows = turns.map(({ id, prompt, startedAt, endedAt }) => {
    const found = summaries.find(({ turnId }) => turnId === id);
    const size =
      found &&
      !found.problem &&
      `${counted(found.files, "file")} +${found.added} -${found.removed}`;
    return [
      id.slice(0, 8),
      size || (!startedAt ? "not sent" : endedAt ? "no snapshot" : "not over"),
      oneLine(prompt).slice(0, 60),
    ];
  });
  report(options, { summaries }, columns(rows));
}

function textOf({ files, patch }: Changes, withList: boolean): string {
  const list = `${columns(files.map(rowOf)) || "No files changed."}\n`;
  const shown = printable(patch);
  return [withList && list, process.stdout.hasColors?.() ? coloured(shown) : shown]
    .filter(Boolean)
    .join("\n");
}

function rowOf({
  status,
  path,
  from,
  added,
  removed,
  binary,
  modes,
  state,
}: ChangedFile): string[] {
  const [before, after] = modes;
  const remarks = [
    before && after && before !== after && `mode ${before} to ${after}`,
    state === "conflict" ? "changed since" : state !== "open" && state,
  ];
  return [
    status,
    oneLine(from ? `${from} -> ${path}` : path),
    binary ? "binary" : `+${added} -${removed}`,
    remarks.filter(Boolean).join(", "),
  ];
}

function coloured(patch: string): string {
  let inHunk = false;
  return patch.replace(/.+/g, (line) => {
    inHunk = line.startsWith("@@") || (inHunk && !line.startsWith("diff "));
    const style = inHunk ? { "+": 32, "-": 31, "@": 36 }[line.charAt(0)] : 1;
    return style ? `\x1b[${style}m${line}\x1b[0m` : line;
  });
}
