// Desktop agents over a real xterm that is attached.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { KEY } from "../../bench/desktop/index.js";
import { cliPath, Instance, isRunning } from "../support/instance.js";
import { chat, eventually, keeperAndGuard, notes, openDock } from "./dock-rig.js";

const pasteOnCtrlV = "*VT100.translations: #override Ctrl<Key>v: insert-selection(CLIPBOARD)\n";

async function attached(apps, gestures?) {
  const dock = await openDock(apps, gestures);
  dock.instance.write("resources", pasteOnCtrlV);
  const XENVIRONMENT = dock.instance.file("resources");
  const app = await dock.openXterm("Notes", "right", undefined, { XENVIRONMENT });
  const script = `cd ${dock.instance.home}; exec ${process.execPath} ${cliPath} attach`;
  const host = await dock.openXterm("Terminal", "left", script);
  await eventually(() => dock.xprop(host.id, "WM_NAME")).toContain("one");
  const [, cellWidth, cellHeight] = /increment: (\d+) by (\d+)/
    .exec(dock.xprop(host.id, "WM_NORMAL_HINTS"))
    .map(Number);
  /** xterm's whole cells inside its border of 2, but for the last row. */
  function agentArea() {
    const { x, y, width, height } = dock.bounds(host.id);
    const whole = (length, cell) => Math.floor((length - 4) / cell) * cell;
    const size = { width: whole(width, cellWidth), height: whole(height, cellHeight) - cellHeight };
    return { x: x + 2, y: y + 2, ...size };
  }
  const offBy = (id) => {
    const [place, area] = [dock.place(id), agentArea()];
    return place && Object.keys(area).map((key) => place[key] - area[key]);
  };
  const covers = (id) => eventually(() => offBy(id)).toEqual([0, 0, 0, 0]);
  const hides = (id) => eventually(() => dock.place(id)).toBe(null);
  return { ...dock, app, host, agentArea, covers, hides, cellWidth };
}

test("Chromium is started, docks, follows its host, hides, and is restored after kill -9", async () => {
  const focusBound = { bindings: { "swipe-left": { action: "agent.previous", focus: "input" } } };
  const dock = await attached([chat(), notes], focusBound);
  const { host, app, covers, hides, focusedId, xdotool } = dock;
  await dock.cli("agents", "undock", "chat");
  await dock.switchTo("chat");
  const window = await dock.titled("The chat");
  await eventually(focusedId).toBe(window);
  xdotool("windowmove", window, 150, 90, "windowsize", window, 700, 500);
  await eventually(() => dock.place(window)).toMatchObject({ width: 700, height: 500 });
  const before = dock.looks(window);

  expect(await dock.cli("agents", "dock", "chat")).toBe("Docked chat");
  await covers(window);
  await eventually(focusedId).toBe(window);
  expect(dock.looks(window).state).toEqual([
    "_NET_WM_STATE_SKIP_PAGER",
    "_NET_WM_STATE_SKIP_TASKBAR",
  ]);

  xdotool("windowmove", host.id, 90, 130, "windowsize", host.id, 707, 511);
  await eventually(() => dock.bounds(host.id).width).toBeGreaterThan(690);
  await covers(window);
  // It goes back when it is moved itself.
  xdotool("windowmove", window, 400, 300);
  await covers(window);

  xdotool("windowactivate", app.id);
  await eventually(dock.stack).toEqual([host.id, window, app.id]);
  for (const [leave, back] of [
    [
      ["windowminimize", host.id],
      ["windowactivate", host.id],
    ],
    [
      ["set_desktop_for_window", host.id, 1],
      ["set_desktop", 1],
    ],
    [
      ["set_desktop", 0],
      ["set_desktop_for_window", host.id, 0],
    ],
  ]) {
    xdotool(...leave);
    await hides(window);
    xdotool(...back);
    await covers(window);
  }

  // A binding that needs the front end's focus works on the docked window.
  xdotool("windowactivate", window);
  await eventually(focusedId).toBe(window);
  await eventually(async () => {
    if (dock.isShown(window)) await dock.swipeOn(window, -150);
    return (await dock.handled()).message;
  }).toBe("→ one");
  await hides(window);
  await eventually(focusedId).toBe(host.id);

  await dock.swipeOn(host.id, 150);
  await covers(window);
  await eventually(focusedId).toBe(window);
  await dock.tap(KEY.a);
  await eventually(() => dock.xprop(window, "WM_NAME")).toContain("The chata");

  const appBefore = dock.looks(app.id);
  await dock.swipeOn(window, 150);
  await covers(app.id);
  await hides(window);
  expect(dock.xprop(app.id, "_NET_FRAME_EXTENTS")).toContain("0, 0, 0, 0");

  dock.service.child.kill("SIGKILL");
  await eventually(() => dock.looks(window)).toEqual(before);
  await eventually(() => dock.looks(app.id)).toEqual(appBefore);

  await dock.instance.serve();
  await covers(app.id);
  await dock.switchTo("chat");
  await covers(window);
  await dock.cli("stop");
  await eventually(() => dock.looks(window)).toEqual(before);
  await dock.activate(window);
  await dock.tap(KEY.a);
  await eventually(() => dock.xprop(window, "WM_NAME")).toContain("The chataa");
});

