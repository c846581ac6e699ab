import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { homedir } from "node:os";
import type { RemoteSettings } from "../../config/remotes.js";

/** Of what ssh and the other machine print on stderr, the end is kept. */
const keptChars = 4000;
/** After ssh has exited, for what it printed last. A process that it started may hold the pipes open. */
const drainMs = 250;

const options = [
  // Nobody is there to answer a question.
  "BatchMode=yes",
  "ConnectTimeout=15",
  "ServerAliveInterval=15",
  "ClearAllForwardings=yes",
  "RemoteCommand=none",
  // A shared connection is used if there is one. As its master, ending this ssh would end the user's sessions.
  "ControlMaster=no",
];

/**
 * It goes to the user's own shell, so it has nothing that fish or csh would read differently. Tools
 * such as nvm set up only interactive shells, and csh takes `-l` only by itself.
 */
const usualCommand = `sh -c '${[
  "command -v flickmux >/dev/null && command -v node >/dev/null && exec flickmux bridge",
  "case $SHELL in *csh) how=-ic;; *) how=-ilc;; esac",
  'exec "$SHELL" $how "flickmux bridge"',
].join("; ")}'`;

function sshArguments({ destination, sshArgs, command }: RemoteSettings): string[] {
  // Of options the first wins, and of flags the last: it must never get a terminal or this display.
  return [
    ...options.flatMap((option) => ["-o", option]),
    ...sshArgs,
    ...["-T", "-x", "--", destination],
    command ? `${command} bridge` : usualCommand,
  ];
}

export interface Ending {
  /** Why ssh could not be started. */
  error?: Error;
  /** ssh's own failures are 255. Any other is the far command's. */
  code: number | null;
}

/** One run of the user's ssh, with the bridge as its command. */
export class Ssh {
  readonly ended: Promise<Ending>;
  readonly process: ChildProcessWithoutNullStreams;
  printed = "";

  constructor(settings: RemoteSettings, env: NodeJS.ProcessEnv) {
    const child = spawn("ssh", sshArguments(settings), {
      // A jump host's ssh does not get BatchMode, and would ask in a window or on the service's terminal.
      env: { ...env, SSH_ASKPASS_REQUIRE: "never" },
      detached: process.platform !== "win32",
      windowsHide: true,
      cwd: homedir(),
    });
    this.process = child;
    this.ended = new Promise<Ending>((resolve) => {
      child.on("error", (error) => resolve({ error, code: null }));
      child.on("close", (code) => resolve({ code }));
      child.on("exit", (code) => setTimeout(resolve, drainMs, { code }).unref());
    });
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.printed = (this.printed + text).slice(-keptChars);
    });
  }

  /** What has not left yet never will. */
  end(): void {
    const { stdin, stdout, stderr } = this.process;
    this.process.kill();
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  }
}
