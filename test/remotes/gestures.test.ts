// A real mouse on this machine's X server, and agents behind a real sshd.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { modelAgent, script, scriptedServer } from "../chat/model-rig.js";
import { openDesktop } from "../support/desktop.js";
import { statusAgent } from "../support/instance.js";
import { isSheet, screenshot } from "../support/screenshot.js";
import { standIn } from "../support/stand-in.js";
import { openTerminal } from "../support/terminal.js";
import { joined } from "./rig.js";

const strokes = {
  right: line([300, 300], [600, 300]),
  left: line([600, 300], [300, 300]),
  up: line([400, 500], [400, 200]),
  down: line([400, 200], [400, 500]),
  upDown: [...line([400, 400], [400, 200]), ...line([400, 200], [400, 400])],
};
/** How long a user takes to look at the hint. */
const glanceMs = 400;

async function atDesk(bindings, farAgents) {
  const desktop = await openDesktop();
  const rig = await joined({
    near: {
      gestures: { cooldownMs: 0, bindings },
      env: { DISPLAY: desktop.display },
      prepare(near) {
        standIn(near.file("bin"), "notify-send", 'echo "$*" >> "$HOME/notified"');
        near.write(".profile", "PATH=$HOME/bin:$PATH");
      },
    },
    far: { agents: farAgents },
  });
  await rig.stateWhere(({ input }) => input.backend === "x11");
  const terminal = openTerminal(rig.near, [], { cwd: rig.near.project });
  await terminal.shows("I am near1");
  const handled = async () => (await rig.nextEvent("gesture.handled")).payload;
  async function draw(stroke) {
    await desktop.mouse.draw(stroke);
    return handled();
  }
  return { ...rig, desktop, terminal, handled, draw };
}

test("swipes go to another machine and through its agents, and act on nothing here while they are there", async () => {
  const bindings = {
    "swipe-up": "workspace.next",
    "swipe-down": { action: "prompt", agent: "far2", prompt: "see {clipboard}" },
    "swipe-left": { action: "run", command: ["touch", "ran"] },
    "up-down": "undo",
  };
  const rig = await atDesk(bindings, ["far1", "far2"].map(statusAgent));
  const { near, far, client, terminal, draw, workspace } = rig;

  expect(await draw(strokes.up)).toMatchObject({ outcome: "done", message: "→ box:app" });
  await terminal.shows("[1 far1]");
  expect(await draw(strokes.right)).toMatchObject({ message: "→ far2", undoable: true });
  await terminal.shows("[2 far2]");
  expect((await far.json(["status"])).activeAgent).toBe("far2");
  expect((await client.request("state.get", {})).activeAgent).toBe("near1");

  // The clipboard is this desktop's, and what is in it stays text over there.
  writeFileSync(near.file("copied"), "{reply} 好");
  near.spawn("xclip", ["-selection", "clipboard", "-quiet", near.file("copied")]);
  const clipboard = async () => {
    const { stdout, exited } = near.spawn("xclip", ["-selection", "clipboard", "-o"]);
    await exited;
    return stdout.items.join();
  };
  await expect.poll(clipboard).toBe("{reply} 好");
  expect(await draw(strokes.down)).toMatchObject({ outcome: "done" });
  await terminal.shows("far2: see {reply} 好");

  expect(await draw(strokes.left)).toMatchObject({ outcome: "done" });
  await expect
    .poll(() => rig.events.items.find(({ topic }) => topic === "run.finished"))
    .toMatchObject({ workspace, payload: { code: 0 } });
  expect([far, near].map(({ project }) => existsSync(join(project, "ran")))).toEqual([true, false]);

  expect(await draw(strokes.upDown)).toMatchObject({ message: "Undone: → far1" });
  await terminal.shows("[1 far1]");

  rig.network.cut();
  await rig.untilBox("unreachable");
  expect(await draw(strokes.right)).toMatchObject({
    outcome: "refused",
    message: expect.stringContaining("box is out of reach"),
  });
  expect(await draw(strokes.up)).toMatchObject({ outcome: "done", message: "→ app" });
  await terminal.shows("[1 near1]");
  expect(await draw(strokes.up)).toMatchObject({ message: "No other workspace is open" });
});

test("an agent there calls the user here, once, and strokes bring it up and approve what the hint showed", async () => {
  const server = await scriptedServer();
  const rig = await atDesk({ "swipe-right": "agent.approve" }, [
    statusAgent("far1"),
    modelAgent("model", server),
  ]);
  const { near, far, client, terminal, desktop, workspace, stateWhere } = rig;
  const prompt = script(server, [{ tool: "run", input: { command: "touch allowed" } }], ["Over."]);
  await client.request("turn.start", { agent: "model@box", prompt });
  const { attention } = await stateWhere((state) => state.attention[0]?.request);
  expect(attention).toMatchObject([{ workspace, agentId: "model", reason: "blocked" }]);
  const notified = () =>
    existsSync(near.file("notified")) ? readFileSync(near.file("notified"), "utf8") : "";
  await expect.poll(notified).toContain("model needs you in box:app");

  // Out of reach it cannot be helped, so it leaves the queue until the link is back.
  rig.network.cut();
  await stateWhere((state) => state.attention.length === 0);
  await rig.mend();
  expect((await stateWhere((state) => state.attention.length > 0)).attention).toEqual(attention);

  expect(await rig.draw(strokes.upDown)).toMatchObject({ message: "→ model in box:app" });
  await terminal.shows("touch allowed");
  await desktop.mouse.drag(strokes.right);
  await expect
    .poll(async () => (await screenshot(desktop.display)).find(isSheet).height)
    .toBeGreaterThan(80);
  await delay(glanceMs);
  await desktop.mouse.release();
  expect(await rig.handled()).toMatchObject({ outcome: "done", message: "Approved on box" });
  await terminal.shows("Over.");
  expect(existsSync(join(far.project, "allowed"))).toBe(true);
  await stateWhere((state) => state.attention.length === 0);
  expect(notified().match(/needs you/g)).toHaveLength(1);
});
