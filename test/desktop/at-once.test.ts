import { expect, onTestFinished, test } from "vitest";
import { KEY } from "../../bench/desktop/index.js";
import { run } from "../mouse-hook/programs.js";
import { openOffice } from "./office.js";

const keys = (text, more = {}) => ({ action: "keys", keys: text, ...more });
const recognized = async ({ gestures }) =>
  (await gestures.next(({ topic }) => topic === "gesture.recognized")).payload;

test("only what switches or speaks to an agent has a time for Esc", async () => {
  const office = await openOffice({
    bindings: {
      "swipe-right": keys("a"),
      "swipe-up": { action: "run", command: ["true"] },
      "swipe-down": { action: "prompt", agent: "two", prompt: "hello" },
    },
  });
  await office.openXterm("Editor", "left");
  const cancellable = {};
  for (const way of ["right", "up", "down", "left"]) {
    expect((await office.swipe("left", way)).outcome).toBe("done");
    cancellable[way] = (await recognized(office)).cancellable;
  }
  expect(cancellable).toEqual({ right: false, up: false, down: true, left: true });
  const settled = () => office.gestures.items.filter(({ topic }) => topic === "gesture.settled");
  await expect.poll(settled).toHaveLength(2);
});

test("keys, text and window work while the service is stopped", async () => {
  const office = await openOffice({
    bindings: {
      "swipe-right": keys("a"),
      "swipe-left": { action: "text", text: "bc" },
      "swipe-down": { action: "window", window: "maximise" },
    },
  });
  const editor = await office.openXterm("Editor", "left");
  office.service.child.kill("SIGSTOP");
  onTestFinished(() => void office.service.child.kill("SIGCONT"));
  for (const way of ["right", "left", "down"]) await office.mouse.draw(office.path("left", way));
  await editor.gets("abc");
  await expect.poll(editor.state).toContain("MAXIMIZED");

  office.service.child.kill("SIGCONT");
  for (const action of ["keys", "text", "window"]) {
    expect(await office.handled()).toMatchObject({ action, outcome: "done" });
  }
  const { strokes } = await office.client.request("strokes.recent", {});
  expect(strokes.map(({ handled }) => handled.action)).toEqual(["keys", "text", "window"]);
  // The service has not done them a second time.
  await office.swipe("left");
  await editor.gets("abca");
});

test("a binding's own confirmMs holds for it alone", async () => {
  const office = await openOffice({
    bindings: {
      "swipe-right": keys("a", { confirmMs: 5000 }),
      "swipe-left": keys("b"),
      "swipe-up": keys("c", { confirmMs: 30 }),
      "swipe-down": keys("Escape"),
    },
  });
  const editor = await office.openXterm("Editor", "left");
  await office.mouse.draw(office.path("left"));
  await recognized(office);
  await office.tap(KEY.escape);
  expect((await office.handled()).outcome).toBe("cancelled");

  // Neither our own Esc nor, once the shorter time is over, the user's is swallowed.
  for (const way of ["left", "down", "up"]) await office.swipe("left", way);
  await office.tap(KEY.escape);
  await editor.gets("b\x1bc\x1b");
});

test("a confirmMs for the whole file delays every action, unless a binding has its own", async () => {
  const office = await openOffice({
    confirmMs: 5000,
    bindings: { "swipe-right": keys("a"), "swipe-left": keys("b", { confirmMs: 0 }) },
  });
  const editor = await office.openXterm("Editor", "left");
  await office.mouse.draw(office.path("left"));
  expect((await recognized(office)).cancellable).toBe(true);
  await office.tap(KEY.escape);
  expect((await office.handled()).outcome).toBe("cancelled");
  await office.swipe("left", "left");
  await editor.gets("b");
});

test("keys has a cooldown, and a disabled binding does nothing", async () => {
  const office = await openOffice({
    cooldownMs: 60_000,
    bindings: {
      "swipe-right": keys("a"),
      "swipe-left": keys("b", { enabled: false }),
      "swipe-up": keys("c"),
    },
  });
  const editor = await office.openXterm("Editor", "left");
  const messages = [];
  for (const way of ["right", "right", "left", "up"]) {
    messages.push((await office.swipe("left", way)).message);
  }
  expect(messages).toEqual(["Pressed a", "cooling down", "disabled", "Pressed c"]);
  await editor.gets("ac");
});

test("a mouse that is unplugged in mid-stroke sends no keys", async () => {
  const office = await openOffice({
    bindings: { "swipe-right": keys("a"), "swipe-left": keys("b") },
  });
  const editor = await office.openXterm("Editor", "left");
  await office.mouse.drag(office.path("left"));
  await office.gestures.next(({ payload }) => payload.name === "swipe-right");
  run(office.desktop, "xinput", ["disable", "Xvfb mouse"]);
  await office.gestures.next(({ topic }) => topic === "stroke.cancelled");
  await office.xtest.draw(office.path("left", "left"));
  await editor.gets("b");
});

test("an action that a dead input process left waiting is not run by a later gesture", async () => {
  const office = await openOffice({
    bindings: {
      "swipe-right": { action: "run", command: ["echo", "stale"], confirmMs: 5000 },
      "swipe-left": keys("a", { confirmMs: 30 }),
      "swipe-up": { action: "run", command: ["echo", "fresh"] },
    },
  });
  await office.openXterm("Editor", "left");
  await office.mouse.draw(office.path("left"));
  await recognized(office);
  const { input } = await office.client.request("state.get", {});
  process.kill(input.pid, "SIGKILL");
  await office.stateWhere((now) => now.input.backend === "x11" && now.input.pid !== input.pid);

  expect((await office.swipe("left", "left")).action).toBe("keys");
  await office.swipe("left", "up");
  expect((await office.nextEvent("run.finished")).payload.output).toBe("fresh\n");
});

test("keys for a front end alone keep their aim while they wait", async () => {
  const bindings = { "swipe-right": keys("a", { focus: "input", confirmMs: 5000 }) };
  const office = await openOffice({ bindings });
  await office.openXterm("Terminal", "left");
  await office.client.request("focus.set", { focus: "input" });
  await office.mouse.draw(office.path("left"));
  expect((await recognized(office)).direct).toBeUndefined();
  await office.openXterm("Browser", "right");
  // The next stroke ends the wait.
  await office.mouse.drag(office.path("right"));
  expect((await office.handled()).message).toContain("lost the focus, so no keys were sent");
});
