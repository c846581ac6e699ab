import { execFile } from "node:child_process";
import { promisify } from "node:util";
import which from "which";
import { manifest, packageFile } from "./installation.js";

const answerMs = 10_000;

export const launcherName = "with-node.sh";

/** The command that runs `script` with this Node or, once an upgrade has removed that, another. */
export function withNode(
  script: string,
  node: string = process.execPath,
): [program: string, ...args: string[]] {
  // Windows does not let a running program's file be deleted.
  if (process.platform === "win32") return [node, script];
  return ["/bin/sh", packageFile(`scripts/${launcherName}`), node, script];
}

/** The first Node on `env`'s PATH that can run flickmux: its own file, and not a manager's shim. */
export async function findNode(env: NodeJS.ProcessEnv): Promise<string | null> {
  const oldest = manifest.engines.node.replace(">=", "");
  for (const node of (await which("node", { path: env.PATH, all: true, nothrow: true })) ?? []) {
    const ask = ["-p", "process.versions.node + ' ' + process.execPath"];
    const answer = await promisify(execFile)(node, ask, { env, cwd: "/", timeout: answerMs }).catch(
      () => null,
    );
    const [, version, file] = /^(\S+) (.+)$/m.exec(answer?.stdout ?? "") ?? [];
    if (version && file && version.localeCompare(oldest, "en", { numeric: true }) >= 0) return file;
  }
  return null;
}
