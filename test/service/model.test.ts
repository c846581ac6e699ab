// Drives a real service, PTYs and database through seeded random orders of what users do, and holds
// it to a model of what was asked for. MODEL_SEEDS=4,5,6 picks other orders.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Instance } from "../support/instance.js";

const seeds = (process.env.MODEL_SEEDS ?? "1,2").split(",").map(Number);
const agents = ["a", "b"];
const weights = {
  ask: 8,
  submit: 3,
  relay: 6,
  type: 3,
  enter: 3,
  answer: 6,
  withdraw: 3,
  cancel: 5,
  interrupt: 1,
  kill: 1,
  restartAgent: 1,
  settle: 10,
};

const step = fc.record({
  does: fc.constantFrom(...Object.entries(weights).flatMap(([name, n]) => Array(n).fill(name))),
  place: fc.nat(1),
  agent: fc.constantFrom(...agents),
  // For each hop: quick, slow, a dialog, an error or an exit.
  plan: fc.string({ unit: fc.constantFrom(..."qqqqssssdddex"), minLength: 3, maxLength: 3 }),
  pick: fc.nat(),
});

/** What was asked for and what was seen, beside the service that is running now. */
class World {
  instance = new Instance();
  folders = [this.instance.home, this.instance.file("second")];
  /** Accepted prompts by their text: where each hop of one belongs. */
  routes = new Map();
  answers = [];
  /** The ids of the turns that had begun when a cancel was acknowledged, by the prompt's text. */
  cancels = new Map();
  /** Every form in which a turn or a card has been seen ended, by its id. */
  endings = { turn: new Map(), card: new Map() };
  feeds = [];
  count = 0;
  served;

  constructor() {
    mkdirSync(this.folders[1]);
    const puppet = `stty -echo; exec "${process.execPath}" "${resolve("test/support/puppet.mjs")}"`;
    const env = { LINE_LOG: this.instance.file("lines.log") };
    this.instance.write("agents.json", {
      notifications: false,
      agents: agents.map((id) => ({
        id,
        command: "sh",
        args: ["-c", puppet],
        env,
        silenceMs: 60_000,
      })),
    });
  }

  request = (method, payload) => this.served.client.request(method, payload);

  async start(signal) {
    if (signal) {
      await this.stored();
      this.served.service.child.kill(signal);
      await this.served.service.exited;
    }
    this.served = await this.instance.serve();
    this.feeds.push(this.served.events);
  }

  newPrompt(workspace, hops, plan) {
    const prompt = `p${++this.count}:${plan}`;
    this.routes.set(prompt, { workspace, hops });
    return prompt;
  }

  /** Reads all that is stored, and notes what has ended. */
  async stored() {
    const { sessions } = await this.request("history.list", { all: true });
    const turns = [];
    for (const { id, workspace, agentId } of sessions) {
      const got = await this.request("history.get", { session: id });
      turns.push(...got.turns.map((turn) => ({ ...turn, workspace, agentId })));
    }
    const cards = [];
    for (const { taskId } of (await this.request("task.list", { all: true, limit: 999 })).tasks)
      cards.push(...(await this.request("task.get", { task: taskId })).task.cards);
    for (const turn of turns) this.note("turn", turn);
    for (const card of cards) this.note("card", card);
    return { turns, cards };
  }

  note(kind, { id, status, reply, endedAt }) {
    if (!endedAt) return;
    const forms = this.endings[kind].get(id) ?? new Set();
    this.endings[kind].set(id, forms.add(JSON.stringify({ status, reply, endedAt })));
  }

  async seats() {
    const { workspaces } = await this.request("workspace.list", {});
    return workspaces.flatMap(({ folder, agents }) =>
      agents.map(({ id, ...status }) => ({ ...status, seat: { workspace: folder, agent: id } })),
    );
  }

  /** Keys for an agent that has ended are refused, as they should be. */
  keys = (seat, data) =>
    this.request("terminal.write", { ...seat, data }).catch(only("agent_not_running"));
}

const only = (code) => (error) => {
  if (error.code !== code) throw error;
};
const oneOf = (list, pick) => list[pick % list.length];

