import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/client/index.js";
import { cliPath } from "../support/instance.js";
import { twoTeams } from "./relay-rig.js";

// Each test takes two services through many turns. The limit only bounds a failure.
vi.setConfig({ testTimeout: 180_000 });

const environmentOf = async (client, name) => {
  const { reply } = await client.request("agent.ask", { agent: "runner", prompt: `echo $${name}` });
  return reply;
};

test("a relay goes local, remote, local, and its task is this machine's", async () => {
  const { near, far, workspace, here, there, start, ending, farPrompts } = await twoTeams();
  const first = await near.cli(["relay", "--via", "a,a@box,b", "Grüße $HOME 世界"]);
  expect(first.stdout).toBe("near b: far a: near a: Grüße $HOME 世界");
  expect(first.stderr).toContain("2. a → a@box: done");

  const rounds = await near.json(["relay", "--via", "b@box:app,a", "--rounds", "2", "go"]);
  expect(rounds.reply).toBe("near a: far b: near a: far b: go");
  expect(rounds.cards.map(({ to }) => to)).toEqual([`b@${workspace}`, "a", `b@${workspace}`, "a"]);
  expect((await near.cli(["tasks", "show", rounds.taskId])).stdout).toContain("2. b@box → a");
  expect(farPrompts()).toHaveLength(3);
  const farTasks = async () => (await there("task.list")).tasks;
  expect((await farTasks()).map(({ from }) => from.split("@")[0])).toEqual(["a", "user", "a"]);
  await here("task.delete", { task: rounds.taskId });
  await expect.poll(farTasks).toHaveLength(1);

  // What is left of the chain's turns bounds what the far agent hands on.
  const bounded = await ending(await start("b@box", "ask a more", { maxTurns: 1 }));
  expect(bounded.reply).toContain("the chain has run its 1 turn");
  const short = await ending(await start("a,a@box", "again", { maxTurns: 1 }));
  expect(short.status).toBe("max_turns_exceeded");
  expect((await near.cli(["tasks", "continue", short.taskId])).stdout).toBe("far a: near a: again");

  await here("action.run", {
    action: "reply.delegate",
    on: "b",
    agent: "a@box",
    prompt: "see {reply}",
  });
  const [delegated] = (await here("task.list")).tasks;
  expect((await ending(delegated)).reply).toMatch(/^far a: see near b: far a: near a: Grüße/);

  expect((await ending(await start("runner@box", "pwd"))).reply).toBe(far.project);
  await expect(start("runner@box", "pwd", { from: "outsider" })).rejects.toThrow("delegated work");
  await expect(start("a,c@box", "x")).rejects.toThrow('box:app has no agent "c"');

  // Deleting a session here erases the task's text, and so its copy there.
  const secret = await ending(await start("b,b@box", "secret"));
  const { sessionId } = (await here("state.get")).agents.find(({ id }) => id === "b");
  expect(JSON.stringify(await farTasks())).toContain("secret");
  await here("history.delete", { session: sessionId });
  expect(JSON.stringify(await ending(secret))).not.toContain("secret");
  await expect.poll(async () => JSON.stringify(await farTasks())).not.toContain("secret");
});

test("agents delegate to other machines only through the CLI, and never from or to a local-only workspace", async () => {
  const rig = await twoTeams();
  const { near, far, client, here, there, start, ending, gate, farPrompts } = rig;
  const flickmux = `"${process.execPath}" "${cliPath}"`;
  const run = async (line, more) => ending(await start("runner", `${flickmux} ${line} 2>&1`, more));

  const asked = await run("ask a@box hello");
  expect(asked.reply).toContain("far a: hello");
  expect(asked.cards[1]).toMatchObject({ from: "runner", turn: 2, reply: "far a: hello" });
  expect((await run("ask a@box more", { maxTurns: 1 })).status).toBe("max_turns_exceeded");
  expect((await run("ask runner@box pwd")).reply).toContain("does not take delegated work");
  const queued = (await run("ask b@box later --no-wait")).cards[1];
  const caller = await environmentOf(client, "FLICKMUX_CALLER");
  expect(await here("turn.wait", { agent: "b@box", turnId: queued.id, caller })).toMatchObject({
    agentId: "b@box",
    reply: "far b: later",
  });

  const narrow = await connect({ home: near.home, delegation: true });
  onTestFinished(() => narrow.close());
  await expect(
    narrow.request("task.start", { caller, hops: [{ agent: "a@box" }], prompt: "out" }),
  ).rejects.toThrow("only its own workspace");

  near.configure({ mailbox: near.file("mail") });
  await here("config.reload");
  near.write("mail/outboxes/script.json", { to: `a@${rig.workspace}`, prompt: "mailed" });
  const rejected = () => readdirSync(near.file("mail/archive"), { recursive: true }).join();
  await expect.poll(rejected).toMatch(/rejected.+script/);

  far.configure({ localOnly: [far.project] });
  await there("config.reload");
  expect((await ending(await start("a@box", "in"))).message).toMatch(
    /^not sent: On box: .* local only/,
  );
  far.configure({ localOnly: [] });
  await there("config.reload");

  const marked = await start("a,a@box", "gate marked");
  const open = await gate(near, "gate marked");
  near.configure({ localOnly: [near.project] });
  await here("config.reload");
  await open();
  expect((await ending(marked)).message).toBe(
    "not sent: app is local only, and a@box is on another machine.",
  );
  await expect(start("a,a@box", "x")).rejects.toThrow("local only");
  expect(farPrompts()).toEqual(["far a hello", "far b later"]);
});

test("a hop is briefed with the diff of another machine, and changes finds it", async () => {
  const { near, far, here, start, ending } = await twoTeams({ coder: true });
  const inward = await ending(await start("writer@box,coder", "made there"));
  expect(inward.cards[1].prompt).toContain(`The diff that writer@box made in box:${far.project}:`);
  expect(inward.cards[1].prompt).toContain("+made there");
  const hop = inward.cards[0].id.slice(0, 8);
  expect((await near.json(["changes", "--turn", hop])).files).toMatchObject([{ path: "far.txt" }]);
  const pointer = `writer@box changed 1 file on box: flickmux changes --turn ${hop}`;
  await expect(here("changes.get", { task: inward.taskId })).rejects.toThrow(pointer);
  await here("changes.revert", { turn: hop });
  expect((await here("changes.get", { turn: hop })).files[0].state).toBe("reverted");

  const outward = await ending(await start("writer,coder@box", "made here"));
  expect(outward.reply).toContain("+made here");
  expect(outward.reply).toContain("It was made on another machine");

  const both = await ending(await start("writer,writer@box", "twice"));
  expect(both.cards[1].prompt).toBe("wrote");
  const changes = await here("changes.get", { task: both.taskId });
  expect(changes.files).toMatchObject([{ path: "near.txt" }]);
  expect(changes.notes.join()).toContain("writer@box changed 1 file on box");

  writeFileSync(join(near.project, "notes.txt"), "only here\n");
  const attached = await ending(await start("coder@box", "read", { with: ["file:notes.txt"] }));
  expect(attached.reply).toContain("only here");
});
