import { spawn } from "node-pty";
import { onTestFinished } from "vitest";
import { Screen } from "../../src/screen/screen.js";
import { Feed } from "./feed.js";

/** The CLI in a real PTY, with an emulator standing in for the user's terminal window. */
export function openTerminal(instance, args = [], { cols = 100, rows = 20, cwd } = {}) {
  const screen = new Screen(cols, rows);
  const output = new Feed<string>();
  const pty = spawn(instance.command[0], [...instance.command.slice(1), ...args], {
    name: "xterm-256color",
    cols,
    rows,
    cwd: cwd ?? instance.home,
    env: instance.env,
  });
  screen.terminal.onData((answer) => pty.write(answer));
  pty.onData((data) => {
    screen.write(data);
    output.push(data);
  });
  const exited = new Promise((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode)));
  onTestFinished(async () => {
    pty.kill();
    await exited;
  });

  const until = (check) => output.until(check, () => screen.text());
  return {
    pty,
    screen,
    exited,
    until,
    type: (keys) => pty.write(keys),
    shows: (text) => until(() => screen.text().includes(text)),
    resize(newCols, newRows) {
      screen.terminal.resize(newCols, newRows);
      pty.resize(newCols, newRows);
    },
  };
}
