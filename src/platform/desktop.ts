import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import which from "which";
import { FlickmuxError } from "../protocol/errors.js";
import { withoutMarkup } from "../protocol/words.js";
import { macLocale } from "./login-environment.js";
import { setClipboard, showToast } from "./powershell.js";

type CommandLine = [program: string, ...args: string[]];

function firstInstalled(env: NodeJS.ProcessEnv, choices: CommandLine[]): CommandLine | undefined {
  return choices.find(([program]) => which.sync(program, { path: env.PATH, nothrow: true }));
}

/** The programs that would show a notification and set the clipboard, if there are any. */
export function desktopTools(
  env: NodeJS.ProcessEnv,
): Record<"notifier" | "clipboard", string | undefined> {
  return {
    notifier: firstInstalled(env, notifiers("", ""))?.[0],
    clipboard: firstInstalled(env, copiers(env))?.[0],
  };
}

/** Runs the first of these programs that is installed. False if there is none, or it fails. */
async function runFirst(
  env: NodeJS.ProcessEnv,
  choices: CommandLine[],
  input = "",
): Promise<boolean> {
  const choice = firstInstalled(env, choices);
  if (!choice) return false;
  const [program, ...args] = choice;
  // Detached and with no output pipe: xclip stays behind to serve the clipboard.
  const child = spawn(program, args, {
    // macOS's tools read text in the locale's encoding, and this text is always UTF-8.
    env: process.platform === "darwin" ? { ...env, LC_ALL: macLocale } : env,
    // PowerShell, though, quits without a console, so it gets a hidden one.
    detached: process.platform !== "win32",
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
    timeout: 5000,
  });
  child.stdin.on("error", () => {}).end(input);
  const [code] = await once(child, "exit").catch(() => [1]);
  return code === 0;
}

function copiers(env: NodeJS.ProcessEnv): CommandLine[] {
  const choices: CommandLine[] = [];
  if (process.platform === "darwin") choices.push(["pbcopy"]);
  if (process.platform === "win32") choices.push(setClipboard());
  if (env.WAYLAND_DISPLAY) choices.push(["wl-copy"]);
  if (env.DISPLAY)
    choices.push(["xclip", "-selection", "clipboard"], ["xsel", "--clipboard", "--input"]);
  return choices;
}

export async function copyToClipboard(env: NodeJS.ProcessEnv, text: string): Promise<void> {
  if (await runFirst(env, copiers(env), text)) return;
  throw new FlickmuxError(
    "refused",
    "Cannot reach a clipboard: it needs a display, and xclip, xsel or wl-copy.",
  );
}

/** Hints that have a notification replace the last of its kind, and stay out of the history. */
const fleeting = [
  "--expire-time=1500",
  "--hint=boolean:transient:true",
  "--hint=string:x-canonical-private-synchronous:flickmux",
];

const clickable = "--action=default=Show";

/** Shows a desktop notification. False if there is no way to. */
export function notify(
  env: NodeJS.ProcessEnv,
  title: string,
  body: string,
  { brief = false }: { brief?: boolean } = {},
): Promise<boolean> {
  return runFirst(env, notifiers(title, body, brief ? fleeting : []));
}

/** The same, but a click on it calls back where notify-send shows it. Returns what takes it down. */
export function notifyClickably(
  env: NodeJS.ProcessEnv,
  title: string,
  body: string,
  onClick: () => void,
): () => void {
  const [program, ...args] = firstInstalled(env, notifiers(title, body, [clickable])) ?? [];
  if (program !== "notify-send") {
    void notify(env, title, body);
    return () => {};
  }
  // It runs until the notification has gone, and prints the action that was chosen.
  const child = execFile(program, args, { env }, (error, chosen) => {
    if (chosen.trim() === "default") onClick();
    // Before libnotify 0.7.10 it has no actions.
    else if (error && !child.killed) void notify(env, title, body);
  });
  child.stdin?.end();
  return () => void child.kill("SIGINT");
}

/** Starting a program throws if its command line is too long, and another machine chooses its own words. */
const notifiedChars = 2000;

function notifiers(title: string, body: string, flags: string[] = []): CommandLine[] {
  const plain = (text: string): string => text.slice(0, notifiedChars).replace(/\p{Cc}+/gu, " ");
  // notify-send reads backslash escapes in a body, and notification servers read markup.
  const inert = withoutMarkup(plain(body).replaceAll("\\", "\\\\"));
  const script =
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
  return [
    ["notify-send", "--app-name=flickmux", ...flags, "--", plain(title), inert],
    ["osascript", "-e", script, "--", plain(title), plain(body)],
    ...(process.platform === "win32" ? [showToast(plain(title), plain(body))] : []),
  ];
}
