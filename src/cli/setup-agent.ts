import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { confirm } from "@clack/prompts";
import { writeFileSync } from "atomically";
import { diffArrays } from "diff";
import type { Setup } from "../agents/kinds/profile.js";
import { profileOf, profiles } from "../agents/kinds/profiles.js";
import { loadAgentsFile } from "../config/agents.js";
import { usableConfigFolders } from "../config/config-folders.js";
import { readText } from "../config/jsonc.js";
import { loginEnvironment, openedFrom } from "../platform/login-environment.js";
import { resolvePaths } from "../platform/paths.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { printable } from "../screen/sequences.js";
import { type JsonOption, report } from "./output.js";

/** Adds flickmux's hooks to the configuration of the agent `id`, once the user has agreed. */
export async function setUpAgent(
  id: string,
  options: JsonOption & { yes?: boolean },
): Promise<void> {
  const { setup, file } = await setupOf(id);
  const before = readText(file) ?? "";
  const after = edited(file, before, setup);
  if (after === before)
    return report(options, { file, changed: false }, `${file} is set up already.`);

  console.error(printable(`This will change ${file}:\n\n${changedLines(before, after)}\n`));
  if (!options.yes) {
    if (!process.stdin.isTTY)
      throw new FlickmuxError("refused", "Nothing was changed. To agree, add --yes.");
    const question = { message: "Make this change?", initialValue: false, output: process.stderr };
    if ((await confirm(question)) !== true)
      throw new FlickmuxError("refused", "Nothing was changed.");
  }
  if ((readText(file) ?? "") !== before) {
    throw new FlickmuxError("refused", `${file} was edited meanwhile. Run this again.`);
  }
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, after);
  report(options, { file, changed: true }, `Done. ${setup.afterwards}`);
}

async function setupOf(id: string): Promise<{ setup: Setup; file: string }> {
  const env = openedFrom(process.env, (await loginEnvironment()).env);
  const agent = loadAgentsFile(resolvePaths().agentsFile, env).agents.find((one) => one.id === id);
  const profile = profileOf(agent?.kind ?? id);
  if (!profile?.loadSetup) {
    const names = Object.values(profiles)
      .flatMap(({ name, loadSetup }) => (loadSetup ? name : []))
      .join(" or ");
    const message = `${id} is not a ${names} agent, and only ${names} needs setting up.`;
    throw new FlickmuxError("refused", message);
  }
  const { setup } = await profile.loadSetup();
  const { own } = usableConfigFolders(profile, {
    env: { ...env, ...agent?.env },
    args: agent?.args,
  });
  return { setup, file: join(own, setup.fileName) };
}

function edited(file: string, text: string, setup: Setup): string {
  try {
    return setup.apply(text);
  } catch (error) {
    const message = `${file} was left as it is: ${toFailure(error).message}`;
    throw new FlickmuxError("invalid_config", message);
  }
}

/** The lines that go and those that come. The rest of the file can hold keys, and is not shown. */
function changedLines(before: string, after: string): string {
  return diffArrays(before.split(/\r?\n/), after.split(/\r?\n/))
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) => value.map((line) => `${added ? "+" : "-"} ${line}`))
    .join("\n");
}
