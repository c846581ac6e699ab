import type { Command } from "commander";
import type { Client, RequestOf } from "../client/index.js";
import { counted } from "../protocol/words.js";
import { mayAsk } from "./confirm.js";
import { connectOrStart, using } from "./connection.js";
import { type JsonOption, jsonFlag, report } from "./output.js";
import { promptText } from "./prompt-text.js";
import { addressOf, besideIn, seatOf } from "./seats.js";
import { askToApprove } from "./set-up-approval.js";

interface NewOptions extends JsonOption, Pick<RequestOf<"agent.new">, "id" | "name" | "worktree"> {
  prompt?: string;
  fork?: string;
  setUp: boolean;
  switch?: boolean;
}

/** `agents new`, `close`, `rename` and `merge`. */
export function defineInstanceCommands(command: Command): void {
  command
    .command("new <agent>")
    .description("start another instance of an agent, with a conversation of its own")
    .option("--id <id>", "default: the agent's, with a number")
    .option("--name <name>", "what front ends show")
    .option("--prompt <text>", "its first prompt; - reads it from stdin")
    .option("--fork <agent>", "begin with a copy of that agent's conversation")
    .option("--worktree", "give it a git worktree and branch of its own")
    .option("--no-set-up", "do not run the project's set-up command there")
    .option("--switch", "make it the active agent")
    .option(...jsonFlag)
    .action(async (definition: string, options: NewOptions) => {
      const prompt = options.prompt === undefined ? undefined : await promptText(options.prompt);
      await using(connectOrStart(), (client) => start(client, definition, { ...options, prompt }));
    });

  command
    .command("close <agent>")
    .description("end an instance, and remove it with its worktree and branch")
    .option("--force", "discard its uncommitted and unmerged work")
    .option(...jsonFlag)
    .action((agent: string, options: JsonOption & { force?: boolean }) =>
      using(connectOrStart(), async (client) => {
        const result = await client.request("agent.close", { agent, force: options.force });
        report(options, result, result.message);
      }),
    );

  command
    .command("rename <agent> <name>")
    .description("give an agent a name, which commands take as well as its id")
    .option(...jsonFlag)
    .action((agent: string, name: string, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const status = await client.request("agent.rename", { agent, name });
        report(options, status, `${status.id} is now called ${status.name}.`);
      }),
    );

  command
    .command("merge <agent>")
    .description("merge an instance's branch into the project's; on a conflict nothing changes")
    .option("--commit <message>", "first commit its uncommitted changes")
    .option(...jsonFlag)
    .action((agent: string, options: JsonOption & { commit?: string }) =>
      using(connectOrStart(), async (client) => {
        const result = await client.request("agent.merge", { agent, commit: options.commit });
        const { commits, branch, into } = result;
        const merged = `Merged ${counted(commits, "commit")} from ${branch} into ${into}.`;
        report(options, result, commits > 0 ? merged : `${into} has all of ${branch} already.`);
      }),
    );
}

async function start(client: Client, definition: string, options: NewOptions): Promise<void> {
  const { id, name, prompt, worktree } = options;
  const { workspace = client.options.workspace } = await seatOf(client, definition);
  const fork = options.fork && (await besideIn(client, options.fork, workspace));
  if (worktree && options.setUp) {
    const { command, approved } = await client.request("setUp.get", { workspace });
    const asks = command !== null && !approved && mayAsk(options);
    if (asks && !(await askToApprove(client, command, workspace)))
      throw new Error("No agent was made. To have one without the set-up, add --no-set-up.");
    if (command && (asks || approved) && !options.json) console.error("Setting up its worktree…");
  }
  const order = { definition, id, name, prompt, fork, worktree, skipSetUp: !options.setUp };
  const agent = await client.request("agent.new", order);
  const address = addressOf(agent.id, workspace);
  if (agent.exit) {
    throw new Error(
      `${address} could not start: ${agent.exit.reason}. To remove it: flickmux agents close ${address}`,
    );
  }
  if (options.switch) await client.request("agent.switch", { workspace, agent: agent.id });
  const where = agent.worktree ? ` on the branch ${agent.worktree.branch}, in ${agent.cwd}` : "";
  report(options, agent, `Started ${address}${where}.`);
}
