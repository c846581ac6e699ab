import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { PATIENT } from "../mouse-hook/programs.js";
import { cliPath, shellAgent, statusAgent } from "../support/instance.js";
import { openOffice } from "./office.js";

const keys = (text, more = {}) => ({ action: "keys", keys: text, ...more });
const window = (command, more = {}) => ({ action: "window", window: command, ...more });

describe.each(["x11", "uiohook"])("with %s", (backend) => {
  // Without the swallowing, the press itself would focus the window, and open its menu.
  const settings = { backend, trigger: backend === "x11" ? "right" : "back" };
  const button = backend === "x11" ? 3 : 8;

  test("the hint names the focused window when the stroke is over another", async () => {
    const office = await openOffice({ ...settings, bindings: { "swipe-right": keys("a") } });
    const mail = await office.openXterm("Mail", "right");
    const editor = await office.openXterm("Editor", "left");
    for (const [place, words] of [
      ["right", " in The Editor"],
      ["left", ""],
    ]) {
      await office.xtest.draw(office.path(place), { button });
      const { payload } = await office.gestures.next(({ topic }) => topic === "gesture.recognized");
      expect(payload.window.id).toBe(editor.id);
      expect(payload.drawnOn.id).toBe(place === "left" ? editor.id : mail.id);
      const hints = office.gestures.items.filter(({ topic }) => topic === "stroke.progress");
      expect(hints.at(-1).payload.label).toBe(`Press a${words}`);
      expect((await office.handled()).message).toBe(`Pressed a${words}`);
    }
    await expect.poll(editor.typed).toMatch(/a.*a/s);
    expect(mail.typed()).toBe("");
  });
});

test('with "target": "drawn", actions and their conditions use the window drawn on', async () => {
  const office = await openOffice({
    target: "drawn",
    bindings: {
      "swipe-right": [keys("ctrl+w"), keys("m", { class: "mail" })],
      "swipe-left": keys("f", { target: "focused" }),
      "swipe-up": { action: "run", command: ["printenv", "FLICKMUX_WINDOW_CLASS"] },
    },
  });
  const mail = await office.openXterm("Mail", "right");
  const editor = await office.openXterm("Editor", "left");

  await office.swipe("right", "up");
  expect((await office.nextEvent("run.finished")).payload.output).toBe("Mail\n");
  await office.swipe("right", "left");
  expect((await office.swipe("right")).message).toBe("Pressed m");
  expect(await office.swipe("nowhere")).toMatchObject({
    outcome: "refused",
    message: "The stroke did not begin on a window.",
  });
  await office.swipe("left");
  await mail.gets("m");
  await editor.gets("f\x17");
});

test("window maximises, minimises and closes the window drawn on, and leaves the focused one", async () => {
  const office = await openOffice({
    bindings: {
      "swipe-up": window("maximise"),
      "swipe-down": window("minimize"),
      "swipe-right": window("close"),
      "swipe-left": window("raise"),
    },
  });
  const mail = await office.openXterm("Mail", "right");
  const chat = await office.openXterm("Chat", "right");
  const editor = await office.openXterm("Editor", "left");

  await office.swipe("right", "down");
  await expect.poll(chat.state).toContain("HIDDEN");
  await office.swipe("right", "left");
  expect(office.focusedId()).toBe(mail.id);
  await office.swipe("right", "up");
  await expect.poll(mail.state).toMatch(/VERT.*HORZ/);
  await office.swipe("right", "up");
  await expect.poll(mail.state).not.toContain("MAXIMIZED");

  await Promise.all([once(editor.child, "exit"), office.swipe("left")]);
  expect(mail.state()).toMatch(/=\s*$/);
  expect((await office.swipe("nowhere")).outcome).toBe("refused");
  // A request has no stroke, and so means the focused window.
  await Promise.all([
    once(mail.child, "exit"),
    office.client.request("action.run", window("close")),
  ]);
  expect(chat.state()).toContain("HIDDEN");
});

test("the desktop's own window is never closed", async () => {
  const office = await openOffice({ bindings: { "swipe-right": window("close") } });
  await office.openApp({ name: "Wallpaper", area: [0, 0, 1280, 800], kind: "desktop" });
  await expect
    .poll(async () => (await office.swipe("left")).message, PATIENT)
    .toBe("That is the desktop or a panel, and no application's window.");
});

test.each([
  ["its WINDOWID", ""],
  ["where the focus was", "WINDOWID=12345"],
])("a gesture raises the attached terminal, found by %s", async (_, variables) => {
  const office = await openOffice(
    {
      bindings: {
        "swipe-up": "agent.attention",
        "swipe-left": { action: "agent.previous", raise: true },
      },
    },
    { agents: [shellAgent("one"), statusAgent("two")] },
  );
  const attach = `cd; ${variables} exec ${process.execPath} ${cliPath} attach`;
  const terminal = await office.openXterm("Terminal", "left", attach);
  await office.stateWhere(({ agents }) => agents[0].pid);
  expect((await office.swipe("left")).message).toBe("→ two");
  const browser = await office.openXterm("Browser", "right");

  expect((await office.swipe("right")).message).toBe("→ one");
  expect((await office.swipe("right", "up")).message).toBe("No agent needs you");
  expect(office.focusedId()).toBe(browser.id);
  await office.swipe("right", "left");
  await expect.poll(office.focusedId).toBe(terminal.id);

  await office.openXterm("Mail", "right");
  await office.swipe("right");
  void office.client.request("agent.ask", { agent: "two", prompt: "dialog" }).catch(() => {});
  await office.stateWhere(({ agents }) => agents[1].state === "blocked");
  expect((await office.swipe("right", "up")).message).toBe("→ two");
  await expect.poll(office.focusedId).toBe(terminal.id);
});
