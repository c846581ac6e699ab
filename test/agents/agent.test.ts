import { expect, test } from "vitest";
import { inProcess, settle } from "../support/in-process.js";

test("an agent needs no terminal: it starts at a prompt, works and rests", async () => {
  const { a, b, ask, drivers, events } = await inProcess();
  const { result } = await ask(a, "hello");
  await drivers.a.reply("hi");
  expect(await result).toMatchObject({ status: "done", reply: "hi", evidence: "hook" });
  const changes = events.items.filter(({ topic }) => topic === "agent.changed");
  expect(changes.map(({ payload }) => payload.state).join(" ")).toMatch(
    /^starting .*working idle$/,
  );
  expect([a.status.pid, b.state]).toEqual([null, "stopped"]);
});

test("a restart ends the turn, keeps the queue and resumes the conversation", async () => {
  const { a, ask, drivers, sent } = await inProcess();
  const cut = await ask(a, "one");
  drivers.a.listener.hook({ sessionId: "native", signals: [{ type: "prompt", text: "one" }] });
  await ask(a, "two");
  await a.restart();
  await settle();
  expect(await cut.result).toMatchObject({ status: "exited", message: "the agent was stopped" });
  expect(drivers.a.origin.resumeId).toBe("native");
  expect(sent).toEqual(["a: one", "a: two"]);
});

test("an exit ends the queue too, but the loss of the host does not", async () => {
  const { a, ask, drivers, sent } = await inProcess();
  await ask(a, "one");
  const dropped = await ask(a, "two");
  drivers.a.listener.exit("exited with code 3", 3);
  expect(await dropped.result).toMatchObject({ message: "not sent: exited with code 3" });
  expect(a.status).toMatchObject({ state: "exited", exit: { code: 3 } });

  await ask(a, "three");
  await ask(a, "four");
  drivers.a.listener.exit("its host died", null, true);
  await settle();
  expect(sent).toEqual(["a: one", "a: three", "a: four"]);
});

test("the next service ends the open turn, and sends each queued prompt once, in order", async () => {
  let world = await inProcess();
  const { turn } = await world.ask(world.a, "one");
  for (const prompt of ["two", "three"]) await world.ask(world.a, prompt);
  const { token } = world.a;
  for (const reply of ["1", "2", "3"]) {
    world = await world.crash();
    await world.drivers.a.reply(reply);
  }
  expect(world.sent).toEqual(["a: one", "a: two", "a: three"]);
  expect(world.history.turn(turn.id)).toMatchObject({ status: "done", reply: "1" });
  expect([world.a.token, world.a.state]).toEqual([token, "idle"]);
});

test("a prompt that was stored in the last moment is sent by the next service", async () => {
  const first = await inProcess();
  first.a.turns.ask({ prompt: "just in time", origin: "asked" });
  const { sent } = await first.crash();
  await settle();
  expect(sent).toEqual(["a: just in time"]);
});

test("after a power cut nothing is sent by itself", async () => {
  const first = await inProcess();
  const asks = [await first.ask(first.a, "one"), await first.ask(first.a, "two")];
  const { history, sent, a } = await first.crash({ powerCut: true });
  await settle();
  expect(asks.map(({ turn }) => history.turn(turn.id))).toMatchObject([
    { status: "interrupted", message: "the service ended first" },
    { status: "interrupted", message: "not sent: the service ended first" },
  ]);
  expect([sent, a.state]).toEqual([["a: one"], "stopped"]);
});
