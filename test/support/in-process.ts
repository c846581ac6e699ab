// Workspaces, agents and tasks in this process: a real database, and drivers that the test plays.
import { join } from "node:path";
import { setImmediate as settle } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { parseAgentsFile } from "../../src/config/agents.js";
import { takeOver } from "../../src/service/succession.js";
import { Backlog } from "../../src/store/backlog.js";
import { Cards } from "../../src/store/cards.js";
import { Database } from "../../src/store/database.js";
import { History } from "../../src/store/history.js";
import { Instances } from "../../src/store/instances.js";
import { Ledger } from "../../src/store/ledger.js";
import { Seats } from "../../src/store/seats.js";
import { Tasks } from "../../src/tasks/tasks.js";
import { Meter } from "../../src/usage/meter.js";
import { Workspaces } from "../../src/workspaces/workspaces.js";
import { Feed } from "./feed.js";
import { scratchFolder } from "./instance.js";

export { settle };

/** An agent with no terminal. It takes each prompt at once, and ends a turn when it is told to. */
class PlayedDriver {
  hooks = true;
  behindAt = null;
  inTheWay = null;

  constructor({ instance, listener }, origin, sent) {
    Object.assign(this, { instance, listener, origin, sent });
    if ("env" in origin) queueMicrotask(() => this.status("idle"));
  }

  status(state, message = "") {
    this.listener.signal({ type: "status", state, message, id: "" });
  }

  /** Resolves when all that follows from it has happened. */
  reply(text) {
    this.listener.signal({ type: "reply", text });
    this.status("done");
    return settle();
  }

  obstacle() {
    return this.inTheWay;
  }

  submit({ prompt }) {
    this.sent.push(`${this.instance.id}: ${prompt}`);
    queueMicrotask(() => {
      this.listener.signal({ type: "prompt", text: prompt });
      this.status("working");
    });
  }

  interrupt() {
    this.listener.signal({ type: "interrupted" });
    this.status("idle");
  }

  stop() {
    queueMicrotask(() => this.listener.exit("stopped", null));
  }

  checkpoint() {
    return {};
  }
}

/** The host's notes, which pass through JSON as they do on its socket. */
class MemoryHost {
  kept;
  isDead = false;
  #composers = new Map();

  constructor(inherited) {
    this.inherited = inherited;
    this.kept = new Map(inherited);
  }

  note(key, compose) {
    this.#composers.set(key, compose);
    queueMicrotask(() => this.#send(key));
  }

  noteAhead(key, value) {
    this.#composers.set(key, () => value);
    this.#send(key);
  }

  #send(key) {
    const value = this.#composers.get(key)();
    if (this.isDead || value === undefined) return;
    if (value === null) this.kept.delete(key);
    else this.kept.set(key, JSON.parse(JSON.stringify(value)));
  }

  dropUnattached() {}
}

export async function inProcess({
  observers = [],
  folder = scratchFolder(),
  notes = new Map(),
  sent = [],
  /** More of agents.json. */
  file: more = {},
  diffOf = () => null,
} = {}) {
  const listed = ["a", "b"].map((id) => ({ id, command: id, delegable: true }));
  const file = JSON.stringify({ notifications: false, agents: listed, ...more });
  const config = parseAgentsFile(join(folder, "agents.json"), file, {});
  const database = new Database(join(folder, "history.db"));
  const [history, seats, cards] = [History, Seats, Cards].map((Table) => new Table(database));
  const backlog = new Backlog(database);
  const host = new MemoryHost(notes);
  const events = new Feed();
  const publish = (topic, payload) => events.push({ topic, payload: structuredClone(payload) });
  const ledger = new Ledger(database);
  const meter = new Meter(ledger, backlog, () => config, publish);
  const drivers = {};
  const workspaces = new Workspaces(folder, config.agents, {
    environmentOf: () => ({}),
    isLocalOnly: () => false,
    drive: (context, origin) => {
      drivers[context.instance.id] = new PlayedDriver(context, origin, sent);
      return drivers[context.instance.id];
    },
    instances: new Instances(database),
    observers: [meter, ...observers],
    ...{ host, history, seats, backlog, publish },
  });
  const settings = () => config.delegation;
  const { signal } = new AbortController();
  const spentBy = (task, since) => meter.spentBy(task, since);
  const stores = [cards, history, backlog];
  const tasks = new Tasks(...stores, workspaces, settings, publish, signal, spentBy, diffOf);
  await takeOver({ workspaces, tasks, history, seats, host });
  for (const agent of workspaces.agents) agent.goOn();
  onTestFinished(() => meter.close().then(() => database.close()));

  const [a, b] = workspaces.agents;
  return {
    ...{ folder, workspaces, tasks, history, events, drivers, sent, a, b, ledger, meter },
    /** Resolves once the prompt is sent or waits. Its `result` comes later. */
    async ask(agent, prompt, terms = {}) {
      const ask = agent.ask({ prompt, origin: "asked", ...terms });
      await settle();
      return ask;
    },
    /** As `history.delete` does. */
    deleteSession(agent) {
      const { id } = agent.conversation.session;
      history.deletions.hideSession(id);
      agent.turns.forgetSession(id);
      return tasks.finishDeletions();
    },
    /** The next service, after this one was killed in this very tick. A power cut loses the notes. */
    crash({ powerCut = false } = {}) {
      host.isDead = true;
      for (const agent of workspaces.agents) agent.turns.pump = () => {};
      const notes = powerCut ? new Map() : host.kept;
      return inProcess({ observers, folder, sent, notes, file: more, diffOf });
    },
  };
}
