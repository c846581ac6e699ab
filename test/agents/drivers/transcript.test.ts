import { expect, onTestFinished, test } from "vitest";
import { Transcript } from "../../../src/agents/drivers/terminal/transcript.js";
import { Screen } from "../../../src/screen/screen.js";
import { countingTurns } from "../../support/loop-turns.js";

const [pasteOn, pasteOff] = ["\x1b[?2004h", "\x1b[?2004l"];
const fullScreen = "\x1b[?1049h";

test.each([
  ["a shell", "", `echo hi\r\n${pasteOff}\rhi\r\n${pasteOn}$ `],
  ["tmux, which sets modes after the text", fullScreen, `echo hi\r\nhi\r\n${pasteOff}$ ${pasteOn}`],
  ["tmux, when it saw no mode change", fullScreen, "echo hi\r\nhi\r\n$ "],
])("the reply is found in the output of %s", async (_, before, output) => {
  const screen = new Screen(80, 24);
  onTestFinished(() => screen.dispose());
  screen.write(`${before}${pasteOn}$ `);
  const transcript = Transcript.begin(screen, 0, "echo hi");
  transcript.append({ seq: 1, data: output });
  expect((await transcript.read()).reply).toBe("hi");
});

test("a reply of a megabyte is read in slices, and whole", async () => {
  const screen = new Screen(80, 24);
  onTestFinished(() => screen.dispose());
  const lines = Array.from({ length: 9500 }, (_, row) => `${row}\t${"word ".repeat(19)}end`);
  const transcript = Transcript.begin(screen, 0, "print");
  transcript.append({ seq: 1, data: `print\r\n${lines.join("\r\n")}\r\n` });
  const { result, turns } = await countingTurns(() => transcript.read());
  expect(result.reply).toBe(lines.join("\n"));
  expect(turns).toBeGreaterThan(100);
});
