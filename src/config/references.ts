// These checks are apart from loading: a name that leads nowhere spoils one rule, not the whole file.
import type { JSONPath } from "jsonc-parser";
import { isCodingKind } from "../protocol/kinds.js";
import { AgentsFile, possibleAgents } from "./agents.js";
import { GesturesFile } from "./gestures.js";
import { expandHome } from "./home.js";
import { locate, parseJsonc, readText } from "./jsonc.js";
import { isFolder } from "./project-root.js";
import { suggest } from "./suggest.js";

/** A line for each agent in `routes` and folder in `localOnly` that does not exist. Throws if the file is broken. */
export function unknownNamesInAgents(file: string): string[] {
  const text = readText(file) ?? "";
  const settings = parseJsonc(file, text, AgentsFile);
  const agents = possibleAgents(settings);
  const ids = agents.map(({ id }) => id);
  const exists = (name: string): boolean =>
    agents.some(({ id, kind }) => name === id || name === kind);

  const problems = settings.routes.flatMap(({ agents: names }, rule) =>
    names.flatMap((name, index): [JSONPath, string][] => {
      // A rule may prefer a well-known agent that only some of the user's machines have.
      if (exists(name) || (isCodingKind(name) && names.some(exists))) return [];
      return [[["routes", rule, "agents", index], noSuchAgent(name, ids)]];
    }),
  );
  for (const [index, folder] of settings.localOnly.entries())
    if (!isFolder(expandHome(folder)))
      problems.push([["localOnly", index], "there is no such folder, so this protects nothing"]);
  return locate(file, text, problems);
}

/** A line for each binding that names an agent that does not exist. Throws if the file is broken. */
export function unknownAgentsInBindings(file: string, agentsFile: string): string[] {
  const text = readText(file) ?? "";
  const { bindings } = parseJsonc(file, text, GesturesFile);
  const ids = agentIdsIn(agentsFile);
  if (!ids) return [];
  const problems = Object.entries(bindings).flatMap(([key, entry]) =>
    [entry ?? []].flat().flatMap((binding, index): [JSONPath, string][] => {
      const agent = typeof binding !== "string" && "agent" in binding ? binding.agent : undefined;
      if (agent === undefined || ids.includes(agent)) return [];
      const path = ["bindings", key, ...(Array.isArray(entry) ? [index] : []), "agent"];
      return [[path, noSuchAgent(agent, ids)]];
    }),
  );
  return locate(file, text, problems);
}

function agentIdsIn(file: string): string[] | null {
  try {
    return possibleAgents(parseJsonc(file, readText(file) ?? "", AgentsFile)).map(({ id }) => id);
  } catch {
    return null; // That file's own check reports it.
  }
}

function noSuchAgent(name: string, ids: string[]): string {
  return `there is no agent ${JSON.stringify(name.slice(0, 100))}; ${suggest(name, ids)}`;
}
