import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { KEY } from "../../bench/desktop/index.js";
import { PATIENT } from "../mouse-hook/programs.js";
import { shellAgent } from "../support/instance.js";
import { runOn } from "../support/screenshot.js";
import { openOffice } from "./office.js";

const prompt = (template, more = {}) => ({ action: "prompt", prompt: template, ...more });
const shell = shellAgent("shell", "exec sh");

/** xclip holds it until the test ends. */
async function hold({ display, instance }, selection, content, type = "UTF8_STRING") {
  const file = instance.file(`${selection}.bin`);
  writeFileSync(file, content);
  const args = ["-selection", selection, "-t", type];
  const child = spawn("xclip", [...args, "-quiet", file], { env: { ...instance.env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const size = () => runOn(display, "xclip", ...args, "-o").then(({ length }) => length);
  await expect.poll(size, PATIENT).toBe(Buffer.byteLength(content));
  return child;
}

const turnOf = async ({ events }) =>
  (await events.next(({ topic, payload }) => topic === "turn.changed" && payload.status === "done"))
    .payload;

test("selected text runs in a terminal agent only if the binding names it", async () => {
  const office = await openOffice(
    {
      bindings: {
        "swipe-right": prompt("{selection}"),
        "swipe-left": prompt("{selection}", { agent: "shell" }),
        "swipe-up": prompt("echo was {reply}, {clipboard}", { agent: "shell" }),
      },
    },
    { agents: [shell] },
  );
  await office.openXterm("Browser", "left", "echo 'touch ran; echo fine'; exec cat");
  // Three clicks select the line.
  const select = async () => {
    for (let click = 0; click < 3; click++) await office.mouse.click([40, 88], 1);
    return String(await runOn(office.display, "xclip", "-o"));
  };
  await expect.poll(select, PATIENT).toBe("touch ran; echo fine\n");

  expect(await office.swipe("left")).toMatchObject({
    outcome: "refused",
    message: expect.stringContaining("shell is a terminal"),
  });
  expect(office.events.items.filter(({ topic }) => topic === "turn.changed")).toEqual([]);
  expect(existsSync(office.instance.file("ran"))).toBe(false);

  await office.swipe("left", "left");
  expect((await turnOf(office)).reply).toBe("fine");
  expect(existsSync(office.instance.file("ran"))).toBe(true);

  await hold(office, "clipboard", Buffer.from("Grüße", "latin1"), "STRING");
  await office.swipe("left", "up");
  expect((await turnOf(office)).reply).toBe("was fine, Grüße");
});

test("a prompt whose text is missing, too long or withheld is not sent, and nor is one taken back", async () => {
  const office = await openOffice(
    {
      bindings: {
        "swipe-right": prompt("echo {selection}", { agent: "shell" }),
        "swipe-left": prompt("echo {clipboard}", { agent: "shell" }),
        "swipe-up": prompt("echo late", { agent: "shell", confirmMs: 5000 }),
      },
    },
    { agents: [shell] },
  );
  const why = async (way) => (await office.swipe("left", way)).message;
  expect(await why("right")).toBe("Nothing is selected");
  await hold(office, "clipboard", "\x89PNG", "image/png");
  expect(await why("left")).toBe("The clipboard holds no text");
  const owner = await hold(office, "primary", "x".repeat(2 ** 20 + 1));
  expect(await why("right")).toContain("more than 1 MiB");
  owner.kill("SIGSTOP");
  expect(await why("right")).toContain("does not hand it over");

  await office.mouse.draw(office.path("left", "up"));
  await office.gestures.next(
    ({ topic, payload }) => topic === "gesture.recognized" && payload.name === "swipe-up",
  );
  await office.tap(KEY.escape);
  expect((await office.handled()).outcome).toBe("cancelled");
  expect(office.events.items.filter(({ topic }) => topic === "turn.changed")).toEqual([]);
});