const moves = {
  async ask(world, { seat, plan }) {
    const prompt = world.newPrompt(seat.workspace, [seat.agent], plan);
    const turnId = `turn-of-${prompt}`;
    const answer = world.request("agent.ask", { ...seat, prompt, turnId, waitOnDialog: true });
    world.answers.push(answer.catch(only("not_running")));
    await world.served.events.until(() =>
      world.served.events.items.some(({ payload }) => payload.id === turnId),
    );
  },
  submit: (world, { seat, plan }) =>
    world.request("draft.submit", {
      ...seat,
      text: world.newPrompt(seat.workspace, [seat.agent], plan),
    }),
  relay(world, { seat: { workspace, agent }, plan }) {
    const hops = [agent, agents.find((id) => id !== agent), agent];
    const prompt = world.newPrompt(workspace, hops, plan);
    return world.request("task.start", {
      workspace,
      prompt,
      hops: hops.map((id) => ({ agent: id })),
    });
  },
  type: (world, { seat }) => world.keys(seat, `u${++world.count}`),
  enter: (world, { seat }) => world.keys(seat, `u${++world.count}\r`),
  async answer(world, { pick }) {
    const asking = oneOf(
      (await world.seats()).filter(({ dialog }) => dialog),
      pick,
    );
    if (asking) await moves.enter(world, asking);
  },
  async withdraw(world, { seat, pick }) {
    const turn = oneOf((await world.request("turn.queue", seat)).turns, pick);
    if (!turn || turn.origin === "delegated") return;
    const { withdrawn } = await world.request("turn.withdraw", { ...seat, turnId: turn.id });
    if (withdrawn) world.cancels.set(turn.prompt, []);
  },
  async cancel(world, { pick }) {
    const { tasks } = await world.request("task.list", { all: true, limit: 999 });
    const task = oneOf(
      tasks.filter(({ status }) => status === "running"),
      pick,
    );
    if (!task) return;
    // Sent together, so that nothing can begin between them unnoticed.
    const [cancelled, { turns }] = await Promise.all([
      world.request("task.cancel", { task: task.taskId }).catch(only("refused")),
      world.request("task.get", { task: task.taskId }),
    ]);
    if (!cancelled) return;
    expect(cancelled.status).toBe("cancelled");
    world.cancels.set(
      task.title,
      turns.filter(({ startedAt }) => startedAt).map(({ id }) => id),
    );
  },
  interrupt: (world, { seat: { workspace } }) =>
    world.request("action.run", { workspace, action: "agent.interrupt" }).catch(only("refused")),
  async kill(world, { pick }) {
    const running = oneOf(
      (await world.seats()).filter(({ pid }) => pid),
      pick,
    );
    try {
      if (running) process.kill(running.pid, "SIGKILL");
    } catch (error) {
      only("ESRCH")(error);
    }
  },
  restartAgent: (world, { seat }) => world.request("agent.restart", seat),
  settle: (world) =>
    expect
      .poll(async () => (await world.seats()).map(({ state }) => state).join(), { interval: 5 })
      .not.toMatch(/starting|working/),
};

/** Answers every dialog and ends every line, until nothing is left to do. */
async function drain(world) {
  async function left() {
    for (const { seat, dialog } of await world.seats()) {
      const [next] = (await world.request("turn.queue", seat)).turns;
      if (dialog || next?.message?.includes("has typed")) await moves.enter(world, { seat });
    }
    const { turns, cards } = await world.stored();
    return [...turns, ...cards].filter(({ endedAt }) => !endedAt);
  }
  await expect.poll(left, { interval: 20, timeout: 60_000 }).toEqual([]);
}

test.each(seeds)(
  "every promise about prompts holds in order %i",
  { timeout: 180_000 },
  async (seed) => {
    const world = new World();
    const steps = fc.sample(step, { seed, numRuns: 150, unbiased: true });
    await world.start();
    for (const [index, { does, place, agent, ...choice }] of steps.entries()) {
      if (index === 50) await world.start("SIGKILL");
      if (index === 100) await world.start("SIGTERM");
      await moves[does](world, { ...choice, seat: { workspace: world.folders[place], agent } });
    }
    await drain(world);
    const { turns, cards } = await world.stored();
    const log = world.instance.file("lines.log");
    const lines = existsSync(log)
      ? readFileSync(log, "utf8")
          .trimEnd()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];

    // A prompt is delivered at most once, whole, as a prompt, and to its own agent.
    const delivered = lines.filter(({ text }) => !/^(u\d+)+$/.test(text));
    for (const line of delivered) {
      const [prompt, ...before] = line.text.split(">");
      const { workspace, hops } = world.routes.get(prompt) ?? { hops: [] };
      expect(line).toEqual({
        workspace,
        agent: hops[before.length],
        as: "prompt",
        text: line.text,
      });
    }
    const texts = delivered.map(({ text }) => text);
    expect(texts).toEqual([...new Set(texts)]);

    // Every accepted prompt has one turn, and its outcome is true.
    for (const prompt of world.routes.keys())
      expect(
        turns.filter((turn) => turn.prompt === prompt),
        prompt,
      ).toHaveLength(1);
    for (const { prompt, status, reply, message, agentId, startedAt } of turns) {
      if (status === "done") expect(reply).toBe(`${prompt}>${agentId}`);
      if (!startedAt || message?.startsWith("not sent")) expect(texts).not.toContain(prompt);
    }
    for (const { turnId, status, reply } of (await Promise.all(world.answers)).filter(Boolean))
      expect(turns.find(({ id }) => id === turnId)).toMatchObject({ status, reply });
    for (const { id, status, reply } of cards.filter((card) => card.status === "done"))
      expect(turns.find((turn) => turn.id === id)).toMatchObject({ status, reply });

    // Nothing is sent after a cancel.
    for (const [prompt, begun] of world.cancels) {
      const sent = turns.filter((turn) => turn.prompt.split(">")[0] === prompt && turn.startedAt);
      expect(sent.map(({ id }) => id).sort(), prompt).toEqual(begun.sort());
    }

    // An end is announced once, and what was stored or announced never changes.
    const announced = world.feeds
      .flatMap(({ items }) => items)
      .filter(({ topic, payload }) => /^(turn|card)\.changed$/.test(topic) && payload.endedAt);
    const keys = announced.map(({ topic, payload }) => `${topic} ${payload.id}`);
    expect(keys).toEqual([...new Set(keys)]);
    for (const { topic, payload } of announced) world.note(topic.slice(0, 4), payload);
    for (const forms of [...world.endings.turn.values(), ...world.endings.card.values()])
      expect([...forms]).toHaveLength(1);

    // The order was one in which things happened.
    expect(turns.map(({ status }) => status)).toEqual(expect.arrayContaining(["done", "exited"]));
    expect(world.cancels.size).toBeGreaterThan(0);
    expect(lines.some(({ as }) => as === "answer")).toBe(true);
  },
);
