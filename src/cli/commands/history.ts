import type { Command } from "commander";
import { type Client, FlickmuxError, type ResponseOf, type Turn } from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import { idOf } from "../../protocol/listed-agents.js";
import { firstHits } from "../../protocol/search.js";
import { counted } from "../../protocol/words.js";
import { oneLine } from "../../screen/sequences.js";
import { connectOrStart, using } from "../connection.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";
import { count } from "../prompt-text.js";
import { goToAgent } from "../seats.js";

type Recorded = ResponseOf<"history.get">;
type Scoped = JsonOption & { all?: boolean };

const pageTurns = 1000;
const startSeconds = 35;
const allFlag = ["--all", "in every workspace"] as const;

export function define(command: Command): void {
  command
    .command("show [agent]", { isDefault: true })
    .description(
      "print an agent's prompts and replies, or one session's; with neither, list sessions",
    )
    .option(...allFlag)
    .option(...jsonFlag)
    .action((subject: string | undefined, options: Scoped) =>
      using(connectOrStart(), async (client) => {
        if (subject === undefined) return list(client, options);
        const sessions = await fetch(client, subject, options);
        const turns = sessions.flatMap((recorded) => recorded.turns);
        const text = sessions.map(asText).join("\n\n") || `${subject} has no history here yet.`;
        report(options, { sessions: sessions.map(({ session }) => session), turns }, text);
      }),
    );

  command
    .command("list")
    .description("list sessions")
    .option(...allFlag)
    .option(...jsonFlag)
    .action((options: Scoped) => using(connectOrStart(), (client) => list(client, options)));

  command
    .command("search <text...>")
    .description("find text in prompts and replies, and then all its words in any order")
    .option("--limit <count>", "print at most so many hits", count, 50)
    .option(...allFlag)
    .option(...jsonFlag)
    .action((words: string[], options: Scoped & { limit: number }) =>
      using(connectOrStart(), async (client) => {
        const wanted = { text: words.join(" "), all: options.all };
        const { hits, hasMore } = await firstHits(options.limit, (page) =>
          client.request("history.search", { ...wanted, ...page }),
        );
        const rows = hits.map((hit) => [
          hit.sessionId.slice(0, 8),
          hit.agentId,
          date(hit.createdAt),
          hit.excerpt,
        ]);
        report(options, { hits }, columns(rows) || "Nothing found.");
        if (hasMore && !options.json) console.error("There are more. --limit prints them.");
      }),
    );

  command
    .command("export <agent-or-session>")
    .description("print as Markdown")
    .action((subject: string) =>
      using(connectOrStart(), async (client) => {
        report({}, null, (await fetch(client, subject, {})).map(asMarkdown).join("\n\n"));
      }),
    );

  command
    .command("resume <session>")
    .description("go back to a session: its agent restarts on it, and becomes the active one")
    .option(...jsonFlag)
    .action((session: string, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const resumed = await client.request("session.resume", { session });
        const { workspace } = (await client.request("history.get", { session, last: 1 })).session;
        // An agent that has lost the conversation says so only as it starts.
        const wait = { workspace, agent: resumed.id, timeoutSeconds: startSeconds };
        const agent =
          resumed.state === "starting" ? await client.request("agent.wait", wait) : resumed;
        if (agent.exit)
          throw new FlickmuxError(
            "agent_not_running",
            `${agent.name} has ended: ${agent.exit.reason}`,
          );
        report(options, agent, `${agent.name} is back in ${agent.sessionId.slice(0, 8)}.`);
      }),
    );

  command
    .command("delete <session>")
    .description("delete a session's prompts and replies, also from the cards of its tasks")
    .option(...jsonFlag)
    .action((session: string, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        await client.request("history.delete", { session });
        report(options, { deleted: session }, `Deleted ${session}.`);
      }),
    );
}

async function list(client: Client, options: Scoped): Promise<void> {
  const { sessions } = await client.request("history.list", { all: options.all });
  const rows = sessions.map(({ id, agentId, updatedAt, turns, title }) => [
    id.slice(0, 8),
    agentId,
    date(updatedAt),
    counted(turns, "turn"),
    oneLine(title),
  ]);
  report(options, { sessions }, columns(rows) || "There is no history here yet.");
}

/** All of an agent's sessions, oldest first, or the one session with that id. */
async function fetch(client: Client, named: string, { all }: Scoped): Promise<Recorded[]> {
  const subject = await goToAgent(client, named).catch(async (error: unknown) => {
    if (!hasCode(error, "unknown_agent")) throw error;
    // One that has been closed still has its history.
    const [last] = (await client.request("history.list", { agent: named, all })).sessions;
    if (!last) throw error;
    client.options.workspace = last.workspace;
    return last.agentId;
  });
  const { agents } = await client.request("state.get", {});
  const agent = idOf(agents, subject);
  const { sessions } = await client.request("history.list", { agent, all });
  const isAgent = sessions.length > 0 || agents.some(({ id }) => id === agent);
  const ids = isAgent ? sessions.map(({ id }) => id).reverse() : [subject];
  const sessionsRead: Recorded[] = [];
  for (const id of ids) sessionsRead.push(await fetchSession(client, id));
  return sessionsRead;
}

/** In pages, so that the service never has to hold all of a long session. */
async function fetchSession(client: Client, session: string): Promise<Recorded> {
  const whole = await client.request("history.get", { session, last: pageTurns });
  while (whole.earlier > 0) {
    const before = whole.turns[0]?.id;
    const page = await client.request("history.get", { session, last: pageTurns, before });
    whole.turns.unshift(...page.turns);
    whole.earlier = page.earlier;
  }
  return whole;
}

function date(time: number): string {
  // Swedish dates are ISO dates in local time.
  return new Date(time).toLocaleString("sv").slice(0, 16);
}

function notesOn({ handOff, steps, status, message, exitCode }: Turn): string[] {
  return [
    ...(handOff ? [`hand-off: ${oneLine(handOff).slice(0, limits.handOffChars)}`] : []),
    ...steps.map((step) => `${step.status}: ${oneLine(step.title)}`),
    ...(status === "done" && exitCode ? [`exit status ${exitCode}`] : []),
    ...(status === "done" ? [] : [`${status}${message ? `: ${message}` : ""}`]),
  ];
}

function asText({ session, turns }: Recorded): string {
  const blocks = turns.map((turn) =>
    [
      turn.prompt.replace(/^/gm, "> "),
      ...notesOn(turn).map((note) => `  [${note}]`),
      turn.reply ?? "",
    ]
      .join("\n")
      .trimEnd(),
  );
  return [
    `── ${session.agentId}, ${date(session.createdAt)}, ${session.id.slice(0, 8)} ──`,
    ...blocks,
  ].join("\n\n");
}

function asMarkdown({ session, turns }: Recorded): string {
  const blocks = turns.flatMap((turn) => [
    `## Prompt, ${date(turn.createdAt)}`,
    turn.prompt,
    notesOn(turn)
      .map((note) => `- ${note}`)
      .join("\n"),
    ...(turn.reply ? ["### Reply", turn.reply] : []),
  ]);
  return [`# ${session.agentId} in ${session.workspace}`, ...blocks].filter(Boolean).join("\n\n");
}
