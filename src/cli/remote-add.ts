import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Client } from "../client/index.js";
import { describeIssues } from "../config/issues.js";
import { type RemoteSettings, Remotes } from "../config/remotes.js";
import { projectOf, splitWorkspace } from "../protocol/addresses.js";
import { FlickmuxError, hasCode, refuse } from "../protocol/errors.js";
import { MachineName } from "../protocol/remotes.js";
import { reachOrStart, using } from "./connection.js";
import { columns, type JsonOption, report } from "./output.js";
import { editRemotes, readRemotes } from "./remote-entries.js";

type Given = Partial<RemoteSettings> & { destination: string };

/** This terminal's, which the service may know nothing of. */
export const sshAgent = (): string | undefined => process.env.SSH_AUTH_SOCK || undefined;

/** What is not given stays as it was. */
export async function addRemote(name: string, given: Given, options: JsonOption): Promise<void> {
  const fields = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const settings = settingsWith(readRemotes(), name, fields as Given);
  await using(reachOrStart(), async (client) => {
    await client
      .request("remote.try", { ...settings, name, sshAgent: sshAgent() })
      .catch(ifOutdated);
    editRemotes((document, remotes) => {
      settingsWith(remotes, name, fields as Given);
      for (const [field, value] of Object.entries(fields))
        document.set(["remotes", name, field], value);
    });
    await client.request("config.reload", {});
    await connectAndTell(client, name, options);
  });
}

function settingsWith(remotes: Remotes, name: string, given: Given): RemoteSettings {
  const wrongName = MachineName.safeParse(name).error?.issues[0]?.message;
  if (wrongName)
    throw new FlickmuxError(
      "invalid_payload",
      `"${name}" cannot be a machine's name: ${wrongName}.`,
    );
  const before = Object.hasOwn(remotes, name) ? remotes[name] : undefined;
  if (before && before.destination !== given.destination)
    refuse(
      `${name} is ${before.destination} already. Choose another name, or first: flickmux remote remove ${name}`,
    );
  const { data, error } = Remotes.safeParse({ ...remotes, [name]: { ...before, ...given } });
  if (data?.[name]) return data[name];
  const causes = error ? describeIssues(error).map(({ text }) => text) : [];
  throw new FlickmuxError("invalid_payload", causes.join("\n"));
}

/** The service's ssh does not run in this folder. */
export function withWholePaths(sshArgs: string[]): string[] {
  return sshArgs.map((word, at) =>
    /^-[iF]$/.test(sshArgs[at - 1] ?? "") && existsSync(word) ? resolve(word) : word,
  );
}

export function ifOutdated(error: unknown): never {
  if (!hasCode(error, "unknown_method")) throw error;
  throw new FlickmuxError(
    "unknown_method",
    "The service that runs here is from before an upgrade. Run: flickmux restart",
  );
}

export async function connectAndTell(
  client: Client,
  name: string,
  options: JsonOption,
): Promise<void> {
  const status = await client
    .request("remote.connect", { name, sshAgent: sshAgent() })
    .catch(ifOutdated);
  const { workspaces: all } = await client.request("workspace.list", {});
  const workspaces = all.filter(({ folder }) => splitWorkspace(folder)?.machine === name);
  const rows = workspaces.map(({ folder, agents }) => [
    "",
    folder,
    agents.map(({ id }) => id).join(", "),
  ]);
  const [first] = workspaces;
  const project = first ? projectOf(first.folder) : `${name}:FOLDER`;
  const agent =
    first?.agents.find(({ delegable }) => delegable)?.id ?? first?.activeAgent ?? "AGENT";
  const steps = [
    ["", `flickmux workspaces open ${name}:FOLDER`, "open a project there"],
    ["", `flickmux attach --workspace ${project}`, "see its agents"],
    ["", `flickmux ask ${agent}@${workspaces.length > 1 ? project : name} "…"`, "ask one"],
  ];
  const head = `${name} is connected, and has flickmux ${status.version}. Open there:`;
  report(
    options,
    { ...status, workspaces },
    [head, columns(rows), "Next:", columns(steps)].join("\n"),
  );
}
