import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { BUTTON, line } from "../../bench/desktop/index.js";
import { click, press, release, SETTINGS } from "../mouse-hook/process.js";
import { behaves, openOn, type Platform, RIGHT, SCRIBBLE, UP } from "./behaviour.js";
import { desktopOf, type Frame, KEYBOARD, MOUSE, panic, plug } from "./evdev-rig.js";
import { bootGuest, type Guest } from "./qemu.js";

const SLOW = { timeout: 150_000, interval: 500 };
const NOBODY = 65534;
const TOUCHPAD = ["BTN_LEFT", "BTN_TOUCH", "BTN_TOOL_FINGER", "ABS_X", "ABS_Y"];

let guest: Guest;
beforeAll(async () => {
  guest = await bootGuest();
}, 600_000);
afterAll(() => guest?.stop());
beforeEach(({ onTestFailed }) => onTestFailed(() => console.error(guest.log().slice(-3000))));

function withMouse(name = "Mouse", codes = MOUSE, options = {}): Platform {
  return {
    backend: "evdev",
    lacks: [
      "windows",
      "modifiers",
      "escape",
      "overlay",
      "keys",
      "paste",
      "drawn",
      "manage",
      "selection",
      "clipboard",
      "dock",
    ],
    async rig() {
      const device = await plug(guest, name, codes, options);
      return {
        stage: guest.stage,
        ...device,
        ...desktopOf(guest),
        panic: () => panic(device.mouse),
      };
    },
  };
}

const open = (settings = {}) => openOn(withMouse(), settings);
const refusal = () => guest.stage.call("open", "evdev", SETTINGS).catch(({ message }) => message);
const run = (command: string, user = 0) => guest.devices.call("run", command, user);
const launch = (command: string, user = 0) => guest.devices.call("launch", command, user);
const twins = () => guest.devices.call("twins");
const untilTwins = (count: number) => expect.poll(twins).toHaveLength(count);

/** The result gives all that libinput has said of the twin. */
async function listenWithLibinput() {
  const [twin] = await twins();
  await run("udevadm settle");
  const start = guest.log().length;
  const heard = () => guest.log().slice(start);
  await launch(`stdbuf -oL libinput debug-events --device ${twin.path}`);
  await expect.poll(heard, SLOW).toContain("DEVICE_ADDED");
  return heard;
}

