import { expect, test } from "vitest";
import { setCommandApart } from "../../src/cli/command-words.js";
import { commands } from "../../src/cli/commands.js";
import { Program } from "../../src/cli/program.js";

async function parse(line) {
  const args = line.split(" ");
  const program = await new Program(commands).load(args[0]);
  const command = program.exitOverride().commands.find((one) => one.name() === args[0]);
  command
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .action(() => {});
  await program.parseAsync(setCommandApart(program, args), { from: "user" });
  return [command.processedArgs.at(-1).join(" "), command.opts()];
}

test.each([
  // What the first release took means the same.
  ["bind c run make test --class firefox --json", "make test", { class: "firefox", json: true }],
  ["bind c run make --class=firefox test", "make test", { class: "firefox" }],
  ["bind --title -x c run --label L make", "make", { title: "-x", label: "L" }],
  ["bind c run cat --class a - -5", "cat - -5", { class: "a" }],
  ["bind c run --class a -- ls -l --json", "ls -l --json", { class: "a" }],
  ["bind c run ls --class a -- -l", "ls -l", { class: "a" }],
  ["record --action agent.next c --add", "", { action: "agent.next", add: true }],
  // It refused these, or printed its own help or version.
  ["bind c run xterm -T x", "xterm -T x", {}],
  ["bind c run xterm -title x --class firefox", "xterm -title x", { class: "firefox" }],
  ["bind c run kitty --class scratch -e vim", "kitty --class scratch -e vim", {}],
  ["bind c run df -h", "df -h", {}],
  ["bind c run python3 -V --json", "python3 -V", { json: true }],
  ["bind c run git log -p -- --json", "git log -p -- --json", {}],
  ["bind c run wm --focus left", "wm --focus left", {}],
  ["bind c run ls --title", "ls --title", {}],
  [
    "bind c launch xterm -T x --target drawn --raise",
    "xterm -T x",
    { target: "drawn", raise: true },
  ],
  ["bind c run cargo build --target wasm32", "cargo build --target wasm32", {}],
  ["bind c launch tool --agent x", "tool --agent x", {}],
  ["record c --action run xterm -T x --add", "xterm -T x", { action: "run", add: true }],
  ["record --action=run c rm --force -v", "rm --force -v", { action: "run" }],
])("%s", async (line, words, options) => {
  expect(await parse(line)).toEqual([words, options]);
});

test.each(["bind c keys a --clas b", "bind c run --clas b make"])("%s is refused", async (line) => {
  await expect(parse(line)).rejects.toThrow("unknown option '--clas'");
});
