import { delimiter, dirname } from "node:path";
import { desktopVariables, displayVariables } from "../protocol/display-variables.js";
import { isLocal, isOverSsh } from "./display.js";
import { askLoginShell, type ShellAnswer } from "./login-shell.js";
import { withUsualNames } from "./programs.js";

/** The PATH that a login starts with, near enough. */
const barePath = "/usr/local/bin:/usr/bin:/bin";

/** Every Mac has this one. */
export const macLocale = "en_US.UTF-8";

/** Names separated by white space, in which `*` stands for any text. */
function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join("|").replaceAll("*", ".*")})$`);
}

/** What a login sets before any shell runs, and what selects this instance. */
const ofSession = anyOf(`
  HOME USER LOGNAME SHELL ZDOTDIR LANG LANGUAGE LC_* TZ TMPDIR XDG_* DBUS_* WSL*
  ${displayVariables.join(" ")}
  __CF_USER_TEXT_ENCODING SECURITYSESSIONID FLICKMUX_HOME FLICKMUX_TRANSPORT`);

const ofDesktop = anyOf(desktopVariables.join(" "));

/** Windows has no profile to read, so its PATH is among them. */
const ofWindowsSession = anyOf(`
  PATH PATHEXT COMSPEC OS SYSTEMROOT SYSTEMDRIVE WINDIR TEMP TMP COMPUTERNAME PSMODULEPATH
  USERNAME USERPROFILE USERDOMAIN* HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA ALLUSERSPROFILE PUBLIC
  PROGRAMDATA PROGRAMFILES* PROGRAMW6432 COMMONPROGRAM* PROCESSOR_* NUMBER_OF_PROCESSORS`);

/** These describe one terminal, shell, unit or program run, and would mislead a program in another. */
const ofTerminal = anyOf(`
  TERM TERMCAP TERMINFO TERM_* COLORTERM COLORFGBG COLUMNS LINES LC_TERMINAL* GPG_TTY WINDOWID
  TMUX TMUX_PANE STY WINDOW ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME INSIDE_EMACS NVIM
  ALACRITTY_* GHOSTTY_* GNOME_TERMINAL_* ITERM_* KITTY_* KONSOLE_* VSCODE_* VTE_VERSION WEZTERM_* WT_*
  SSH_CLIENT SSH_CONNECTION SSH_TTY PWD OLDPWD SHLVL _
  INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MANAGERPID* MEMORY_PRESSURE_* NOTIFY_SOCKET
  npm_* NPM_COMMAND NPM_EXECPATH NPM_LIFECYCLE_* NPM_PACKAGE_* INIT_CWD`);

function only(env: NodeJS.ProcessEnv, wanted: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => wanted(name)));
}

const withoutTerminal = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  only(env, (name) => !ofTerminal.test(name));

/** The part of a terminal's environment that its login gave it. */
export function sessionOf(terminal: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const onWindows = process.platform === "win32";
  const isGiven = (name: string): boolean =>
    ofSession.test(name) || (onWindows && ofWindowsSession.test(name));
  return { PATH: barePath, ...only(withUsualNames(terminal), isGiven) };
}

/** The environment that the user has at a fresh prompt in this session. */
export async function loginEnvironment(
  session: NodeJS.ProcessEnv = sessionOf(process.env),
): Promise<ShellAnswer> {
  const base = withUsualNames(withoutTerminal(session));
  if (process.platform === "win32") {
    // The hooks that earlier versions set up for Hermes look for node.exe on the PATH.
    const PATH = [base.PATH, dirname(process.execPath)].join(delimiter);
    return { env: { ...base, PATH }, problem: null };
  }
  // On macOS it is the terminal that sets a locale, so what launchd starts has none.
  if (process.platform === "darwin") base.LANG ||= macLocale;
  const { env, problem } = await askLoginShell(base);
  return { env: withoutTerminal({ ...base, ...env }), problem };
}

/** What a workspace gets when it is opened from a terminal with the environment `opener`. */
export function openedFrom(opener: NodeJS.ProcessEnv, login: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // The desktop is the one that the service is on now, which an opener's may not be for long.
  const travels = (name: string): boolean => !name.startsWith("FLICKMUX_") && !ofDesktop.test(name);
  const own = only(withUsualNames(withoutTerminal(opener)), travels);
  // A forwarded ssh-agent goes with its connection, so the desktop's own comes first.
  if (isOverSsh(opener) && isLocal(login) && login.SSH_AUTH_SOCK) delete own.SSH_AUTH_SOCK;
  // Folders that only the opener has, such as a virtualenv's, were put there on purpose.
  const loginPath = foldersOn(login);
  const extraPath = foldersOn(own).filter((folder) => !loginPath.includes(folder));
  return { ...login, ...own, PATH: [...extraPath, ...loginPath].join(delimiter) };
}

export function foldersOn({ PATH }: NodeJS.ProcessEnv): string[] {
  return PATH ? PATH.split(delimiter) : [];
}
