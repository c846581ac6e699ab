import { systemProgram } from "./programs.js";

/** Only a registered application may show a notification, so flickmux's go by PowerShell's name. */
const sender = String.raw`{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe`;

function powerShell(...statements: string[]): [program: string, ...args: string[]] {
  const program = systemProgram("WindowsPowerShell\\v1.0\\powershell.exe");
  return [program, "-NoProfile", "-NonInteractive", "-Command", statements.join("; ")];
}

/** An expression for this text. In Base64 it cannot end a string, whatever quotes it holds. */
function literal(text: string): string {
  const encoded = Buffer.from(text).toString("base64");
  return `[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${encoded}'))`;
}

/** The command that puts its stdin on the Windows clipboard. */
export function setClipboard(): [program: string, ...args: string[]] {
  return powerShell(
    "[Console]::InputEncoding = [Text.UTF8Encoding]::new()",
    "Set-Clipboard -Value ([Console]::In.ReadToEnd())",
  );
}

/** The command that shows a Windows notification. */
export function showToast(title: string, body: string): [program: string, ...args: string[]] {
  const toasts = "Windows.UI.Notifications";
  return powerShell(
    `$toasts = [${toasts}.ToastNotificationManager, ${toasts}, ContentType = WindowsRuntime]`,
    "$page = $toasts::GetTemplateContent('ToastText02')",
    ...[title, body].map(
      (text, line) =>
        `$page.GetElementsByTagName('text').Item(${line}).InnerText = ${literal(text)}`,
    ),
    `$toasts::CreateToastNotifier('${sender}').Show([${toasts}.ToastNotification]::new($page))`,
  );
}
