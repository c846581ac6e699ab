// The real CLIs in an attached terminal.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { profileOf } from "../../../src/agents/kinds/profiles.js";
import { attachOuter } from "../../support/outer-terminal.js";
import { openTerminalDesktop } from "../../support/real-terminal.js";
import { screenshot } from "../../support/screenshot.js";
import { cliKinds } from "../rig/clis.js";
import { openRig } from "../rig/index.js";

const size = { cols: 100, rows: 30 };
const isIdle = ({ agents }) => agents[0].state === "idle";
/** A window has a spare row of pixels at its bottom, where the status line begins in the other. */
const differences = (one, other) =>
  one.find((colour, x, y) => y < one.height - 1 && `${colour}` !== `${other.at(x, y)}`);

/** The picture once two in a row are the same. */
async function still(take) {
  let [last, now] = [null, await take()];
  const moves = async () => {
    [last, now] = [now, await take()];
    return differences(last, now).count;
  };
  await expect.poll(moves, { interval: 500 }).toBe(0);
  return now;
}

test.each(
  ["claude", "codex"].flatMap((kind) => [
    [kind, "kitty"],
    [kind, "xterm"],
  ]),
)("%s in %s: Shift+Enter makes a new line", async (kind, name) => {
  const { instance, script, screen, stateWhere, turnWhere } = await openRig(kind);
  const { open } = await openTerminalDesktop();
  const terminal = await open(name, instance.command, {
    env: instance.env,
    cwd: instance.home,
    ...size,
  });
  await stateWhere(isIdle);
  const marker = script(["Two lines."]);
  const typed = async (word) => {
    await terminal.press([...word].join(" "));
    await expect.poll(screen).toContain(word);
  };
  await typed(marker);
  await terminal.press("shift+Enter");
  await typed("second");
  // Codex takes an Enter that comes at a machine's pace for a part of a paste.
  await instance.cli(["status"]);
  await terminal.press("Enter");
  expect(await turnWhere(({ endedAt }) => endedAt)).toMatchObject({
    origin: "typed",
    prompt: `${marker}\nsecond`,
    reply: "Two lines.",
  });
});

test.each(
  ["claude", "codex"].flatMap((kind) => [
    [kind, "light"],
    [kind, "dark"],
  ]),
)("%s on a %s terminal looks as it does without flickmux", async (kind, theme) => {
  const { instance, screen, stateWhere } = await openRig(kind);
  const { desktop, open } = await openTerminalDesktop();
  const [entry] = JSON.parse(readFileSync(instance.file("agents.json"), "utf8")).agents;
  const place = { env: instance.env, cwd: instance.home, theme, ...size };

  const variables = {
    ...entry.env,
    COLORTERM: "truecolor",
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
  };
  variables[profileOf(kind).configDir.variable] = entry.configDir;
  const own = ["env", "-i", ...Object.entries(variables).map((pair) => pair.join("="))];
  const argv = [...own, entry.command, ...entry.args, ...(kind === "codex" ? ["--no-daemon"] : [])];

  async function look(terminal, name) {
    await expect.poll(terminal.text).toMatch(/for shortcuts/);
    await terminal.press("h e l l o");
    await expect.poll(terminal.text).toContain("hello");
    // Claude Code shows this hint for a while.
    await expect.poll(terminal.text).not.toContain("/effort");
    return async () => {
      const picture = await screenshot(desktop.display, terminal.id);
      if (process.env.SCREENSHOTS) {
        mkdirSync(process.env.SCREENSHOTS, { recursive: true });
        writeFileSync(`${process.env.SCREENSHOTS}/${kind}-${theme}-${name}.ppm`, picture.ppm());
      }
      return picture;
    };
  }
  const direct = await open("kitty", argv, place);
  const theirs = await look(direct, "direct").then((take) => still(take));
  await direct.close();
  const attached = await open("kitty", instance.command, { ...place, rows: size.rows + 1 });
  await stateWhere(isIdle);
  const ours = await look(attached, "attached").then((take) => still(take));
  expect(await screen()).toContain("hello");
  expect(differences(theirs, ours)).toMatchObject({ count: 0 });
});

test.each(cliKinds)("%s goes on after Ctrl-Z, in whichever form that comes", async (kind) => {
  const { instance, turn, screen } = await openRig(kind);
  const outer = await attachOuter(instance, [], size);
  await turn();
  for (const key of ["\x1a", "\x1b[122;5u"]) {
    const before = outer.told.raw.length;
    outer.type(key);
    await outer.shows("No shell is behind it");
    await turn();
    await outer.until(() => outer.told.flags.length === 1 && outer.told.raw.length > before);
    expect(await screen()).not.toContain("suspended");
  }
});

test.each(cliKinds)(
  "%s takes a line from `send`, and `wait` returns when it has replied",
  async (kind) => {
    const { instance, script } = await openRig(kind);
    for (const reply of ["First reply.", "Second reply."]) {
      await instance.cli(["send", kind, `${script([reply])}\nand more`, "--enter"]);
      expect(await instance.json(["wait", kind, "--timeout", "60"])).toMatchObject({
        state: "idle",
      });
      expect((await instance.json(["history", kind])).turns.at(-1)).toMatchObject({ reply });
      await expect.poll(async () => (await instance.json(["read", kind])).text).toContain(reply);
    }
  },
);

test("a hand-off is shown before it is sent, and can be dropped", async () => {
  const { instance, client, turn, script, requestFor } = await openRig("claude", {
    others: ["pi"],
  });
  const outer = await attachOuter(instance, [], size);
  await turn((marker) => `Why is the cache slow? ${marker}`);
  const toldPi = async () => {
    const marker = script(["Yes."]);
    await client.request("agent.ask", { agent: "pi", prompt: marker });
    return JSON.stringify((await requestFor(marker)).messages);
  };
  outer.type("\x1dn");
  await outer.shows("The user was asking Claude Code: Why is the cache slow?");
  outer.type("\x1dh");
  await outer.lacks("Hand-off");
  expect(await toldPi()).not.toContain("cache");

  outer.type("\x1dp");
  await turn((marker) => `And the index? ${marker}`);
  outer.type("\x1dn");
  await outer.shows("And the index?");
  await outer.shows("[2 Pi]");
  await outer.shows("Hand-off");
  expect(await toldPi()).toContain("And the index?");
  await outer.lacks("Hand-off");
});

test("`history resume` goes back to an earlier conversation", async () => {
  const { instance, act, turn, status } = await openRig("claude");
  const { marker } = await turn();
  const { sessionId } = await status();
  await act("session.clear");
  expect((await turn()).told).not.toContain(marker);
  expect(await instance.json(["history", "resume", sessionId.slice(0, 8)])).toMatchObject({
    sessionId,
  });
  expect((await turn()).told).toContain(marker);
});
