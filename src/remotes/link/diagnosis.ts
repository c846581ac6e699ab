// Why there is no link, in words that say what to do.
import { manifest } from "../../platform/installation.js";
import { hasCode } from "../../protocol/errors.js";
import { shellWord } from "../../protocol/shell-words.js";
import { oneLine } from "../../screen/sequences.js";
import { DialError, type Dialling } from "./link.js";
import { linkProtocol } from "./messages.js";
import type { Ending } from "./ssh.js";

type Target = Pick<Dialling, "name" | "settings">;

const quotedLines = 3;
const quotedChars = 300;
/** An interactive shell says these when it has no terminal. */
const harmless = /job control|terminal process group|no access to tty|^logout$|^@+$/i;

const installing = (version: string): string =>
  `\`npm install --global ./flickmux-${version}.tgz\`, with the file that \`npm pack\` makes in a clone`;
const installThere = `Install flickmux ${manifest.version} there: ${installing(manifest.version)}.`;
const again = ({ name }: Target): string => `flickmux remote connect ${name}`;
const byHand = ({ settings }: Target): string =>
  `\`${["ssh", ...settings.sshArgs, settings.destination].map(shellWord).join(" ")}\``;

/** Text from the other machine, fit for a message. */
export const plain = (text: unknown): string =>
  typeof text === "string" ? oneLine(text.slice(0, quotedChars)).trim() : "";

/** The last lines of `printed`, to go at the end of a message. */
export function quoting(printed: string): string {
  const lines = printed.split(/[\r\n]+/).map(plain);
  const last = lines.filter((line) => line && !harmless.test(line)).slice(-quotedLines);
  return last.length > 0 ? ` ssh said: ${last.join(" / ")}` : "";
}

type Cause = [sign: RegExp, needsUser: boolean, advice: (target: Target) => string];

const ofSsh: Cause[] = [
  [
    /HOST IDENTIFICATION HAS CHANGED|host key for .* has changed|REVOKED HOST KEY/i,
    true,
    (to) =>
      `Its host key has changed, so it may be another machine. Run ${byHand(to)}, which says how to replace the key if you expected that.`,
  ],
  [
    /Host key verification failed/i,
    true,
    (to) => `Its host key is not known here. Run ${byHand(to)} once, and check and accept the key.`,
  ],
  [
    /Permission denied \(|Too many authentication failures/i,
    true,
    (to) =>
      `It took none of your keys, and flickmux cannot ask for a password or passphrase. Unlock your key with \`ssh-add\`, or put it there with \`ssh-copy-id\`, until ${byHand(to)} asks nothing.`,
  ],
  [
    /Bad configuration option|Bad owner or permissions|Can't open user config|^usage: ssh/im,
    true,
    (to) => `ssh does not accept its options or configuration. Try ${byHand(to)}.`,
  ],
  [
    /Could not resolve hostname/i,
    false,
    () => "Its name was not found. Check the spelling, your ssh configuration and the network.",
  ],
  [
    /Connection refused/i,
    false,
    () => "It refuses the connection. Check the port, and that sshd runs there.",
  ],
  [
    /No route to host|Network is unreachable|timed out|Host is down/i,
    false,
    () => "There is no way to it. Check that it is on, and the network or VPN.",
  ],
];

const ofCommand: Cause[] = [
  [
    /unknown command '?bridge/i,
    false,
    () =>
      `Its flickmux is too old to be joined. ${installThere} Then run \`flickmux restart\` there.`,
  ],
  [
    /\bnode\W*: (?:No such file|(?:command )?not found)|not found: node/i,
    false,
    () =>
      `flickmux is there, but its shell finds no Node. Install Node ${manifest.engines.node} there, or say what runs flickmux: --command "/path/to/node /path/to/flickmux".`,
  ],
  [
    /not found|No such file|Unknown command|is not recognized/i,
    false,
    () =>
      `flickmux was not found there. ${installThere} It needs Node ${manifest.engines.node}. If it is installed, say where: --command /path/to/flickmux.`,
  ],
];

/** For an ssh that has ended before the bridge spoke. */
export function whyEnded(target: Target, { error, code }: Ending, printed: string): DialError {
  if (hasCode(error, "ENOENT"))
    return new DialError("There is no ssh on this machine's PATH. Install OpenSSH's client.", true);
  if (error) return new DialError(`ssh cannot be started: ${error.message}`, false);
  const isSsh = code === 255 || code === null;
  const [, needsUser = false, advice] =
    (isSsh ? ofSsh : ofCommand).find(([sign]) => sign.test(printed)) ?? [];
  const otherwise = isSsh
    ? `ssh could not connect. Try ${byHand(target)}.`
    : `flickmux did not start there (exit status ${code}). Log in with ${byHand(target)}, and try \`flickmux doctor\`.`;
  return new DialError((advice?.(target) ?? otherwise) + quoting(printed), needsUser);
}

/** For a shell that has not got as far as the bridge. */
export function whyNoBridge(target: Target, what: string, printed: string): DialError {
  return new DialError(
    `${what} A start-up file of the shell there may be asking something, or running another program. Look with ${byHand(target)}, or go around it: --command /path/to/flickmux.${quoting(printed)}`,
    false,
  );
}

export function otherProtocol(protocol: unknown, version: unknown): string {
  const theirs = plain(version);
  const both = `It has flickmux ${theirs} (link protocol ${Number(protocol)}), and this machine ${manifest.version} (${linkProtocol}).`;
  return Number(protocol) > linkProtocol
    ? `${both} Upgrade this one: ${installing("VERSION")}. Then run \`flickmux restart\` here.`
    : `${both} ${installThere} Then run \`flickmux restart\` there.`;
}

export function farewell(target: Target, why: unknown, message: unknown): string {
  if (why === "stopped") return `flickmux has been stopped there. To start it: ${again(target)}`;
  if (why === "gone") return "Its flickmux has stopped, or is restarting.";
  if (why === "outdated")
    return "The service that runs there is from before an upgrade. Run `flickmux restart` there.";
  return `Its flickmux has failed: ${plain(message)}`;
}
