import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { BUTTON, line } from "../../bench/desktop/index.js";
import { acrossRestarts, connect } from "../../src/client/index.js";
import { strokeAlong } from "../../src/protocol/outlines.js";
import { openDesktop } from "../support/desktop.js";
import { Instance, processesWith, statusAgent } from "../support/instance.js";
import { pick, random, size, timeout } from "./size.js";

const ids = ["a", "b", "c"];
const victims = ["service", "service", "host", "input", "agent"];
const right = line([200, 400], [600, 400]);

/** Its background job ignores the hang-up, so only flickmux can end it. */
function stubbornAgent(id, log) {
  const { command, args } = statusAgent(id);
  const script = `trap '' HUP; sleep 86400 & exec "$@"`;
  return {
    id,
    command: "sh",
    args: ["-c", script, id, command, ...args],
    env: { PROMPT_LOG: log },
  };
}

function sessionIdOf(pid) {
  try {
    return Number(readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1).split(" ")[3]);
  } catch {
    return null;
  }
}

function scribble() {
  const corners = Array.from({ length: 5 }, () => [random() * 500, random() * 500]);
  return strokeAlong(corners.slice(1).flatMap((to, at) => line(corners[at], to, 8)));
}

test("kill -9 at random moments loses nothing that was acknowledged", { timeout }, async () => {
  const { display, mouse, probe } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display } });
  const log = instance.file("prompts.log");
  const agents = ids.map((id) => stubbornAgent(id, log));
  instance.write("agents.json", { notifications: false, agents });
  let served = await instance.serve();
  const acknowledged = { replies: new Map(), gestures: [] };
  const relays = [];
  let count = 0;
  let busy = false;
  const kills = Object.fromEntries(victims.map((victim) => [victim, 0]));
  const ownProcesses = () => processesWith(`FLICKMUX_HOME=${instance.home}`);
  const sessionOf = (leader) => ownProcesses().filter((pid) => sessionIdOf(pid) === leader);

  /** As `flickmux ask` does. It fails only if no service comes back. */
  function ask(client, agent) {
    const request = { agent, prompt: `prompt ${++count}`, turnId: randomUUID() };
    return acrossRestarts(client, async (service, again) => {
      const waited =
        again &&
        (await service
          .request("turn.wait", request)
          .catch((error) => (error.code === "not_found" ? null : Promise.reject(error))));
      const { status, reply } = waited || (await service.request("agent.ask", request));
      acknowledged.replies.set(request.turnId, { prompt: request.prompt, status, reply });
      return { status, reply, expected: `${agent}: ${request.prompt}` };
    });
  }

  /** Unless the agent or its host was killed, a kill must not cost a turn. */
  async function keepAsking(client, agent, mayEnd) {
    while (busy) {
      const { status, reply, expected } = await ask(client, agent);
      if (!mayEnd || status === "done") expect([status, reply]).toEqual(["done", expected]);
      else expect(status).toBe("exited");
    }
  }

  async function keepRelaying(client) {
    while (busy) {
      const hops = [{ agent: pick(ids) }, { agent: pick(ids) }];
      const order = { hops, prompt: `relay ${++count}`, cardId: randomUUID() };
      const task = await acrossRestarts(client, async (service) => {
        const { taskId } = await service.request("task.start", order);
        return service.request("task.wait", { task: taskId });
      });
      const expected = `${hops[1].agent}: ${hops[0].agent}: ${order.prompt}`;
      relays.push({ ...task, expected });
    }
  }

  async function saveGesture(client, name) {
    const saved = await client.request("gestures.save", { name, strokes: [scribble()] }).then(
      () => true,
      (error) => void expect(error.code).toMatch(/not_running|input_unavailable/),
    );
    if (saved) acknowledged.gestures.push(name);
  }

  /** The window gets a click whole, and what it had of the stroke that was cut is not left down. */
  async function expectClick() {
    await mouse.click([700, 300]);
    const seen = [];
    while (!seen.some(({ type, x }) => type === "release" && x === 700))
      seen.push(...(await probe.take(1)));
    const click = { detail: BUTTON.right, x: 700, y: 300 };
    expect(seen.filter(({ x }) => x === 700)).toEqual([
      { type: "press", ...click },
      { type: "release", ...click },
    ]);
    expect(seen.at(-3)?.type).not.toBe("press");
  }

  for (let kill = 0; kill < size.kills; kill++) {
    const victim = victims[kill % victims.length];
    const client = await connect({ home: instance.home });
    await Promise.all(ids.map((agent) => client.request("agent.switch", { agent })));
    const before = await client.request("state.get", {});
    const pid = {
      service: client.connection.pid,
      host: instance.hostPid,
      input: before.input.pid,
      agent: pick(before.agents).pid,
    }[victim];

    const mayEnd = victim === "host" || victim === "agent";
    kills[victim]++;
    busy = true;
    const work = Promise.all([
      ...ids.map((agent) => keepAsking(client, agent, mayEnd)),
      keepRelaying(client),
      delay(random() * 300).then(() => saveGesture(client, `g${kill}`)),
      delay(random() * 300).then(() => mouse.draw(right)),
    ]);
    await delay(random() * 400);
    process.kill(pid, "SIGKILL");
    busy = false;
    if (victim === "service") served = await instance.serve();
    await work;
    client.close();

    for (const { status, reply, expected } of relays.splice(0))
      if (!mayEnd || status === "done") expect([status, reply]).toEqual(["done", expected]);
    const pidsOf = ({ agents }) => agents.map((agent) => agent.pid);
    if (!mayEnd)
      expect(pidsOf(await served.client.request("state.get", {}))).toEqual(pidsOf(before));
    if (victim === "host") await expect.poll(() => pidsOf(before).flatMap(sessionOf)).toEqual([]);
    await served.stateWhere(
      ({ input, agents }) =>
        input.backend === "x11" && ![input, ...agents].some((one) => one.pid === pid),
    );
    await expectClick();
    // A subscriber misses what comes before it has reconnected, and only a new one knows when that is.
    const { client: listener, gestures } = await instance.observe();
    await mouse.draw(line([600, 400], [200, 400]));
    await gestures.next(
      ({ topic, payload }) => topic === "gesture.recognized" && payload.name === "swipe-left",
    );
    listener.close();
  }

  await instance.cli(["stop"]);
  await expect.poll(ownProcesses).toEqual([]);
  const database = new Sqlite(instance.file("history.db"));
  expect(database.prepare("PRAGMA integrity_check").all()).toEqual([{ integrity_check: "ok" }]);
  database.exec("INSERT INTO turn_text (turn_text, rank) VALUES ('integrity-check', 1)");
  const rows = database.prepare("SELECT id, prompt, status, reply FROM turns").all();
  expect(rows.filter(({ status }) => status === "queued" || status === "running")).toEqual([]);
  const stored = new Map(rows.map(({ id, ...turn }) => [id, turn]));
  for (const [id, turn] of acknowledged.replies) expect(stored.get(id)).toEqual(turn);

  const { gestures } = await instance.json(["gestures"]);
  expect(gestures.map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged.gestures));
  const sent = readFileSync(log, "utf8").trimEnd().split("\n");
  expect(new Set(sent).size).toBe(sent.length);
  expect(acknowledged.replies.size).toBeGreaterThan(size.kills);
  expect(acknowledged.gestures.length).toBeGreaterThan(size.kills / 3);
  console.log(
    `${size.kills} kills ${JSON.stringify(kills)}, ${acknowledged.replies.size} turns, ${acknowledged.gestures.length} gestures saved`,
  );
});
