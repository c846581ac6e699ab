import type { Terminal } from "@xterm/headless";
import type { Alert } from "../protocol/frames.js";

/** Only a write: a `?` in place of the text would read the user's clipboard. */
const clipboardWrite = /^[cpqs0-7]*;[A-Za-z0-9+/]*={0,2}$/;
const longestNotification = 4096;

/** For each OSC that can be a notification, the bodies that are. */
const notifications = [
  // A number first makes it one of ConEmu's commands.
  [9, /^(?!\d+(?:;|$))./],
  [777, /^notify;/],
  // kitty's, less those that have the terminal answer, since that would arrive as typing.
  [99, /^(?![^;]*(?:p=\?|p=alive|c=1|report))[^;]*;/],
] as const;

/** Whether `followAlerts` could have reported this, for one that comes from another machine. */
export function isAlert({ alert, data }: Alert): boolean {
  if (alert === "bell") return data === "\x07";
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they frame the sequence
  const [, code, body = ""] = /^\x1b\](\d+);(\P{Cc}*)\x07$/u.exec(data) ?? [];
  if (alert === "clipboard") return code === "52" && clipboardWrite.test(body);
  return notifications.some(([known, wanted]) => String(known) === code && wanted.test(body));
}

/** Reports what a program tells its terminal that leaves no trace on the screen. */
export function followAlerts(terminal: Terminal, onAlert: (alert: Alert) => void): void {
  terminal.onBell(() => onAlert({ alert: "bell", data: "\x07" }));
  terminal.parser.registerOscHandler(52, (body) => {
    if (clipboardWrite.test(body)) onAlert({ alert: "clipboard", data: `\x1b]52;${body}\x07` });
    return true;
  });
  for (const [code, wanted] of notifications) {
    terminal.parser.registerOscHandler(code, (body) => {
      const text = body.slice(0, longestNotification).replace(/\p{Cc}/gu, "");
      if (wanted.test(text)) onAlert({ alert: "notification", data: `\x1b]${code};${text}\x07` });
      return false;
    });
  }
}
