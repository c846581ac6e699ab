import { spawnSync } from "node:child_process";

/** False if it fails, or there is no systemd for this user. */
export function systemctl(...args: string[]): boolean {
  return spawnSync("systemctl", ["--user", ...args], { stdio: "ignore" }).status === 0;
}

export function unitText(command: string[]): string {
  const quoted = (word: string): string =>
    `"${word.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
  // The colon turns off the expansion of variables.
  const [program = "", ...args] = command;
  return `[Unit]
Description=flickmux: mouse gestures and coding agents

[Service]
ExecStart=${[`:${program}`, ...args].map(quoted).join(" ")}
Restart=on-failure
RestartSec=1
# The service stops its own agents. They are in a scope of their own, and outlive its crash.
KillMode=mixed
OOMPolicy=continue

[Install]
# Not graphical-session.target, which would end every agent with the display.
WantedBy=default.target
`;
}
