import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { commandLine, type LoginEntry, removeEntryFile, writeEntryFile } from "./entry.js";
import { systemctl, unitText } from "./systemd.js";

/**
 * A desktop entry, which runs inside the session and so knows the display. Where there is systemd a
 * user unit runs the service, and restarts it after a crash.
 */
export function xdgEntry(name: string, configHome: string): LoginEntry {
  const desktopFile = join(configHome, "autostart", `${name}.desktop`);
  const unit = join(configHome, "systemd", "user", `${name}.service`);
  const wanted = join(dirname(unit), "default.target.wants", `${name}.service`);
  return {
    places: () => [desktopFile, unit, wanted].filter(existsSync),

    enable(launch): void {
      writeEntryFile(desktopFile, desktopText(commandLine(launch, "run")));
      // A unit from before is rewritten even if systemd is out of reach now, as under `su`.
      if (!existsSync(unit) && !systemctl("show-environment")) return;
      writeEntryFile(unit, unitText(commandLine(launch, "serve")));
      mkdirSync(dirname(wanted), { recursive: true });
      if (!existsSync(wanted)) symlinkSync(unit, wanted);
      systemctl("daemon-reload");
    },

    disable(): void {
      const hadUnit = existsSync(unit);
      for (const file of [desktopFile, wanted, unit]) removeEntryFile(file, configHome);
      if (hadUnit) systemctl("daemon-reload");
    },

    command(): string[] | null {
      const text = existsSync(desktopFile) ? readFileSync(desktopFile, "utf8") : "";
      // A desktop's own settings switch an entry off with one of these.
      if (/^(Hidden=true|X-GNOME-Autostart-enabled=false)$/m.test(text)) return null;
      const exec = /^Exec=(.*)$/m.exec(text)?.[1];
      return exec === undefined ? null : parseExec(exec);
    },
  };
}

function desktopText(command: string[]): string {
  return `[Desktop Entry]
Type=Application
Name=flickmux
Comment=Mouse gestures and coding agents
Exec=${formatExec(command)}
Terminal=false
`;
}

/** GLib looks for the program before it reads `%%` as `%`, so such a path goes through this one. */
const env = "/usr/bin/env";

/** Exec has three layers: quoted words, then field codes, then the file's own escapes. */
function formatExec(words: string[]): string {
  return (words[0]?.includes("%") ? [env, ...words] : words)
    .map((word) => `"${word.replace(/["`$\\]/g, "\\$&")}"`)
    .join(" ")
    .replaceAll("%", "%%")
    .replaceAll("\\", "\\\\");
}

function parseExec(exec: string): string[] {
  const line = exec.replaceAll("\\\\", "\\").replaceAll("%%", "%");
  const words = [...line.matchAll(/"((?:\\.|[^"\\])*)"|\S+/g)].map(
    ([bare, quoted]) => quoted?.replace(/\\(.)/g, "$1") ?? bare,
  );
  return words[0] === env ? words.slice(1) : words;
}