test("every way out gives a maximised window back as it was", async () => {
  const dock = await attached([notes]);
  const { app, host, covers, hides, instance } = dock;
  const small = dock.bounds(app.id);
  const toggleMaximised = async () => {
    await dock.activate(app.id);
    await dock.client.request("action.run", { action: "window", window: "maximise" });
  };
  await toggleMaximised();
  await eventually(() => dock.looks(app.id).state).toHaveLength(2);
  await eventually(() => dock.bounds(app.id).x).toBe(0);
  const before = dock.looks(app.id);
  const isBack = () => eventually(() => dock.looks(app.id)).toEqual(before);
  const dockIt = async () => {
    await dock.dock("notes");
    await covers(app.id);
  };
  const hideIt = async () => {
    await dockIt();
    await dock.switchTo("one");
    await hides(app.id);
  };
  const dockers = async () => {
    await eventually(() => dock.named("flickmux_dock")).toHaveLength(2);
    return keeperAndGuard(dock.named("flickmux_dock"));
  };

  await dockIt();
  await dock.undock("notes");
  expect(dock.looks(app.id)).toEqual(before);

  await dockIt();
  await dock.request("agent.close", { agent: "notes" });
  await isBack();

  await hideIt();
  await dock.configure({ agents: dock.agents.slice(0, 1) });
  await isBack();
  await dock.configure({ agents: dock.agents });

  await hideIt();
  process.kill((await dockers())[0], "SIGKILL");
  await isBack();

  // With the service and the keeper dead, the guard gives a docked window back.
  await dockers();
  await dockIt();
  const [keeper] = await dockers();
  process.kill(keeper, "SIGSTOP");
  dock.service.child.kill("SIGKILL");
  process.kill(keeper, "SIGKILL");
  await isBack();

  // With nobody left, the X server shows a hidden one, and the next service sees to the rest.
  const { service } = await instance.serve();
  await covers(app.id);
  await hideIt();
  const all = [...(await dockers()), service.child.pid];
  for (const signal of ["SIGSTOP", "SIGKILL"]) for (const pid of all) process.kill(pid, signal);
  await eventually(() => dock.looks(app.id)).toMatchObject({
    place: before.place,
    state: before.state,
  });
  await service.exited;
  await dock.cli("start");
  await isBack();

  await eventually(() => dock.dock("notes")).toBe("Docked notes");
  await covers(app.id);
  const old = await dockers();
  await dock.cli("restart");
  await eventually(() => old.some(isRunning)).toBe(false);
  await covers(app.id);

  host.child.kill();
  await isBack();
  await dock.activate(app.id);
  await dock.request("action.run", { action: "window", window: "maximise" });
  await eventually(() => dock.bounds(app.id)).toEqual(small);
});