describe("evdev", { timeout: 420_000 }, () => {
  behaves(withMouse());

  test("the twin gets every other frame unchanged, the high-resolution wheel included", async () => {
    const frames: Frame[] = [
      [
        ["REL_X", -3],
        ["REL_Y", 70],
      ],
      [["REL_WHEEL_HI_RES", 15]],
      [
        ["REL_WHEEL", 1],
        ["REL_WHEEL_HI_RES", 105],
      ],
      [
        ["REL_HWHEEL", -2],
        ["REL_HWHEEL_HI_RES", -240],
      ],
      [
        ["MSC_SCAN", 589832],
        ["BTN_TASK", 1],
        ["REL_X", 1],
      ],
      [["BTN_TASK", 0]],
    ];
    const { stage, write, frames: take } = await open();
    await write(...frames);
    const through = await take(frames.length);
    await stage.call("close");
    await write(...frames);
    const direct = await take(frames.length);
    expect(direct.map(({ events }) => events.length)).toEqual(frames.map(({ length }) => length));
    expect(direct.map(({ phys }) => phys)).toEqual(frames.map(() => "test"));
    expect(through).toEqual(direct.map(({ events }) => ({ phys: "flickmux", events })));
  });

  test("the parts of a notch make one chord, and do not scroll", async () => {
    const { mouse, write, next, frames } = await open({ chords: ["wheel-up"] });
    const part: Frame = [["REL_WHEEL_HI_RES", 40]];
    await mouse.press();
    await write(part, part, [...part, ["REL_WHEEL", 1]], part);
    await mouse.release();
    await mouse.move([5, 0]);
    expect(await frames(1)).toEqual([{ phys: "flickmux", events: [[2, 0, 5]] }]);
    await mouse.draw(UP);
    expect([await next(), await next()]).toMatchObject([
      { name: "wheel-up" },
      { name: "swipe-up" },
    ]);
  });

  test("the pointer ends up where the hand took it", async () => {
    const { mouse, take } = await open();
    await mouse.draw(line([300, 300], [306, 304], 2));
    await mouse.draw(line([306, 304], [500, 304], 40), { stepMs: 0 });
    await mouse.click([500, 304], BUTTON.left);
    expect(await take(4)).toEqual([...click(3, 300, 300), ...click(1, 500, 304)]);
  });

  test("distances follow the mouse's DPI", async () => {
    const { mouse, next } = await openOn(withMouse("Fine mouse"));
    await mouse.draw(RIGHT);
    expect(await next()).toMatchObject({ type: "short" });
    await mouse.draw(line([0, 0], [1200, 0]));
    expect((await next()).points.slice(-3, -1)).toEqual([300, 0]);
  });

  test("udev gives a twin the DPI that it knows for the mouse", async () => {
    const name = "Clearly Superior Technologies. CST Laser Trackball";
    await openOn(withMouse(name, MOUSE, { vendor: 0x5332, product: 0x1400 }));
    const [twin] = await twins();
    expect(twin).toMatchObject({ name, id: [3, 0x5332, 0x1400, 1] });
    expect(await run(`udevadm settle; udevadm info ${twin.path}`)).toMatch(/MOUSE_DPI=.*\*800@/);
  });

  test("leftHanded makes the left button the trigger", async () => {
    const { mouse, next, take } = await open({ leftHanded: true });
    await mouse.draw(RIGHT);
    await mouse.click([50, 60], BUTTON.left);
    expect(await take(4)).toEqual([press(3, 300, 300), release(3, 600, 300), ...click(1, 50, 60)]);
    await mouse.draw(UP, { button: BUTTON.left });
    expect(await next()).toMatchObject({ name: "swipe-up" });
  });

  test("a mouse can be plugged in, and pulled out in mid-stroke", async () => {
    const { mouse, next, unplug } = await open();
    await mouse.drag(RIGHT);
    await unplug();
    expect(await next()).toEqual({ type: "cancelled" });
    await untilTwins(0);
    const second = await plug(guest, "Second mouse");
    await untilTwins(1);
    await guest.stage.call("setPaused", false);
    await second.mouse.draw(UP);
    expect(await next()).toMatchObject({ name: "swipe-up" });
  });

  test("no button sticks when two mice hold the trigger", async () => {
    const second = await plug(guest, "Second mouse");
    const { mouse, take, stage } = await open();
    for (const step of [() => mouse.press(), () => second.mouse.press(), () => mouse.release()]) {
      await step();
      await stage.call("setPaused", false);
    }
    await second.mouse.release();
    await mouse.click([7, 7], BUTTON.left);
    expect(await take(6)).toEqual([...click(3, 0, 0), ...click(3, 0, 0), ...click(1, 7, 7)]);
  });

  test("a mouse that holds the trigger leaves another its clicks and gestures", async () => {
    const bag = await plug(guest, "Second mouse");
    const { mouse, next, take } = await open();
    await bag.mouse.drag(line([0, 0], [300, 0]));
    await bag.mouse.move([0, 0]);
    await guest.stage.call("setPaused", false);
    await mouse.click([0, 0], BUTTON.left);
    expect(await next()).toEqual({ type: "cancelled" });
    await mouse.click([50, 60], BUTTON.left);
    expect(await take(2)).toEqual(click(1, 50, 60));
    await mouse.draw(UP);
    expect(await next()).toMatchObject({ name: "swipe-up" });
  });

  test("a button that keeps its mouse from being grabbed is reported", async () => {
    const { stage, mouse, next } = await open();
    await stage.call("setPaused", true);
    await mouse.press(BUTTON.middle);
    await stage.call("setPaused", false);
    expect(await next()).toEqual({ type: "held", button: "middle" });
    await mouse.release(BUTTON.middle);
    expect(await next()).toEqual({ type: "held", button: null });
  });

  test("a button that is down keeps its way to the desktop across a grab and an ungrab", async () => {
    const { stage, mouse, frames, isGrabbed } = await open();
    for (const [paused, phys] of [
      [true, "flickmux"],
      [false, "test"],
    ]) {
      await mouse.press(BUTTON.left);
      await stage.call("setPaused", paused);
      await mouse.release(BUTTON.left);
      expect(await frames(2)).toMatchObject([{ phys }, { phys }]);
      await stage.call("setPaused", paused);
      expect(await isGrabbed()).toBe(!paused);
    }
  });

  test("a release that the kernel dropped still arrives", async () => {
    const { stage, mouse, write, take, expectNothingMore } = await open();
    const pid = await stage.call("pid");
    await mouse.press(BUTTON.left);
    await mouse.press();
    await stage.call("setPaused", false);
    await run(`kill -STOP ${pid}; until grep -q stopped /proc/${pid}/status; do :; done`);
    await mouse.release(BUTTON.left);
    await mouse.release();
    await write(...Array.from({ length: 1000 }, () => [["REL_WHEEL_HI_RES", 1]]));
    await run(`kill -CONT ${pid}`);
    expect(await take(4)).toEqual(
      [1, 3].map((b) => press(b, 0, 0)).concat([1, 3].map((b) => release(b, 0, 0))),
    );
    await expectNothingMore();
  });

  test.each([
    ["Keyboard", KEYBOARD, {}, /^No mouse is plugged in$/],
    ["Touchpad", TOUCHPAD, {}, /^Touchpad is a touchpad.*only in the panel$/],
    ["Receiver", [...MOUSE, ...KEYBOARD], {}, /^Receiver is also a keyboard.*FLICKMUX_MOUSE=1$/],
    ["Stick", MOUSE, { input_props: [5] }, /^Stick is built in/],
    ["Unwanted mouse", MOUSE, {}, /turned off by FLICKMUX_MOUSE/],
  ])("%s is left alone, and the udev rule grants nothing on it", async (name, codes, more, why) => {
    const { path, isGrabbed } = await plug(guest, name, codes, more);
    await expect(guest.stage.call("mayRead", path)).rejects.toThrow(/EACCES/);
    // As for a member of the input group.
    await run(`chmod o+r ${path}`);
    expect(await refusal()).toMatch(why);
    await open();
    expect(await isGrabbed()).toBe(false);
    expect(await twins()).toMatchObject([{ name: "Mouse" }]);
  });

  test("a mouse that is also a keyboard can be asked for, and keeps its keys", async () => {
    const codes = [...MOUSE, ...KEYBOARD, "ABS_VOLUME"];
    const { mouse, write, frames, next } = await openOn(withMouse("Wanted receiver", codes));
    await write([
      ["KEY_A", 1],
      ["ABS_VOLUME", 9],
    ]);
    const events = [
      [1, 30, 1],
      [3, 32, 9],
    ];
    expect(await frames(1)).toEqual([{ phys: "flickmux", events }]);
    await mouse.draw(UP);
    expect(await next()).toMatchObject({ name: "swipe-up" });
  });

  test("a rival's grab, or a missing permission, is the reason given", async () => {
    const { path } = await plug(guest, "Mouse");
    await guest.devices.call("grab", "Mouse", true);
    expect(await refusal()).toMatch(/^Another program holds Mouse/);
    await run(`chmod 600 ${path}`);
    const rule = /^Cannot open Mouse.*Permission denied.* read (\S+), copy/.exec(
      await refusal(),
    )[1];
    expect(await run(`cat ${rule}`)).toContain("uaccess");
  });

  test("it lets go while the session is locked, or another user's is on the screen", async () => {
    const root = "/org/freedesktop/login1";
    const [seat, session] = [`${root}/seat/seat0`, `${root}/session/_32`];
    const name = "org.freedesktop.login1";
    const call = (path: string, method: string, args: string) =>
      run(`gdbus call -y -d ${name} -o ${path} -m org.freedesktop.DBus.${method} ${args}`, NOBODY);
    const set = (path: string, kind: string, property: string, value: string) =>
      call(path, "Properties.Set", `${name}.${kind} ${property} "<${value}>"`);
    const show = (path: string) =>
      set(seat, "Seat", "ActiveSession", `('2', objectpath '${path}')`);
    await launch("dbus-daemon --session --address=$DBUS_SYSTEM_BUS_ADDRESS", NOBODY);
    await run("until [ -S /run/scratch/bus ]; do sleep 0.1; done");
    await launch(`/usr/bin/python3 -m dbusmock --system ${name} ${seat} ${name}.Seat`, NOBODY);
    await run(`gdbus wait --system ${name}`, NOBODY);
    await call(
      seat,
      "Mock.AddProperty",
      `${name}.Seat ActiveSession "<('2', objectpath '${session}')>"`,
    );
    for (const [path, uid] of [
      [session, NOBODY],
      [`${session}9`, 1000],
    ]) {
      const properties = `{'LockedHint': <false>, 'User': <(uint32 ${uid}, objectpath '/')>}`;
      await call(seat, "Mock.AddObject", `${path} ${name}.Session "${properties}" "@a(ssss) []"`);
    }

    const { stage, mouse, next, isGrabbed } = await open();
    for (const [change, grabbed] of [
      [() => set(session, "Session", "LockedHint", "true"), false],
      [() => set(session, "Session", "LockedHint", "false"), true],
      [() => show(`${session}9`), false],
      [() => show(session), true],
    ] as const) {
      await change();
      // An order makes the hook try again, in case the look at the grab got in its way.
      const look = () => stage.call("setPaused", false).then(isGrabbed);
      await expect.poll(look, SLOW).toBe(grabbed);
      if (!grabbed) await panic(mouse);
      await mouse.draw(grabbed ? UP : RIGHT);
      if (grabbed) expect(await next()).toMatchObject({ name: "swipe-up" });
    }
  });

  test("it lets go while JavaScript is stalled", async () => {
    const { stage, mouse, isGrabbed } = await open();
    await run("mkfifo -m 666 /run/scratch/wake");
    const stalled = stage.call("stall", "/run/scratch/wake");
    const afterStroke = () => mouse.draw(RIGHT).then(isGrabbed);
    await expect.poll(afterStroke, SLOW).toBe(false);
    await run("echo >/run/scratch/wake");
    await stalled;
    await expect.poll(afterStroke, SLOW).toBe(true);
  });

  test("in a Wayland session the input process picks it, notifies, and can be killed", async () => {
    const { mouse, isGrabbed } = await plug(guest, "Mouse");
    await launch(`env PATH=$PWD:$PATH ${process.execPath} input.mjs`);
    await expect.poll(guest.log, SLOW).toMatch(/"status".*\n/);
    const { pid, status } = JSON.parse(/{"pid".*"status".*}/.exec(guest.log())[0]);
    expect(status).toMatchObject({ backend: "evdev", reason: "Wayland session" });
    expect(status.lacks.map(({ feature }) => feature)).toEqual(withMouse().lacks);
    await mouse.draw(SCRIBBLE);
    await expect.poll(guest.log, SLOW).toMatch(/notified.* flickmux not recognised/);
    expect(await isGrabbed()).toBe(true);
    await run(`kill -9 ${pid}`);
    await untilTwins(0);
    await expect.poll(isGrabbed).toBe(false);
  });

  test("libinput scrolls whole notches on both axes: forwarded, replayed and bare", async () => {
    const { mouse, write, next } = await open({ chords: ["wheel-up"], holdMs: 5000 });
    const heard = await listenWithLibinput();

    const turn = (axis: string, sign: number): Frame[] => {
      const part: Frame = [[`${axis}_HI_RES`, 40 * sign]];
      return [part, part, [...part, [axis, sign]]];
    };
    /** How far libinput scrolls down and right for these frames, in 120ths of a notch. */
    async function scrolled(frames: Frame[], button = BUTTON.middle) {
      const from = heard().length;
      await mouse.press(button);
      await write(...frames);
      await mouse.release(button);
      await mouse.click([0, 0], BUTTON.left);
      await expect.poll(() => heard().slice(from)).toMatch(/BTN_LEFT.*released/);
      const rows = [
        ...heard()
          .slice(from)
          .matchAll(/vert \S+\/(-?[\d.]+)\*? horiz \S+\/(-?[\d.]+)/g),
      ];
      return [1, 2].map((column) => rows.reduce((sum, row) => sum + Number(row[column]), 0));
    }

    expect(await scrolled(turn("REL_WHEEL", 1))).toEqual([-120, 0]);
    expect.soft(await scrolled([[["REL_HWHEEL", -2]]])).toEqual([0, -240]);
    expect(await scrolled(turn("REL_HWHEEL", 1))).toEqual([0, 120]);
    expect(await scrolled(turn("REL_WHEEL", 1), BUTTON.right)).toEqual([0, 0]);
    expect(await next()).toMatchObject({ name: "wheel-up" });
    expect.soft(await scrolled(turn("REL_WHEEL", -1), BUTTON.right)).toEqual([120, 0]);
    expect.soft(await scrolled(turn("REL_HWHEEL", -1), BUTTON.right)).toEqual([0, -120]);
  });

  test("libinput gets a replayed click and the wheel, and no button from a stroke", async () => {
    const { mouse } = await open();
    const heard = await listenWithLibinput();
    await mouse.draw(RIGHT);
    await mouse.click([50, 60]);
    await expect.poll(heard).toContain("released");
    await mouse.press(BUTTON.wheelDown);
    await expect.poll(heard).toMatch(/SCROLL_WHEEL.*vert 15.00\/120/);
    expect(heard().match(/BTN_\w+ \(\d+\) \w+/g)).toEqual([
      "BTN_RIGHT (273) pressed",
      "BTN_RIGHT (273) released",
    ]);
  });
});
