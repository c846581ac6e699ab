// The attached terminal in real terminal emulators, beside the same program run directly.
import { expect, test } from "vitest";
import { Instance } from "../support/instance.js";
import { openProbe } from "../support/probe.js";
import { openTerminalDesktop } from "../support/real-terminal.js";

const url = `https://example.com/${"path/".repeat(20)}end`;

/** What the probe gets for each key in each mode, and what the terminal has made of its output. */
async function observe(name, terminal, probe, word) {
  async function answersTo(output) {
    await probe.say(`${output}\x1b[5n`);
    return probe.receivedBefore("\x1b[0n");
  }
  /** A title follows a change of modes, and shows that the terminal has had that. */
  async function keysAfter(modes, keys, title) {
    await answersTo(`${modes}\x1b]2;${title}\x07`);
    await expect.poll(terminal.title).toBe(title);
    await terminal.press(`${keys} z`);
    const received = await probe.receivedBefore("z");
    // The release of that last key.
    if (modes.includes(">7u")) await probe.receivedBefore("u");
    return received;
  }
  const keys = "shift+Enter ctrl+Enter ctrl+c alt+b Escape Up a";
  const seen = {
    colours: (await answersTo("\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b]4;1;?\x1b\\")).match(
      /rgb:[\w/]+/g,
    ),
    plain: await keysAfter("", keys, "plain"),
    asked: await keysAfter(name === "kitty" ? "\x1b[>7u" : "\x1b[>4;2m", keys, "asked"),
    undone: await keysAfter("\x1b[<u\x1b[>4m", keys, "undone"),
  };
  await probe.say(`\x1b]52;c;${Buffer.from(word).toString("base64")}\x07`);
  await expect.poll(terminal.clipboard).toBe(word);
  if (name !== "kitty") return seen;

  await probe.say(`a🪄b❤️c \x1b]8;;${url}\x1b\\link\x1b]8;;\x1b\\\r\n${url}\r\nthe end`);
  await expect.poll(terminal.text).toContain("the end");
  const [lines, drawn] = [(await terminal.text()).split("\n"), await terminal.text("--ansi")];
  return { ...seen, lines: lines.slice(0, 2), linked: drawn.includes(`]8;;${url}\x1b\\link`) };
}

test.each([
  [
    "kitty",
    { asked: expect.stringContaining("\x1b[13;2u"), lines: ["a🪄b❤️c link", url], linked: true },
  ],
  ["xterm", { asked: expect.stringContaining("\x1b[27;2;13~") }],
])(
  "in %s, keys, colours, titles, links and the clipboard are as without flickmux",
  async (name, expected) => {
    const { open } = await openTerminalDesktop();
    const [alone, inside] = [await openProbe(), await openProbe()];
    const instance = new Instance({ agents: [inside.agent] });
    const place = { env: instance.env, cwd: instance.home };
    const direct = await open(name, alone.argv, place);
    const without = await observe(name, direct, alone, "direct 好");
    expect(without).toMatchObject({
      ...expected,
      colours: ["rgb:1010/2020/3030", "rgb:ffff/ffff/ffff", expect.any(String)],
    });
    await direct.close();
    expect(
      await observe(name, await open(name, instance.command, place), inside, "attached 好"),
    ).toEqual(without);
  },
);

test("in xterm, a program that asks only for kitty's keys gets Shift+Enter, and the shell is left as it was", async () => {
  const { open } = await openTerminalDesktop();
  const [probe, after] = [await openProbe(), await openProbe()];
  const instance = new Instance({ agents: [probe.agent] });
  const script = `${instance.command.join(" ")}; exec ${after.argv.join(" ")}`;
  const terminal = await open("xterm", ["sh", "-c", script], {
    env: instance.env,
    cwd: instance.home,
  });
  await probe.say("\x1b[>7u\x1b]2;asked\x07");
  await expect.poll(terminal.title).toBe("asked");
  await terminal.press("shift+Enter A ctrl+c z");
  expect(await probe.receivedBefore("z")).toBe("\x1b[13;2uA\x1b[99;5u");

  await terminal.press("ctrl+] d");
  await after.started;
  await terminal.press("shift+Enter ctrl+c z");
  expect(await after.receivedBefore("z")).toMatch(/^(\r|.\[27;2;13~).$/);
  expect(terminal.title()).toBe("env");
});
