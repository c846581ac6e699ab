import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { connect } from "../../src/client/index.js";
import { openDesktop } from "../support/desktop.js";
import { Feed } from "../support/feed.js";
import { Instance, statusAgent } from "../support/instance.js";
import { pick, random, size, timeout } from "./size.js";

const ids = ["a", "b", "c"];
const swipes = {
  "swipe-right": line([200, 400], [600, 400], 2),
  "swipe-left": line([600, 400], [200, 400], 2),
};

function footprint(pids) {
  const sum = (read) => pids.reduce((total, pid) => total + read(`/proc/${pid}`), 0);
  return {
    mib: sum((at) => /VmRSS:\s*(\d+)/.exec(readFileSync(`${at}/status`, "utf8"))[1] / 1024),
    descriptors: sum((at) => readdirSync(`${at}/fd`).length),
  };
}

/** A subscriber in a process of its own, so that it can be stopped outright. */
async function startFollower(instance) {
  const { child, stdout } = instance.spawn(process.execPath, [resolve("test/soak/follower.mjs")]);
  await stdout.next();
  return {
    stall: (stalled) => child.kill(stalled ? "SIGSTOP" : "SIGCONT"),
    async report() {
      child.stdin.write("\n");
      return JSON.parse(await stdout.next());
    },
  };
}

test("gestures and turns, with subscribers that come, go and stall", { timeout }, async () => {
  const { display, mouse } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display } });
  instance.write("agents.json", { notifications: false, agents: ids.map(statusAgent) });
  const { client, events } = await instance.serve();
  const stateNow = () => client.request("state.get", {});
  const pids = [client.connection.pid, (await stateNow()).input.pid];
  const many = (count, make) => Promise.all(Array.from({ length: count }, make));

  const steady = await many(8, async () => {
    const [heard, subscriber] = [new Feed(), await connect({ home: instance.home })];
    await subscriber.onGesture(({ topic, payload }) => {
      if (topic === "gesture.recognized") heard.push(payload.name);
    });
    return heard;
  });
  async function visit() {
    const visitor = { client: await connect({ home: instance.home }), state: null };
    await visitor.client.follow((state) => {
      visitor.state = state;
    });
    await visitor.client.openTerminal({ cols: 80 + pick([0, 20]), rows: 24 }, () => {});
    return visitor;
  }
  const visitors = await many(8, visit);
  const stallers = await many(4, () => startFollower(instance));
  // This one sleeps through everything, so the last events that it is sent are lost too.
  const [sleeper, ...nappers] = stallers;

  const drawn = [];
  const samples = [];
  const gesturesPerTurn = size.gestures / size.turns;
  sleeper.stall(true);
  try {
    for (let turn = 1; turn <= size.turns; turn++) {
      const [agent, prompt] = [pick(ids), `turn ${turn} 你好`];
      const asked = client.request("agent.ask", { agent, prompt });
      for (let count = 0; count < gesturesPerTurn; count++) {
        drawn.push(pick(Object.keys(swipes)));
        await mouse.draw(swipes[drawn.at(-1)], { stepMs: 0 });
        await steady[0].until(() => steady[0].items.length >= drawn.length);
      }
      expect(await asked).toMatchObject({ status: "done", reply: `${agent}: ${prompt}` });
      visitors.shift().client.close();
      visitors.push(await visit());
      if (random() < 0.2) pick(nappers).stall(random() < 0.5);
      if (turn % (size.turns / 10) === 0) samples.push(footprint(pids));
    }
    const handled = () => events.items.filter(({ topic }) => topic === "gesture.handled");
    await expect.poll(() => handled().length).toBe(drawn.length);
  } finally {
    for (const staller of stallers) staller.stall(false);
  }

  for (const heard of steady) await expect.poll(() => heard.items).toEqual(drawn);
  const agrees = (copy) => expect.poll(async () => expect(await copy()).toEqual(await stateNow()));
  for (const visitor of visitors) await agrees(() => visitor.state).toBeDefined();
  for (const one of stallers) await agrees(async () => (await one.report()).state).toBeDefined();
  expect((await sleeper.report()).snapshots).toBeGreaterThan(0);

  console.log(`MiB at each tenth: ${samples.map(({ mib }) => mib.toFixed(0))}`);
  console.log(`Descriptors: ${samples.map(({ descriptors }) => descriptors)}`);
  // The least of several, because garbage comes and goes and a leak does not.
  const growth = (key) => {
    const least = (part) => Math.min(...part.map((sample) => sample[key]));
    return least(samples.slice(7)) - least(samples.slice(4, 7));
  };
  expect(growth("descriptors")).toBeLessThan(10);
  expect(growth("mib")).toBeLessThan(25);
});