test("the window makes way for menus, panes and other projects, and prompts reach it alone", async () => {
  // The terminal's title has the active agent's name, and so matches too.
  const dock = await attached([{ ...notes, window: { title: "notes" } }]);
  const { app, host, covers, hides, client, focusedId, instance } = dock;
  await dock.configure({ mailbox: "mail", agents: dock.agents });
  async function takes(prompt) {
    await dock.request("turn.start", { agent: "notes", prompt });
    await eventually(app.typed).toMatch(new RegExp(`${prompt}\\r\\r[^\\r]+\\r$`));
    await dock.request("agent.interrupt", { agent: "notes" });
  }
  await dock.switchTo("notes");
  await covers(app.id);
  await eventually(() => dock.xprop(host.id, "WM_NAME")).toContain("notes");

  dock.xdotool("windowminimize", host.id);
  await hides(app.id);
  await takes("With its host minimised");
  await hides(app.id);
  dock.xdotool("windowactivate", host.id);
  await covers(app.id);

  await client.request("panel.set", { part: "menu", open: true });
  await hides(app.id);
  await eventually(focusedId).toBe(host.id);
  await dock.tap(KEY.escape);
  await covers(app.id);
  await eventually(focusedId).toBe(app.id);

  await client.request("action.run", { action: "panel.split" });
  await eventually(() => dock.place(app.id)?.width).toBeLessThanOrEqual(40 * dock.cellWidth);
  await dock.switchTo("one");
  await eventually(focusedId).toBe(host.id);
  expect(dock.isShown(app.id)).toBe(true);
  await takes("Beside the active pane");
  await eventually(focusedId).toBe(host.id);
  expect((await dock.request("state.get", {})).activeAgent).toBe("one");
  dock.xdotool("windowactivate", app.id);
  await dock.stateWhere(({ activeAgent }) => activeAgent === "notes");

  mkdirSync(instance.file("other"));
  await client.request("state.get", { workspace: instance.file("other") });
  const anywhere = { workspace: null, action: "workspace.next" };
  await client.request("action.run", anywhere);
  await hides(app.id);

  dock.xdotool("set_window", "--name", "Another chat", app.id);
  await takes("Hidden, and with another title");
  await hides(app.id);

  await client.request("action.run", anywhere);
  await eventually(() => dock.isShown(app.id)).toBe(true);
  await eventually(() => dock.xprop(host.id, "WM_NAME")).toContain("notes");
  app.child.kill();
  await eventually(() => dock.screenOf("notes")).toContain("Its window was closed.");
  expect(await dock.request("agent.ask", { agent: "notes", prompt: "Hi" })).toMatchObject({
    status: "failed",
    message: expect.stringContaining("notes has no window, so nothing was typed"),
  });
});

