// The user's terminal. It shares no code with flickmux's screens, and has older widths than they do.
import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { onTestFinished } from "vitest";
import { Feed } from "./feed.js";

export const light = { 10: "rgb:1111/2222/3333", 11: "rgb:ffff/ffff/ffff", "4;1": "rgb:cc/00/00" };
export const dark = { 10: "rgb:eeee/eeee/eeee", 11: "rgb:0000/0000/0000", "4;1": "rgb:ff/55/55" };

export function openOuter([program, ...args], options) {
  const { cols = 60, rows = 12, cwd, env, kittyKeys = true, oldWidths = false } = options;
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  const { parser } = terminal;
  if (!oldWidths) {
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
  }
  const pty = spawn(program, args, {
    name: "xterm-256color",
    cols,
    rows,
    cwd,
    env,
    encoding: null,
  });
  const changes = new Feed();
  const told = { flags: [], otherKeys: 0, titles: ["mine"], alerts: [], labels: {}, raw: "" };
  const outer = { colours: options.colours ?? light };

  const on = (id, follow) =>
    parser.registerCsiHandler(id, (parameters) => {
      follow(...parameters);
      return false;
    });
  const onOsc = (code, follow) =>
    parser.registerOscHandler(code, (body) => {
      follow(body);
      return false;
    });
  on({ prefix: ">", final: "u" }, (flags) => told.flags.push(flags));
  on({ prefix: "<", final: "u" }, (count) => told.flags.splice(-(count || 1)));
  on({ prefix: "=", final: "u" }, (flags) => told.flags.splice(-1, 1, flags));
  on({ prefix: "?", final: "u" }, () => kittyKeys && pty.write(`\x1b[?${told.flags.at(-1) ?? 0}u`));
  on({ prefix: ">", final: "m" }, (_, level = 0) => Object.assign(told, { otherKeys: level }));
  terminal.options.windowOptions = { pushTitle: true, popTitle: true };
  on({ final: "t" }, (what) =>
    what === 22 ? told.titles.push(told.titles.at(-1)) : told.titles.pop(),
  );
  for (const code of [0, 2]) onOsc(code, (title) => told.titles.splice(-1, 1, title));
  onOsc(7, (folder) => Object.assign(told.labels, { folder }));
  for (const code of [9, 52, 99, 777]) {
    onOsc(code, (body) =>
      body.startsWith("4;")
        ? Object.assign(told.labels, { progress: body })
        : told.alerts.push(`${code};${body}`),
    );
  }
  for (const code of [4, 10, 11]) {
    onOsc(code, (body) => {
      const name = `${code};${body}`.replace(/;\?$/, "");
      if (outer.colours[name]) pty.write(`\x1b]${name};${outer.colours[name]}\x1b\\`);
    });
  }
  terminal.onBell(() => told.alerts.push("bell"));
  terminal.onData((answer) => pty.write(answer));
  pty.onData((bytes) => {
    told.raw += bytes.toString("latin1");
    terminal.write(bytes, () => changes.push(null));
  });
  const exited = new Promise((resolve) =>
    pty.onExit(({ exitCode }) => terminal.write("", () => resolve(exitCode))),
  );
  onTestFinished(async () => {
    pty.kill();
    await exited;
  });

  const lineAt = (y) => terminal.buffer.active.getLine(terminal.buffer.active.baseY + y);
  const row = (y) => lineAt(y).translateToString(true, 0, terminal.cols).trimEnd();
  const text = () => Array.from({ length: terminal.rows }, (_, y) => row(y)).join("\n");
  const until = (check) =>
    changes.until(check, () => `${text()}\n${JSON.stringify({ ...told, raw: 0 })}`);
  const mouse = (code, [x, y], end = "M") => `\x1b[<${code};${x + 1};${y + 1}${end}`;
  const type = (keys) => pty.write(Buffer.from(keys));
  /** Where some text is, from the bottom up. */
  function placeOf(wanted) {
    const y = text()
      .split("\n")
      .findLastIndex((line) => line.includes(wanted));
    return [row(y).indexOf(wanted), y];
  }

  return Object.assign(outer, {
    ...{ terminal, pty, told, exited, lineAt, row, text, until, type, mouse, placeOf },
    status: () => row(terminal.rows - 1),
    shows: (wanted) => until(() => text().includes(wanted)),
    lacks: (unwanted) => until(() => !text().includes(unwanted)),
    click: (place) => type(mouse(0, place) + mouse(0, place, "m")),
    linkAt(x, y) {
      const { urlId } = lineAt(y).getCell(x).extended;
      return terminal._core._oscLinkService.getLinkData(urlId) ?? null;
    },
    resize(newCols, newRows) {
      terminal.resize(newCols, newRows);
      pty.resize(newCols, newRows);
    },
  });
}

/** `flickmux attach` in such a terminal, once it shows a tab. */
export async function attachOuter(instance, args = [], options = {}) {
  const argv = [...instance.command, "attach", ...args];
  const outer = openOuter(argv, { cwd: instance.home, env: instance.env, ...options });
  await outer.until(() => /\[\d /.test(outer.status()));
  return outer;
}
