import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shellAgent, statusAgent } from "../support/instance.js";
import { joined } from "./rig.js";

const near = {
  agents: [
    { ...statusAgent("writer"), delegable: true, env: { PROMPT_LOG: "prompts" } },
    shellAgent("sh"),
  ],
};

test("the far machine can do nothing here, then just what it is allowed, then nothing again", async () => {
  const rig = await joined({ near });
  const { far, client } = rig;
  const there = (await far.observe(far.project)).client;
  const allow = (...words) => rig.near.cli(["remote", "allow", "box", ...words]);
  const refusal = (method, request) =>
    there.request(method, request).then(
      () => "",
      ({ message }) => message,
    );
  const deeds = {
    ask: (where = "laptop") => refusal("agent.ask", { agent: `writer@${where}`, prompt: "hello" }),
    keys: (where = "laptop") => refusal("agent.send", { agent: `sh@${where}`, text: "typed" }),
    actions: (where = "laptop:") =>
      refusal("action.run", { workspace: where, action: "panel.sidebar" }),
  };
  const allowed = async () => {
    const names = [];
    for (const [name, deed] of Object.entries(deeds)) {
      const message = await deed();
      if (message) expect(message).toMatch(new RegExp(`flickmux remote allow box .*${name}$`));
      else names.push(name);
    }
    return names;
  };
  expect(await allowed()).toEqual([]);
  expect(await deeds.ask("laptop:nowhere")).toBe(await deeds.ask("laptop:app"));
  expect((await client.request("task.list", { all: true })).tasks).toEqual([]);

  await allow("ask");
  expect(await allowed()).toEqual(["ask"]);
  expect(await far.json(["ask", "writer@laptop", "你好"])).toMatchObject({
    agentId: "writer@laptop",
    reply: expect.stringContaining("writer: 你好"),
  });
  expect((await client.request("task.list", {})).tasks.map(({ from }) => from)).toEqual([
    "user@box",
    "user@box",
  ]);
  expect(await refusal("agent.ask", { agent: "sh@laptop", prompt: "id" })).toContain(
    "does not take delegated work",
  );
  expect(
    await refusal("agent.ask", { agent: "writer@laptop", prompt: "x", with: ["tree"] }),
  ).toContain("Nothing can be attached");
  expect(await refusal("terminal.read", { agent: "writer@laptop" })).toContain(
    "can be reached only by",
  );

  await allow("keys");
  expect(await allowed()).toEqual(["keys"]);
  expect((await far.cli(["send", "sh@laptop:app", " by hand"])).code).toBe(0);
  await expect
    .poll(async () => (await client.request("terminal.read", { agent: "sh", format: "text" })).data)
    .toContain("typed by hand");
  await client.request("turn.start", { agent: "writer", prompt: "dialog" });
  await rig.stateWhere(({ agents }) => agents[0].dialog);
  expect(await refusal("agent.send", { agent: "writer@laptop", text: "y", enter: true })).toContain(
    "only the user may answer",
  );

  await allow("actions");
  expect(await allowed()).toEqual(["actions"]);
  expect((await far.cli(["remote", "run", "laptop", "run", "touch", "ran"])).code).toBe(0);
  await expect.poll(() => existsSync(`${rig.near.project}/ran`)).toBe(true);
  for (const action of ["agent.approve", "agent.deny", "undo", "workspace.next"])
    expect(await refusal("action.run", { workspace: "laptop:", action })).toContain(
      "can never run",
    );
  expect(
    await refusal("action.run", {
      workspace: "laptop:",
      action: "reply.delegate",
      agent: "far1@box",
    }),
  ).toContain("third machine");

  // Neither a local-only project, a closed one nor another machine's can be told from one that is not there.
  const [secret, closed] = ["secret", "closed"].map((name) => rig.near.file(name));
  for (const folder of [secret, closed]) mkdirSync(folder);
  rig.near.configure({ localOnly: [secret] });
  await client.request("config.reload", {});
  await client.request("workspace.open", { workspace: secret });
  const absent = await deeds.actions("laptop:nowhere");
  expect(absent).toContain("give the name or path of a project");
  for (const folder of ["secret", secret, closed, rig.workspace])
    expect(await deeds.actions(`laptop:${folder}`)).toBe(absent);

  await allow();
  expect(await allowed()).toEqual([]);
}, 120_000);

test("a prompt from there runs once, and its reply arrives, though the link is cut in mid-turn", async () => {
  const rig = await joined({
    near,
    far: { agents: [statusAgent("asker")] },
    remote: { allow: ["ask"] },
  });
  const { far, client, cut, mend, stateWhere } = rig;
  const there = (await far.observe(far.project)).client;
  const asked = there.request("agent.ask", { agent: "writer@laptop", prompt: "gate one" });
  await expect
    .poll(
      async () => (await client.request("terminal.read", { agent: "writer", format: "text" })).data,
    )
    .toContain("at the gate");
  await cut();
  await expect
    .poll(async () => (await there.request("remote.list", {})).joiners[0].connected)
    .toBe(false);
  await expect(
    there.request("agent.ask", { agent: "writer@laptop", prompt: "two" }),
  ).rejects.toMatchObject({ code: "unreachable" });
  const { agents } = await stateWhere(() => true);
  process.kill(agents[0].pid, "SIGUSR2");
  await mend();
  expect((await asked).reply).toContain("writer: gate one");

  const { turnId } = await there.request("turn.start", { agent: "writer@laptop", prompt: "three" });
  expect(await there.request("turn.wait", { agent: "writer@laptop", turnId })).toMatchObject({
    status: "done",
    turnId,
  });
  expect(readFileSync(`${rig.near.project}/prompts`, "utf8")).toBe(
    "writer gate one\nwriter three\n",
  );

  // The id of one of the user's own turns is of no use to it.
  const own = await client.request("agent.ask", { agent: "writer", prompt: "private" });
  await expect(
    there.request("turn.wait", { agent: "writer@laptop", turnId: own.turnId }),
  ).rejects.toMatchObject({ code: "not_found" });

  // An agent there brings along what is left of its chain, and may only ask.
  const askInChainOf = async (maxTurns) => {
    const { taskId } = await there.request("task.start", {
      hops: [{ agent: "asker" }],
      prompt: "dialog",
      maxTurns,
    });
    await expect
      .poll(async () => (await there.request("state.get", {})).agents[0].state)
      .toBe("blocked");
    const { pid } = (await there.request("state.get", {})).agents[0];
    const [, caller] = /FLICKMUX_CALLER=([^\0]+)/.exec(
      readFileSync(`/proc/${pid}/environ`, "utf8"),
    );
    const request = { agent: "writer@laptop", prompt: "onward", caller };
    await expect(there.request("agent.send", { ...request, text: "x" })).rejects.toThrow(
      "Only the user",
    );
    const outcome = await there.request("agent.ask", request).catch(({ message }) => message);
    await there.request("agent.send", { agent: "asker", text: "y", enter: true });
    await there.request("task.wait", { task: taskId });
    return outcome;
  };
  expect(await askInChainOf(1)).toContain("run all of its turns");
  expect(await askInChainOf(3)).toMatchObject({ status: "done" });
  const [{ taskId }] = (await client.request("task.list", {})).tasks;
  expect((await client.request("task.wait", { task: taskId })).cards).toMatchObject([
    { from: "asker@box", maxTurns: 2 },
  ]);
}, 120_000);