test("what cannot be docked is raised, or explained", async () => {
  const missing = { id: "missing", kind: "desktop", window: { title: "nowhere" } };
  const broken = { ...missing, id: "broken", command: "sh", args: ["-c", "echo no luck; exit 3"] };
  const free = { id: "free", kind: "desktop", window: { class: "Free" }, dock: false };
  const wide = { id: "wide", kind: "desktop", window: { title: "The Notes" } };
  const script = "read word < gate; exec xterm -class Slow -e sh -c 'echo $WINDOWID > slow; cat'";
  const slow = { ...broken, id: "slow", window: { class: "Slow" }, args: ["-c", script] };
  const dock = await attached([notes, missing, broken, free, wide, slow]);
  const { app, host, covers, hides, focusedId, instance } = dock;
  const appBefore = dock.looks(app.id);
  const refusal = (id) => dock.dock(id).catch((error) => error.message);

  expect(await refusal("one")).toContain("is no desktop agent");
  expect(await refusal("missing")).toContain('No window has "nowhere" in the title. Open it');
  expect(await dock.screenOf("missing")).toContain("No window has");
  expect(await refusal("broken")).toContain("no luck");

  // The user has moved on by the time that its window opens.
  execFileSync("mkfifo", [instance.file("gate")]);
  const docked = dock.dock("slow");
  await eventually(() => dock.screenOf("slow")).toContain("Starting sh");
  await dock.switchTo("one");
  await writeFile(instance.file("gate"), "\n");
  expect(await docked).toBe("slow docks once the terminal or panel shows it");
  await eventually(
    () => existsSync(instance.file("slow")) && readFileSync(instance.file("slow"), "utf8"),
  ).toMatch(/\n/);
  expect(dock.place(Number(readFileSync(instance.file("slow"), "utf8")))).toBe(null);
  await eventually(focusedId).toBe(host.id);

  const loose = await dock.openXterm("Free", "nowhere");
  const before = dock.looks(loose.id);
  const second = await dock.openXterm("Notes", "right");
  expect(await refusal("notes")).toContain('2 windows have the class "Notes"');
  second.child.kill();
  await covers(app.id);

  // As a drop-down terminal does.
  dock.xdotool("windowunmap", host.id);
  await hides(app.id);
  dock.xdotool("windowmap", host.id);
  await covers(app.id);

  expect(await refusal("wide")).toContain('No window has "The Notes" in the title');

  await dock.switchTo("free");
  await eventually(focusedId).toBe(loose.id);
  expect(dock.looks(loose.id)).toEqual(before);

  // As an application does that has an icon in the tray: it shows itself, and later goes there.
  await hides(app.id);
  dock.xdotool("windowmap", app.id);
  await eventually(() => dock.looks(app.id)).toEqual(appBefore);
  dock.xdotool("windowminimize", app.id);
  await hides(app.id);
  await dock.dock("notes");
  await covers(app.id);
  await dock.undock("notes");
  expect(dock.looks(app.id).state).toEqual(["_NET_WM_STATE_HIDDEN"]);
  await dock.dock("notes");
  await covers(app.id);
  dock.xdotool("windowunmap", app.id);
  await eventually(() => dock.screenOf("notes")).toContain("Its window was closed.");
  expect(dock.place(app.id)).toBe(null);
  dock.xdotool("windowmap", app.id);
  await dock.switchTo("notes");
  await covers(app.id);

  // The same agent says so in another project too.
  const workspace = instance.file("other");
  mkdirSync(workspace);
  const there = dock.request("action.run", { workspace, action: "agent.dock", agent: "missing" });
  await expect(there).rejects.toThrow("No window has");
  expect(await dock.screenOf("missing", workspace)).toContain("No window has");
});

// openbox gives such a window no WM_STATE until it is first seen.
test("a window that opened on another desktop docks, and goes back there", async () => {
  const dock = await attached([notes]);
  const { app, covers, xprop } = dock;
  dock.xdotool("windowunmap", app.id);
  await eventually(dock.stack).not.toContain(app.id);
  xprop(app.id, "-f", "_NET_WM_DESKTOP", "32c", "-set", "_NET_WM_DESKTOP", "1");
  dock.xdotool("windowmap", app.id);
  await eventually(dock.stack).toContain(app.id);

  for (const _ of ["once", "again"]) {
    await dock.dock("notes");
    await covers(app.id);
    await dock.undock("notes");
    expect(dock.stack()).toContain(app.id);
    expect(xprop(app.id, "_NET_WM_DESKTOP")).toContain("= 1");
  }
});

test("with no display, it says so and starts nothing", async () => {
  const instance = new Instance({ agents: [{ ...notes, command: "touch", args: ["started"] }] });
  const { code, stderr } = await instance.cli(["agents", "dock", "notes"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("DISPLAY is not set")]);
  expect(existsSync(instance.file("started"))).toBe(false);
});
