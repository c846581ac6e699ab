// A prompt that never reaches its agent goes back to its draft, with the reason.
import { expect, test } from "vitest";
import { statusAgent } from "../support/instance.js";
import { quick, startAgents } from "../support/programs.js";
import { shareAgents } from "../support/shared-service.js";

async function startBlocked() {
  const rig = await startAgents(statusAgent("talker"));
  await rig.ask("dialog");
  for (const text of ["first", "second"])
    await rig.client.request("draft.submit", { agent: "talker", text });
  await rig.client.request("draft.set", { agent: "talker", text: "newer" });
  return rig;
}

const reasons = async (instance) =>
  (await instance.json(["history", "talker"])).turns.slice(1).map(({ message }) => message);

test.each([
  ["a power cut", "not sent: the service ended first"],
  ["SIGTERM", "not sent: the agent was stopped"],
])("when the service ends by %s, and once only", async (cause, reason) => {
  let { instance, service } = await startBlocked();
  for (let restarts = 0; restarts < 2; restarts++) {
    if (cause === "SIGTERM") service.child.kill(cause);
    else await instance.cutPower(service);
    await service.exited;
    const again = await instance.serve();
    service = again.service;
    const { drafts } = await again.client.request("state.get", {});
    expect(drafts).toEqual({ talker: "first\n\nsecond\n\nnewer" });
  }
  expect(await reasons(instance)).toEqual([reason, reason]);
});

test("when the agent exits, but not when the user withdraws it or its asker is told", async () => {
  const { instance, client, ask, act, status, stateWhere, turnWhere } = await startBlocked();
  expect((await act("panel.submit")).message).toBe(
    "Queued for talker: earlier prompts are waiting",
  );
  const [first] = (await client.request("turn.queue", { agent: "talker" })).turns;
  await client.request("turn.withdraw", { agent: "talker", turnId: first.id });
  const asked = ask("told");
  await turnWhere(({ prompt }) => prompt === "told");

  process.kill((await status()).pid, "SIGKILL");
  expect((await asked).message).toBe("not sent: ended by signal 9");
  await stateWhere(({ drafts }) => drafts.talker === "second\n\nnewer");
  expect((await reasons(instance))[1]).toBe("not sent: ended by signal 9");
});

test("when its command is missing, nothing says that it was sent", async () => {
  const { client, act, ask } = await shareAgents(statusAgent("talker"), { id: "absent" });
  const drafts = async () => (await client.request("state.get", {})).drafts;
  const reason = "absent: not sent: command not found: absent";
  await ask("hello");
  await expect(
    client.request("action.run", { action: "reply.delegate", agent: "absent" }),
  ).rejects.toThrow(reason);

  await client.request("agent.switch", { agent: "absent" });
  const submitted = client.request("draft.submit", { agent: "absent", text: "mine" });
  await expect(submitted).rejects.toThrow(reason);
  await expect(act("panel.submit")).rejects.toThrow(reason);
  expect(await drafts()).toEqual({ absent: "mine" });
});

test("a clear that cannot start its agent again is no success", async () => {
  const { act } = await shareAgents({ id: "gone", kind: "pi", command: "absent" });
  await expect(act("session.clear")).rejects.toThrow("command not found: absent");
});

test("when its line is too long for the terminal", async () => {
  const { client, act, stateWhere, turnWhere } = await shareAgents({ id: "cat", ...quick });
  const text = "x".repeat(5000);
  await client.request("draft.submit", { agent: "cat", text });
  expect((await turnWhere(({ endedAt }) => endedAt)).message).toMatch(/^not sent: .*4095/);
  await stateWhere(({ drafts }) => drafts.cat === text);
  await expect(act("panel.submit")).rejects.toThrow("4095");
  expect((await client.request("state.get", {})).drafts).toEqual({ cat: text });
});
