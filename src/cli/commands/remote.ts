import type { Command } from "commander";
import type { ResponseOf } from "../../client/index.js";
import { describeIssues, suggestions } from "../../config/issues.js";
import { suggest } from "../../config/suggest.js";
import { actionFromWords } from "../../protocol/action-words.js";
import { Action } from "../../protocol/actions.js";
import { FlickmuxError } from "../../protocol/errors.js";
import { Allowance } from "../../protocol/remotes.js";
import { connectIfRunning, connectOrFail, reachOrStart, using } from "../connection.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";
import { addRemote, connectAndTell, ifOutdated, withWholePaths } from "../remote-add.js";
import { editRemotes, readRemotes, requireAmong } from "../remote-entries.js";

interface AddOptions extends JsonOption {
  command?: string;
  allow?: string;
  as?: string;
}

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("list the machines that this one has joined, and those that have joined it")
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const client = await connectIfRunning();
      const list = client
        ? await client
            .request("remote.list", {})
            .catch(ifOutdated)
            .finally(() => client.close())
        : listWithoutService();
      report(options, list, describe(list));
    });

  command
    .command("add")
    .description("join the flickmux of another machine, through your ssh")
    .argument("<name>", "what to call it here")
    .argument("<destination>", "as ssh takes it: a host of your configuration, or user@host")
    .argument("[ssh-options...]", "after --, as in: -- -p 2222")
    .option("--command <text>", "what runs flickmux in its shell; default: the one on its PATH")
    .option("--allow <what>", "what it may do here, of ask,keys,actions; default: nothing")
    .option("--as <name>", "what it calls this machine; default: the host's name")
    .option(...jsonFlag)
    .showHelpAfterError("Options for ssh go last, after --.")
    .action((name: string, destination: string, words: string[], options: AddOptions) => {
      const sshArgs = words.length > 0 ? withWholePaths(words) : undefined;
      const allow = options.allow === undefined ? undefined : allowancesIn([options.allow]);
      const { command, as } = options;
      return addRemote(name, { destination, sshArgs, command, allow, as }, options);
    });

  command
    .command("connect <machine>")
    .description("try it now, and start flickmux there if it is stopped")
    .option(...jsonFlag)
    .action((name: string, options: JsonOption) =>
      using(reachOrStart(), (client) => connectAndTell(client, name, options)),
    );

  command
    .command("allow <machine>")
    .description("say all that it may do on this machine; with nothing, take it all back")
    .argument("[allowance...]", "ask, keys or actions")
    .option(...jsonFlag)
    .action(async (name: string, words: string[], options: JsonOption) => {
      const allow = allowancesIn(words);
      editRemotes((document, remotes) => {
        requireAmong(name, Object.keys(remotes));
        if (allow.length > 0) document.set(["remotes", name, "allow"], allow);
        else document.remove(["remotes", name, "allow"]);
      });
      await reload();
      report(
        options,
        { name, allow },
        `${name} is allowed here: ${allow.join(", ") || "nothing"}.`,
      );
    });

  command
    .command("remove <machine>")
    .description("take it off the list; its agents keep running")
    .option(...jsonFlag)
    .action(async (name: string, options: JsonOption) => {
      editRemotes((document, remotes) => {
        requireAmong(name, Object.keys(remotes));
        document.remove(Object.keys(remotes).length > 1 ? ["remotes", name] : ["remotes"]);
      });
      await reload();
      report(options, { name }, `Removed ${name}. Its flickmux and its agents keep running.`);
    });

  command
    .command("run <machine> <action> [words...]")
    .description("run an action on MACHINE or in MACHINE:PROJECT; words with a dash go after --")
    .option(...jsonFlag)
    .action(async (where: string, name: string, words: string[], options: JsonOption) => {
      const { data, error } = Action.safeParse(actionFromWords(name, words), {
        error: suggestions,
      });
      if (error)
        throw new FlickmuxError(
          "invalid_payload",
          describeIssues(error)
            .map(({ text }) => text)
            .join("\n"),
        );
      const workspace = where.includes(":") ? where : `${where}:`;
      const { message } = await using(connectOrFail(), async (client) => {
        const { remotes, joiners } = await client.request("remote.list", {}).catch(ifOutdated);
        const [machine = ""] = workspace.split(":");
        requireAmong(
          machine,
          [...remotes, ...joiners].map((one) => one.name),
        );
        return client.request("action.run", { ...data, workspace });
      });
      report(options, { message }, message);
    });
}

function allowancesIn(words: string[]): Allowance[] {
  const given = words.flatMap((word) => word.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const unknown = given.find((word) => !Allowance.safeParse(word).success);
  if (unknown)
    throw new FlickmuxError(
      "invalid_payload",
      `"${unknown}" cannot be allowed; ${suggest(unknown, Allowance.options)}`,
    );
  return Allowance.options.filter((one) => given.includes(one));
}

/** So that the command returns only once the change holds. */
async function reload(): Promise<void> {
  const client = await connectIfRunning();
  await client?.request("config.reload", {}).finally(() => client.close());
}

function listWithoutService(): ResponseOf<"remote.list"> {
  const problem = "flickmux is not running here. Start it: flickmux start";
  const remotes = Object.entries(readRemotes()).map(([name, { destination, allow }]) => ({
    ...{ name, destination, allow, problem },
    state: "unreachable" as const,
    version: null,
  }));
  return { remotes, joiners: [] };
}

function describe({ remotes, joiners }: ResponseOf<"remote.list">): string {
  const rows = remotes.map(({ name, destination, state, version, allow }) => [
    name,
    destination,
    state === "unreachable" ? "out of reach" : state,
    version ?? "",
    `allowed here: ${allow.join(", ") || "nothing"}`,
  ]);
  const lines = [
    columns(rows),
    ...remotes.map(({ name, problem }) => problem && `${name}: ${problem}`),
    ...joiners.map(
      ({ name, connected }) =>
        `${name} has joined this machine, and is ${connected ? "connected" : "out of reach"}.`,
    ),
  ];
  return (
    lines.filter(Boolean).join("\n") ||
    "No other machine has been added. To add one: flickmux remote add NAME user@host"
  );
}
