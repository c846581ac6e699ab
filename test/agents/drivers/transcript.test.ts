import { expect, onTestFinished, test } from "vitest";
import { Transcript } from "../../../src/agents/drivers/terminal/transcript.js";
import { Screen } from "../../../src/screen/screen.js";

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
