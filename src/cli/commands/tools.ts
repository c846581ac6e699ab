import type { Command } from "commander";
import type { Client } from "../../client/index.js";
import { loadAgentsFile } from "../../config/agents.js";
import { parseJsonc } from "../../config/jsonc.js";
import { rootOf } from "../../config/project-root.js";
import type { McpServers } from "../../config/tools-servers.js";
import { resolvePaths } from "../../platform/paths.js";
import type { Place } from "../../platform/programs.js";
import { argumentsFromWords } from "../../protocol/action-words.js";
import { splitWorkspace } from "../../protocol/addresses.js";
import { FlickmuxError } from "../../protocol/errors.js";
import { type ListedTool, ToolArguments } from "../../protocol/tools.js";
import { oneLine, printable } from "../../screen/sequences.js";
import { isServerTool } from "../../tools/names.js";
import { userCall, withServerTools } from "../../tools/user-call.js";
import { confirm, mayAsk } from "../confirm.js";
import { connectOrStart, using } from "../connection.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";
import { promptText } from "../prompt-text.js";
import { chosenWorkspace, requireThisMachine } from "../workspace-option.js";

const servers = (): McpServers => loadAgentsFile(resolvePaths().agentsFile, process.env).mcpServers;
const here = (): Place => ({ cwd: rootOf(process.cwd()), env: process.env });

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("list your tools, this repository's, and those of your MCP servers")
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const far = splitWorkspace(chosenWorkspace());
      const manifests = await using(connectOrStart(), (client) => client.request("tool.list", {}));
      const list = far ? manifests : await withServerTools(manifests, servers(), here());
      const none = far
        ? `There are no tools on ${far.machine}.`
        : `There are no tools. Manifests go in ${resolvePaths().toolsDir}.`;
      const text = [columns(list.tools.map(rowOf)) || none, ...list.problems].join("\n\n");
      report(options, list, text);
    });

  command
    .command("run <tool> [arguments...]")
    .description("run a tool, with each argument as name=value")
    .option("--input <json>", "the arguments as a JSON object; - reads it from stdin")
    .option(...jsonFlag)
    .action(async (name: string, words: string[], options: JsonOption & { input?: string }) => {
      requireThisMachine("tools run");
      const input = parseJsonc("--input", await promptText(options.input ?? ""), ToolArguments);
      const args = { ...input, ...argumentsFromWords(words) };
      const source = isServerTool(name)
        ? { servers: servers() }
        : {
            manifest: await using(connectOrStart(), (client) =>
              client.request("tool.get", { name }),
            ),
          };
      const result = await userCall({ ...here(), ...source, name, args });
      if (result.failure) process.exitCode = 1;
      if (options.json) return report(options, result, "");
      const ended = (text: string): string => printable(text).replace(/(?<=[^\n])$/, "\n");
      process.stdout.write(ended(result.stdout));
      process.stderr.write(ended(result.stderr) + ended(result.failure ?? ""));
    });

  command
    .command("approve <tool> [digest]")
    .description("allow one of this repository's tools; a script has to give its digest")
    .option(...jsonFlag)
    .action((name: string, given: string | undefined, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const digest = given ?? (await reviewedDigest(client, name, options));
        await client.request("tool.approve", { name, digest });
        report(options, { name, digest, approved: true }, "Approved.");
      }),
    );

  command
    .command("revoke <tool>")
    .description("take that back")
    .option(...jsonFlag)
    .action((name: string, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const { revoked } = await client.request("tool.revoke", { name });
        if (!revoked) throw new FlickmuxError("not_found", `No tool "${name}" was approved here.`);
        report(options, { name, approved: false }, `${name} needs approval again.`);
      }),
    );
}

function rowOf({ name, source, state, description }: ListedTool): string[] {
  const about = [...oneLine(description)];
  const summary = about.length > 80 ? `${about.slice(0, 79).join("")}…` : about.join("");
  return [name, source, state === "ready" ? summary : `${state}: flickmux tools approve ${name}`];
}

/** Shows all that a yes would allow, and asks. */
async function reviewedDigest(client: Client, name: string, options: JsonOption): Promise<string> {
  const { tools } = await client.request("tool.list", {});
  const { review, file } = tools.find((tool) => tool.name === name) ?? {};
  // The service says why it cannot be approved.
  if (!review || process.env.FLICKMUX_CALLER) return "";
  const fields = Object.entries(review.manifest).map(([key, value]) => [
    `  ${key}`,
    visible(value),
  ]);
  const covered = review.files.map(visible).join(", ") || "none";
  const text = `${visible(file)} came with this repository:\n\n${columns(fields)}\n
Files that it names, and that are approved with it: ${covered}
Whatever else it reads or runs can change without your being asked again.\n`;
  if (!mayAsk(options))
    throw new Error(
      `${text}\nNobody can be asked here. To allow it: flickmux tools approve ${name} ${review.digest}`,
    );
  console.log(text);
  if (!(await confirm("Allow it?"))) throw new Error("It was not approved.");
  return review.digest;
}

/** JSON in which no character is hidden. */
function visible(value: unknown): string {
  const escaped = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return JSON.stringify(value).replace(/[\p{C}\p{Zl}\p{Zp}\p{DI}]/gu, escaped);
}
