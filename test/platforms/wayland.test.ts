// The whole service under sway, from the kernel's input devices to the applications. The guest
// takes long to start, so the tests share it, in this order.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { BUTTON, type Position } from "../../bench/desktop/index.js";
import type { Colour } from "../support/screenshot.js";
import { bootGuest, type Guest } from "./qemu.js";
import { eventually, logIn } from "./sway-rig.js";

const ON_TERMINAL: Position = [100, 300];
const ON_VIEWER: Position = [500, 300];
const isTrail = ([red, , blue]: Colour) => blue > 190 && red < 80;
const isHintText = (colour: Colour) => colour.every((part) => part > 200);

const gestures = {
  // The guest's clock runs on while it waits for the test's next step.
  holdMs: 5000,
  bindings: {
    "swipe-up": [
      { action: "keys", keys: "ctrl+t z", class: "terminal" },
      { action: "keys", keys: "F5", class: "wev" },
    ],
    "swipe-down": { action: "text", text: "Да", target: "drawn" },
    "swipe-left": { action: "text", text: "late", confirmMs: 2000 },
    "ctrl+swipe-right": { action: "text", text: "!" },
  },
};
const agents = { agents: ["one", "two"].map((id) => ({ id, command: "cat" })) };

let guest: Guest;
let user: Awaited<ReturnType<typeof logIn>>;

async function openViewer() {
  await user.launch("wev", "stdbuf -oL wev >>viewed");
  await user.until("grep -qs wl_keyboard..enter viewed");
}

beforeAll(async () => {
  guest = await bootGuest({ steadyClock: true });
  user = await logIn(guest);
  await user.startSway();
  await user.launch("foot", `foot -d error -a terminal sh -c "stty raw -echo; exec cat >>typed"`);
  await user.until("[ -e typed ]");
  await user.startService({ "agents.json": agents, "gestures.json": gestures });
  await openViewer();
}, 900_000);
afterAll(() => guest?.stop());
beforeEach(async ({ onTestFailed }) => {
  onTestFailed(() => console.error(guest.log().slice(-3000)));
  guest.stage.reset();
  await user.run(": >typed; : >viewed");
});

const focus = (name: string) => user.sway(`[app_id=${name}] focus`);
async function outcome() {
  for (;;) {
    const { action, message } = await user.nextEvent("gesture.handled");
    if (action !== "agent.next") return message;
  }
}
const typed = () => user.read("typed");
const viewed = async (pattern: RegExp) =>
  [...(await user.read("viewed")).matchAll(pattern)].map((match) => match.slice(1).join(" "));
const keys = () => viewed(/\(pressed\)\s+sym: (\S+)/g);
const clicks = () => viewed(/button: \d+ \((\w+)\), state: \d \((\w+)\)/g);
const lacks = async () =>
  (await guest.stage.call("request", "state.get", {})).input.lacks.map(({ feature }) => feature);
const tap = async (name: string) => {
  await user.key(name, 1);
  await user.key(name, 0);
};

