import type { Command } from "commander";
import { type Client, FlickmuxError, type ResponseOf } from "../../client/index.js";
import { statusOf, tokensOf } from "../../protocol/trace-words.js";
import { counted } from "../../protocol/words.js";
import { oneLine } from "../../screen/sequences.js";
import { connectOrFail, using } from "../connection.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";
import { count } from "../prompt-text.js";
import { goToAgent } from "../seats.js";

type Trace = ResponseOf<"trace.get">;

const heading = ["#", "ROUTE", "MODEL", "STATUS", "FIRST TOKEN", "TIME", "TOKENS"];
const previewChars = 200;

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, as `flickmux status` lists it")
    .option("--turn <id>", "an earlier turn, by its id or the start of it")
    .option(
      "--bodies <number>",
      "print all that one request sent and received, if that was kept",
      count,
    )
    .option(...jsonFlag)
    .action((agent: string, options: JsonOption & { turn?: string; bodies?: number }) =>
      using(connectOrFail(), async (client) => {
        const id = await goToAgent(client, agent);
        const trace = await client.request("trace.get", { agent: id, turn: options.turn });
        if (options.bodies !== undefined) return showBodies(client, trace, options.bodies, options);
        report(options, { agentId: agent, ...trace }, describe(agent, trace));
      }),
    );
}

function describe(agent: string, { turnId, requests, earlier }: Trace): string {
  if (turnId === null) return `${agent} has had no turn yet.`;
  const title = `Turn ${turnId.slice(0, 8)} of ${agent}`;
  if (requests.length === 0) return `${title} sent no model request through the proxy.`;
  const cells = requests.map((request, index) => [
    `${earlier + index + 1}`,
    request.route,
    oneLine(request.model ?? "–"),
    statusOf(request),
    timeOf(request.firstTokenMs),
    timeOf(request.durationMs),
    tokensOf(request),
  ]);
  const [head, ...rows] = columns([heading, ...cells]).split("\n");
  const lines = requests.flatMap(({ summary, preview, error }, index) => {
    const start = preview.length > previewChars ? `${preview.slice(0, previewChars)}…` : preview;
    const notes = [`> ${summary}`, start && `< ${start}`, error && `! ${error}`];
    return [rows[index], ...notes.flatMap((note) => (note ? `   ${oneLine(note)}` : []))];
  });
  const shown = earlier > 0 ? `, of which these are the last ${requests.length}` : "";
  return [
    `${title}: ${counted(earlier + requests.length, "request")}${shown}`,
    head,
    ...lines,
  ].join("\n");
}

function timeOf(ms: number | null): string {
  if (ms === null) return "–";
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

async function showBodies(
  client: Client,
  { requests, earlier }: Trace,
  number: number,
  options: JsonOption,
): Promise<void> {
  const id = requests[number - earlier - 1]?.id;
  if (!id)
    throw new FlickmuxError(
      "not_found",
      `That turn has no request ${number}. Leave out --bodies to list them.`,
    );
  const bodies = await client.request("trace.bodies", { request: id });
  if (bodies.truncated) console.error("Only the start was kept.");
  report(options, bodies, `${bodies.request}\n\n${bodies.response}`);
}
