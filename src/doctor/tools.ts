import { dirname } from "node:path";
import { rootOf } from "../config/project-root.js";
import type { McpServers } from "../config/tools-servers.js";
import { findProgram, whyNotFound } from "../platform/find-program.js";
import type { Paths } from "../platform/paths.js";
import { counted } from "../protocol/words.js";
import { readManifests } from "../tools/manifests.js";
import { fillWord } from "../tools/placeholders.js";
import { withServerTools } from "../tools/user-call.js";
import { type Finding, ok, warning } from "./finding.js";

/** The user's manifests and this repository's, none of which is run, and the user's MCP servers. */
export async function* checkTools(
  { toolsDir }: Paths,
  servers: McpServers,
  env: NodeJS.ProcessEnv,
): AsyncGenerator<Finding> {
  const place = { cwd: rootOf(process.cwd()), env };
  for (const { file, manifest, problem } of await readManifests(toolsDir, place.cwd)) {
    if (!manifest) {
      yield warning("tool manifest", problem, "Correct it. The other tools are not affected.");
      continue;
    }
    const { name, command, sandbox } = manifest;
    const program = fillWord(command[0] ?? "", dirname(file), String);
    const isInImage = typeof sandbox === "object" && sandbox.image;
    yield isInImage || (await findProgram(program, place))
      ? ok(`tool ${name}`, "Its manifest is valid.")
      : warning(
          `tool ${name}`,
          whyNotFound([program, ...command.slice(1)]),
          `Install it, or correct ${file}.`,
        );
  }

  const asked = Object.entries(servers)
    .filter(([, { disabled }]) => !disabled)
    .map(async ([name, entry]) => {
      const none = { tools: [], problems: [] };
      const { tools, problems } = await withServerTools(none, { [name]: entry }, place);
      return problems[0]
        ? warning(`MCP server ${name}`, problems[0], 'Correct "mcpServers" in agents.json.')
        : ok(`MCP server ${name}`, `It has ${counted(tools.length, "tool")}.`);
    });
  yield* await Promise.all(asked);
}