describe("the service under sway", { timeout: 420_000 }, () => {
  test("a stroke shows its trail and hint on both outputs, and switches agents", async () => {
    const trail = async (area: string) => (await user.screenshot(area)).find(isTrail);
    const [coarse, fine] = ["0,190 800x20", "800,190 400x20"];
    expect(await trail(coarse)).toMatchObject({ count: 0 });
    await user.drag([600, 200], 400, 0);
    await eventually(() => trail(fine)).toMatchObject({ left: 0, right: 405, top: 16, height: 9 });
    expect(await trail(coarse)).toMatchObject({ left: 598, right: 800, top: 8, height: 5 });
    await eventually(
      async () => (await user.screenshot("900,495 200x16")).find(isHintText).count,
    ).toBeGreaterThan(100);

    await user.mouse.release();
    expect(await user.nextEvent("agent.switched")).toMatchObject({ from: "one", to: "two" });
    await eventually(() => trail(coarse)).toMatchObject({ count: 0 });
    expect(await clicks()).toEqual([]);
  });

  test("the trail follows the pointer, whose speed is not the hand's", async () => {
    await user.sway("input type:pointer pointer_accel -0.5");
    await user.drag([420, 100], 360, 0);
    const { left, right } = (await user.screenshot("0,90 800x20")).find(isTrail);
    await user.mouse.release();
    await user.nextEvent("agent.switched");
    const end = (await viewed(/wl_pointer] enter.*x, y: ([\d.]+)/g))
      .map((x) => 400 + Number(x))
      .at(-1);
    expect(end).toBeLessThan(720);
    expect([left, right]).toEqual([418, expect.closeTo(end + 3, -0.5)]);
    await user.sway("input type:pointer pointer_accel 0");
  });

  test("each application gets its own keys, though the stroke ends on the other", async () => {
    await focus("terminal");
    await user.draw([380, 400], 48, -240);
    expect(await outcome()).toBe("Pressed ctrl+t z");
    await eventually(typed).toBe("\x14z");
    await focus("wev");
    await user.draw([420, 400], -48, -240);
    expect(await outcome()).toBe("Pressed F5");
    await eventually(keys).toEqual(["F5"]);
    expect(await typed()).toBe("\x14z");
  });

  test("the keyboard keeps its own layout, and loses no key to a stroke", async () => {
    await focus("terminal");
    await user.drag(ON_TERMINAL, 200, 0);
    await tap("Y");
    await user.mouse.release();
    await user.nextEvent("agent.switched");
    await tap("LEFTBRACE");
    await eventually(typed).toBe("zü");
  });

  test("an action can aim at the window that it is drawn on", async () => {
    await focus("wev");
    await user.draw([397, 100], 48, 240);
    expect(await user.nextStroke()).toMatchObject({ window: { class: "wev" } });
    await eventually(typed).toBe("Да");
    expect(await keys()).toEqual([]);
  });

  test("a stroke too short to count, and a click right after one, reach the window", async () => {
    await user.draw(ON_VIEWER, 40, 0);
    await eventually(clicks).toEqual(["right pressed", "right released"]);
    await user.drag(ON_VIEWER, 200, 0);
    await user.write([["BTN_RIGHT", 0]], [["BTN_LEFT", 1]], [["BTN_LEFT", 0]]);
    await eventually(async () => (await clicks()).slice(2)).toEqual([
      "left pressed",
      "left released",
    ]);
  });

  test("a full-screen window gets the button", async () => {
    await user.sway("[app_id=wev] focus, fullscreen enable");
    await eventually(() => user.read("viewed")).toContain("fullscreen");
    await user.draw(ON_VIEWER, 200, 0);
    await eventually(clicks).toEqual(["right pressed", "right released"]);
    await user.sway("fullscreen disable");
  });

  test("modifiers and Esc are heard once the keyboard is opted in", async () => {
    await focus("terminal");
    expect(await lacks()).toEqual(["modifiers", "escape", "paste", "dock"]);
    await expect(guest.stage.call("mayRead", user.keyboard.path)).rejects.toThrow(/EACCES/);
    await guest.devices.call(
      "run",
      "cp /run/flickmux/native/backends/evdev/71-*.rules /run/udev/rules.d; " +
        "udevadm control --reload; udevadm trigger --settle --subsystem-match=input",
    );
    await user.run("sed -i s/late/later/ gestures.json");
    await eventually(lacks).toEqual(["paste", "dock"]);

    await user.key("LEFTCTRL", 1);
    await user.draw(ON_TERMINAL, 200, 0);
    await eventually(typed).toBe("!");
    await user.key("LEFTCTRL", 0);
    expect(await user.nextStroke()).toMatchObject({ modifiers: ["ctrl"] });

    await user.drag(ON_TERMINAL, 0, -200);
    await tap("ESC");
    await user.mouse.release();
    expect(await user.nextStroke()).toEqual({ topic: "stroke.cancelled" });

    guest.stage.reset();
    await user.draw([300, 300], -200, 0);
    await tap("ESC");
    expect(await user.nextEvent("gesture.handled")).toMatchObject({ outcome: "cancelled" });
    await eventually(typed).toBe("!\x1b\x1b");
  });

  test("a stroke on a screen locker does nothing", async () => {
    await user.launch("locker", "swaylock -c ff0000");
    await eventually(async () => (await user.screenshot("0,0 1x1")).at(0, 0)).toEqual([255, 0, 0]);
    await user.draw(ON_TERMINAL, 200, 0);
    expect(await user.nextStroke()).toEqual({ topic: "stroke.cancelled" });
    await user.run("kill $(cat locker.pid)");
  });

  test("gestures go on while sway is frozen or dead, and all is back with the next", async () => {
    for (const signal of ["STOP", "KILL"]) {
      await (signal === "STOP" ? user.drag(ON_TERMINAL, 100, 0) : user.mouse.press());
      await user.run(`kill -${signal} $(cat sway.pid)`);
      await user.move(200, 0);
      await user.mouse.release();
      expect(await user.nextStroke()).toMatchObject({ name: "swipe-right" });
    }
    await user.startSway();
    await openViewer();
    await eventually(() => user.draw([500, 400], 0, -240).then(keys)).toContain("F5");
    await user.run(": >viewed");
    await user.mouse.click([0, 0], BUTTON.left);
    await eventually(clicks).toEqual(["left pressed", "left released"]);
  });
});
