// An old host meets a new service. Each `host-` fixture is what a host said after an outage, with
// the notes that its service had left. Its process ids belong to nobody.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { identityOf } from "../../src/agents/folder-identity.js";
import { now } from "../../src/platform/clock.js";
import { Wire } from "../../src/platform/wire.js";
import { Database } from "../../src/store/database.js";
import { Feed } from "../support/feed.js";
import { Instance } from "../support/instance.js";

/** Says what was recorded, and returns the orders that it gets. */
async function playHost(instance, [welcome, ...reports]) {
  const orders = new Feed();
  const server = createServer((socket) => {
    const wire = new Wire(socket, (order) => {
      const { type, run, id } = order;
      orders.push(order);
      const exit = { type: "exit", reason: "stopped", code: null, seq: 1000, at: now() };
      if (type === "claim") wire.send(welcome);
      if (type === "attach") for (const one of reports) if (one.run === run) wire.send(one);
      if (type === "modes") wire.send({ type: "reply", id, value: null });
      if (type === "stop") wire.send({ type: "entry", run, entry: exit });
      if (type === "end") wire.end();
    });
  });
  const socket = instance.file("host");
  await once(server.listen(socket), "listening");
  onTestFinished(() => void server.close());
  instance.write("service.host", { pid: welcome.pid, birthMark: null, socket });
  return orders;
}

test.each(readdirSync("test/fixtures").filter((name) => name.startsWith("host-")))(
  "the agents of %s are taken over",
  async (format) => {
    const instance = new Instance({ agents: ["talker", "hermes", "bash"].map((id) => ({ id })) });
    const read = (name) =>
      readFileSync(`test/fixtures/${format}/${name}`, "utf8")
        .replaceAll("$WORKSPACE", instance.home)
        .replaceAll("$IDENTITY", identityOf(instance.home));
    new Database(instance.file("history.db")).close();
    new Sqlite(instance.file("history.db")).exec(read("rows.sql"));
    const began = now() - 10_000;
    const shifted = (key, value) =>
      value && /At$|^at$|deadline/.test(key) ? began + value : value;
    const reports = read("reports.jsonl").trimEnd().split("\n");
    const orders = await playHost(
      instance,
      reports.map((line) => JSON.parse(line, shifted)),
    );

    const { client } = await instance.serve();
    const typed = () =>
      orders.items.filter(({ type }) => type === "write").map(({ base64 }) => atob(base64));
    await orders.until(() => typed().length > 0);
    const turnsOf = async (agent) => (await instance.json(["history", agent])).turns;
    expect(await turnsOf("talker")).toMatchObject([
      { status: "done", reply: "at the gate\ntalker: gate" },
      { prompt: "queued", status: "running" },
    ]);
    expect((await turnsOf("hermes"))[1]).toMatchObject({ origin: "typed", reply: "typed" });

    const late = { agent: "bash", prompt: "ours", timeoutSeconds: 0.1 };
    expect((await client.request("agent.ask", late)).message).toContain("the user has typed");
    const stamp = { typist: "typist", seq: 7 };
    await client.request("terminal.write", { agent: "bash", data: "echo half", stamp });
    expect(typed()).toEqual(["queued\r"]);
    expect(orders.items.filter(({ type }) => type === "spawn" || type === "forget")).toEqual([]);
  },
);

test("a host with a protocol that the service does not speak is ended, and agents start anew", async () => {
  const instance = new Instance();
  const welcome = {
    type: "welcome",
    protocol: 99,
    pid: 5e6,
    version: "9.0.0",
    runs: [],
    notes: {},
  };
  const orders = await playHost(instance, [welcome]);
  const { service, client } = await instance.serve();
  expect(orders.items).toEqual([{ type: "claim" }, { type: "end" }]);
  expect(service.stderr.items[0]).toContain("flickmux 9.0.0 cannot work with this one");
  expect((await client.request("agent.switch", { agent: "one" })).pid).toBeGreaterThan(0);
});
