import { expect, test } from "vitest";
import { Instance, isRunning, shellAgent, statusAgent } from "../support/instance.js";
import { openTerminal } from "../support/terminal.js";

const fullScreen = shellAgent(
  "editor",
  String.raw`printf '\033[?1049h\033[?1002h\033[?1006h\033[?2004h\033[?1h\033[?25l'
    printf '\033[3;5H\033[1;38;2;10;20;30m汉字🙂\033[0;41m red \033[K\033[0m\033[9;7H'; exec cat`,
);

test("it starts the service, follows switches, and keys reach only the agent on show", async () => {
  const instance = new Instance();
  const terminal = openTerminal(instance);
  await terminal.shows("I am one");
  await terminal.shows("[1 one]");
  await terminal.shows("hook off: no display");
  terminal.type("第一\r");
  await terminal.shows("第一\n第一");

  await instance.cli(["draw", "swipe-right"]);
  await terminal.shows("I am two");
  await terminal.shows("[2 two]");
  expect(terminal.screen.text()).not.toContain("第一");
  terminal.type("second\r");
  await terminal.shows("second\nsecond");

  terminal.type("\x1dp");
  await terminal.shows("I am one\n第一\n第一\n\n");
  expect(terminal.screen.text()).not.toContain("second");
});

test("colours, wide characters, the cursor and input modes survive a switch", async () => {
  const terminal = openTerminal(new Instance({ agents: [fullScreen, shellAgent("plain")] }));
  const { screen } = terminal;
  const { terminal: xterm } = screen;
  await terminal.shows("red");
  terminal.type("\x1d2");
  await terminal.shows("I am plain");
  await terminal.until(() => !screen.cursorHidden);
  expect(xterm.modes).toMatchObject({
    applicationCursorKeysMode: false,
    bracketedPasteMode: false,
  });

  terminal.type("\x1d1");
  await terminal.shows("    汉字🙂 red");
  await terminal.until(() => xterm.buffer.active.cursorY === 8);
  const row = xterm.buffer.active.getLine(2);
  expect(row.getCell(6).getChars()).toBe("字");
  expect(row.getCell(6).getFgColor()).toBe(0x0a141e);
  expect(row.getCell(6).isBold()).toBeTruthy();
  expect([11, 99].map((x) => row.getCell(x).getBgColor())).toEqual([1, 1]);
  expect(xterm.buffer.active.cursorX).toBe(6);
  expect(screen).toMatchObject({ cursorHidden: true, sgrMouse: true });
  expect(xterm.modes).toMatchObject({
    mouseTrackingMode: "drag",
    bracketedPasteMode: true,
    applicationCursorKeysMode: true,
  });
});

test("the agent gets the terminal's size less the status line, and outlives a detach", async () => {
  const instance = new Instance({
    agents: [shellAgent("size", "while read x; do stty size; done")],
  });
  const terminal = openTerminal(instance, [], { cols: 90, rows: 20 });
  await terminal.shows("I am size");
  terminal.type("\r");
  await terminal.shows("19 90");
  const { client } = await instance.observe();
  terminal.resize(120, 30);
  await terminal.until(() => terminal.screen.text().split("\n")[29]?.includes("[1 size]"));
  terminal.type("\r");
  await terminal.shows("29 120");

  terminal.type("\x1dd");
  await terminal.exited;
  const { agents } = await client.request("state.get", {});
  expect(isRunning(agents[0].pid)).toBe(true);
});

test("a terminal query is answered once", async () => {
  const script = String.raw`stty raw -echo; printf '\033[6n'; head -c 6 >/dev/null; echo ready; exec cat -v`;
  const terminal = openTerminal(new Instance({ agents: [shellAgent("asker", script)] }));
  await terminal.shows("ready");
  terminal.type("end");
  await terminal.shows("end");
  expect(terminal.screen.text()).not.toContain("^[");
});

test("an agent that exited shows its last output, and Enter starts it again", async () => {
  const script = "test -e ran && echo again && exec cat; touch ran; echo bye; exit 4";
  const terminal = openTerminal(new Instance({ agents: [shellAgent("brief", script)] }));
  await terminal.shows("exited with code 4");
  await terminal.shows("bye");
  terminal.type("\r");
  await terminal.shows("again");
});

test("what scrolled off the screen can be paged back to", async () => {
  const terminal = openTerminal(
    new Instance({ agents: [shellAgent("long", "seq 100; exec cat")] }),
  );
  await terminal.shows("99\n100");
  terminal.type("\x1d\x1b[5~");
  await terminal.shows("18 lines back");
  terminal.type("\x1b[5~".repeat(4));
  await terminal.shows("I am long\n1\n2");
  terminal.type("q");
  await terminal.shows("99\n100\n\n");
});

test("the menu and the sidebar follow gestures, and the menu's keys never reach an agent", async () => {
  const instance = new Instance();
  const terminal = openTerminal(instance);
  await terminal.shows("I am one");
  await instance.cli(["draw", "circle"]);
  await terminal.shows("› 1 one");
  terminal.type("\x1b[B\x1b[B\r");
  await terminal.shows("I am three");
  await terminal.until(() => !terminal.screen.text().includes("Agents"));

  await instance.cli(["draw", "l-shape"]);
  await terminal.shows("2 two: stopped");
  terminal.type("\x1d1");
  await terminal.shows("I am one\n\n");
});

test("the prefix key reaches any action, and a refusal is shown", async () => {
  const terminal = openTerminal(new Instance());
  await terminal.shows("I am one");
  terminal.type("\x1d:agent.switch three\r");
  await terminal.shows("I am three");
  terminal.type("\x1du");
  await terminal.shows("Undone: → one");
  terminal.type("\x1dc");
  await terminal.shows("no conversation to clear");
  terminal.type("\x1dz");
  await terminal.shows("gestures paused");
});

test("it reports focus, so that swipe-up submits what was typed", async () => {
  const instance = new Instance();
  const terminal = openTerminal(instance);
  await terminal.shows("I am one");
  const { stateWhere } = await instance.observe();
  await stateWhere(({ agents }) => agents[0].state === "idle");
  terminal.type("\x1b[Ihalf");
  await terminal.shows("half");
  await instance.cli(["draw", "swipe-up"]);
  await terminal.shows("half\nhalf");

  terminal.type(".\x1b[O");
  await terminal.shows("half\n.");
  await instance.cli(["draw", "swipe-up"]);
  await terminal.shows("only in a front end");
});

test("of two viewers, the one used last sets the size", async () => {
  const instance = new Instance({
    agents: [shellAgent("size", "while read x; do stty size; done")],
  });
  const big = openTerminal(instance, [], { cols: 110, rows: 30 });
  await big.shows("I am size");
  const small = openTerminal(instance, [], { cols: 60, rows: 12 });
  await small.shows("I am size");
  small.type("\r");
  await big.shows("11 60");
  big.type("\r");
  await small.shows("29 110");
});

test("a prompt that ends unsent is announced with the reason", async () => {
  const instance = new Instance({ agents: [statusAgent("one")] });
  const { client, stateWhere } = await instance.serve();
  const terminal = openTerminal(instance);
  await terminal.shows("[1 one]");
  for (const text of ["dialog", "queued"])
    await client.request("draft.submit", { agent: "one", text });
  const { agents } = await stateWhere(({ agents }) => agents[0].state === "blocked");
  process.kill(agents[0].pid, "SIGKILL");
  await terminal.shows("one: not sent: ");
});
