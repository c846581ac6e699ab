import { spawn } from "node:child_process";
import { userInfo } from "node:os";
import { delimiter, dirname } from "node:path";
import { systemProgram, withUsualNames } from "./programs.js";

const marker = "__flickmux_environment__";
/** A profile that waits for input or the network must not keep the service from starting. */
const profileTimeoutMs = 5000;

export function userShell(env: NodeJS.ProcessEnv): string {
  // Git Bash sets SHELL too, to a path that only it understands.
  if (process.platform === "win32") return env.COMSPEC || systemProgram("cmd.exe");
  return env.SHELL || userInfo().shell || "/bin/sh";
}

/**
 * The environment that the user has at a fresh prompt. A login service starts with a bare one, and
 * tools such as nvm are set up only in interactive shells.
 */
export async function loginEnvironment(start = process.env): Promise<NodeJS.ProcessEnv> {
  // `npm start` exports its own settings, which would steer every npm that an agent runs.
  const own = Object.fromEntries(
    Object.entries(start).filter(([name]) => !name.startsWith("npm_")),
  );
  if (process.platform === "win32") {
    // There is no profile to read. Agents' hooks look for node.exe on the PATH.
    const { PATH = "", ...rest } = withUsualNames(own);
    return { ...rest, PATH: [PATH, dirname(process.execPath)].join(delimiter) };
  }

  const login = await askShell(own);
  const loginPath = login.PATH?.split(delimiter) ?? [];
  // Folders that only the caller has, such as a virtualenv's, were put there on purpose.
  const extraPath = own.PATH?.split(delimiter).filter((dir) => !loginPath.includes(dir)) ?? [];
  return { ...own, ...login, PATH: [...extraPath, ...loginPath].join(delimiter) };
}

function askShell(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const shell = spawn(userShell(env), ["-ilc", `printf ${marker}; env -0; printf ${marker}`], {
    env,
    // In its own session an interactive shell cannot take over the caller's terminal.
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
    timeout: profileTimeoutMs,
    killSignal: "SIGKILL",
  });
  return new Promise((resolve) => {
    let output = "";
    shell.stdout.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      const [, listing, rest] = output.split(marker);
      if (listing === undefined || rest === undefined) return;
      const pairs = listing.split("\0").map((entry) => entry.split(/=(.*)/s, 2));
      resolve(Object.fromEntries(pairs.filter(([name]) => name)));
    });
    shell.on("error", () => resolve({}));
    shell.on("close", () => resolve({}));
    // A daemon that the profile started may hold the pipe open for ever.
    shell.on("exit", () => setTimeout(() => shell.stdout.destroy(), 500).unref());
  });
}
