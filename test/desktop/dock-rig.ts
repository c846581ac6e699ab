// Desktop agents under openbox, looked at with X's own tools.
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { connect } from "../../src/client/index.js";
import { PATIENT, run } from "../mouse-hook/programs.js";
import { isRunning, processesWith, scratchFolder, shellAgent } from "../support/instance.js";
import { offlineFlags } from "./browser.js";
import { openOffice } from "./office.js";

export const eventually = (read) => expect.poll(read, { ...PATIENT, interval: 50 });

export const notes = { id: "notes", kind: "desktop", window: { class: "Notes" } };

/** A chat application as Electron would make it: Chromium with one page and no bars. */
export function chat() {
  const page = "<title>The chat</title><textarea autofocus oninput='document.title+=event.data'>";
  const profile = `--user-data-dir=${scratchFolder()}`;
  // It outlives flickmux, which started it. Every process of it names its profile.
  onTestFinished(async () => {
    const running = () =>
      readdirSync("/proc").filter((pid) => procFile(pid, "cmdline").includes(profile));
    await eventually(() => running().filter((pid) => isRunning(pid) && end(pid))).toEqual([]);
  });
  return {
    ...{ id: "chat", kind: "desktop", window: { class: "chromium", title: "The chat" } },
    command: "chromium",
    args: [
      ...offlineFlags.filter((flag) => flag !== "--start-maximized"),
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...[profile, `--app=data:text/html,${page}`],
    ],
  };
}

export async function openDock(apps, gestures = {}) {
  const agents = [shellAgent("one"), ...apps];
  const office = await openOffice(gestures, { agents });
  const { desktop, instance } = office;
  const mine = () => processesWith(`FLICKMUX_HOME=${instance.home}`);
  const named = (name) => mine().filter((pid) => procFile(pid, "comm").trim() === name);
  const xprop = (id, ...names) => run(desktop, "xprop", ["-id", String(id), ...names]);
  const info = (id) => run(desktop, "xwininfo", ["-id", String(id)]);
  const listed = (name) =>
    (run(desktop, "xprop", ["-root", name]).match(/0x\w+/g) ?? []).map(Number);
  const bounds = (id) => {
    const text = info(id);
    const [x, y, width, height] = ["left X", "left Y", "Width", "Height"].map((label) =>
      Number(new RegExp(`${label}: +(-?\\d+)`).exec(text)[1]),
    );
    return { x, y, width, height };
  };
  const isShown = (id) => info(id).includes("IsViewable");
  /** Of whichever service runs now. */
  async function request(method, fields) {
    const client = await connect({ home: instance.home, workspace: instance.home });
    return client.request(method, fields).finally(() => client.close());
  }

  return {
    ...office,
    ...{ agents, xprop, bounds, isShown, named, request },
    configure(file) {
      instance.write("agents.json", file);
      return request("config.reload", {});
    },
    switchTo: (agent) => request("agent.switch", { agent }),
    dock: async (agent) => (await request("action.run", { action: "agent.dock", agent })).message,
    undock: (agent) => request("action.run", { action: "agent.undock", agent }),
    stack: () => listed("_NET_CLIENT_LIST_STACKING"),
    /** Waits for it. A window leaves the list for a moment as it is docked. */
    titled: (text) =>
      vi.waitFor(() => {
        const found = listed("_NET_CLIENT_LIST").find((id) => xprop(id, "WM_NAME").includes(text));
        expect(found).toBeDefined();
        return found;
      }, PATIENT),
    /** Where it is, or null while it is hidden. */
    place: (id) => (isShown(id) ? bounds(id) : null),
    /** All that docking may change. */
    looks: (id) => ({
      place: isShown(id) ? bounds(id) : null,
      state: (xprop(id, "_NET_WM_STATE").match(/_NET_WM_STATE_\w+/g) ?? []).sort(),
      properties: xprop(
        id,
        ...["WM_NORMAL_HINTS", "_MOTIF_WM_HINTS", "WM_TRANSIENT_FOR", "_NET_WM_DESKTOP"],
        ...["_NET_FRAME_EXTENTS", "WM_STATE"],
      ).replaceAll("no such atom on any window", "not found"),
    }),
    /** As a user's script would manage windows. */
    xdotool: (...args) => run(desktop, "xdotool", args.map(String)),
    async activate(id) {
      run(desktop, "xdotool", ["windowactivate", String(id)]);
      await eventually(office.focusedId).toBe(id);
    },
    async cli(...args) {
      const { code, stdout, stderr } = await instance.cli(args);
      expect(code, stderr).toBe(0);
      return stdout;
    },
    screenOf: async (agent, workspace = instance.home) =>
      (await request("terminal.read", { agent, workspace })).data.replaceAll("\n", ""),
    async swipeOn(id, dx) {
      const { x, y, width, height } = bounds(id);
      const from = [x + Math.round(width / 2), y + Math.round(height / 2)];
      await desktop.mouse.draw(line(from, [from[0] + dx, from[1]]));
    },
  };
}

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function end(pid) {
  try {
    return process.kill(Number(pid), "SIGKILL");
  } catch {
    return false;
  }
}

/** Of flickmux_dock's two processes, the one that holds the windows, and the one that guards it. */
export function keeperAndGuard(pids) {
  const childrenOf = (pid) => procFile(pid, `task/${pid}/children`);
  return pids.toSorted((a, b) => childrenOf(a).length - childrenOf(b).length).map(Number);
}
