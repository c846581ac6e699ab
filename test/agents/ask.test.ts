import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Instance, isRunning, shellAgent, statusAgent } from "../support/instance.js";
import { bash, dash, python, quick, startAgents } from "../support/programs.js";
import { shareAgents } from "../support/shared-service.js";
import { standIn } from "../support/stand-in.js";

describe("a program judged by silence", () => {
  test.each([
    [bash, "cd /usr; printf '\\033[31m红\\033[0m\\n50%%\\r100%%\\n'", "红\n100%"],
    [bash, "echo a\necho b", "a\nb"],
    [bash, "printf no-newline; echo", "no-newline"],
    [python, "for n in (6, 7):\n  print(n * 7)\n\n0", "42\n49\n0"],
    [{ id: "node", command: process.execPath, ...quick }, "6 * 7", "42"],
    [{ id: "cat", ...quick }, "same", "same"],
    [bash, "seq 3000", Array.from({ length: 3000 }, (_, n) => n + 1).join("\n")],
  ])("replies with what it printed (%#)", async (agent, prompt, reply) => {
    const { ask } = await shareAgents(agent);
    expect(await ask(prompt)).toMatchObject({ status: "done", evidence: "idle", reply });
  });

  test.each([
    bash,
    dash,
    { id: "zsh", args: ["-f"], ...quick },
    { id: "fish", args: ["--no-config"], ...quick },
  ])("in $id, tabs and a last line with no line break are kept, turn after turn", async (agent) => {
    const { ask } = await shareAgents(agent);
    const turns = [
      ["printf abc", "abc"],
      [
        "cd /usr; printf '\\ta\\tb\\nlong enough to be drawn over'",
        "\ta\tb\nlong enough to be drawn over",
      ],
      ["echo 'a line that wraps, since the prompt stands far to the right' | wc -w", "12"],
    ];
    for (const [prompt, reply] of turns)
      expect(await ask(prompt)).toMatchObject({ status: "done", reply, message: null });
  });

  test.each(["stty -echo", "stty -echo -icanon"])(
    "after `%s`, a reply that repeats the prompt is no echo",
    async (modes) => {
      const agent = { id: "parrot", command: "sh", args: ["-c", `${modes}; echo hi; exec cat`] };
      const { instance } = await shareAgents({ ...agent, ...quick });
      const task = await instance.json(["relay", "--via", "parrot,parrot", "one\n\ttwo"]);
      expect(task).toMatchObject({ status: "done", reply: "one\n\ttwo" });
    },
  );

  test("coloured text loses its whole sequences", async () => {
    const { instance } = await shareAgents({ id: "cat", ...quick });
    const input = "\x1b[1;32mList\x1b(B\x1b[m \x1b]8;;file:///a\x1b\\a[0]\x1b]8;;\x07\x1b[K\n";
    expect((await instance.cli(["ask", "cat", "-"], { input })).stdout).toBe("List a[0]");
  });

  test("a shell is judged by silence again once a program with a status has left it", async () => {
    const { ask } = await shareAgents(bash);
    await ask(String.raw`printf '\033]7501;state=%s\033\\' working done clear`);
    expect(await ask("echo back")).toMatchObject({ status: "done", reply: "back" });
  });

  test("the CLI reads stdin, prints the reply alone, and fails on an exit", async () => {
    const { instance } = await shareAgents(bash);
    const asked = await instance.cli(["ask", "bash", "-"], { input: "\uFEFFecho 你好\r\n" });
    expect(asked).toMatchObject({
      code: 0,
      stdout: "你好",
      stderr: expect.stringContaining("working"),
    });
    const ended = await instance.cli(["ask", "bash", "exit 3", "--json"]);
    expect([ended.code, JSON.parse(ended.stdout).status]).toEqual([1, "exited"]);
  });

  test("a prompt cannot end the paste or carry keys", async () => {
    const script = String.raw`stty raw -echo; printf '\033[?2004h'; exec cat -v`;
    const { ask } = await shareAgents({ ...shellAgent("raw", script), ...quick });
    expect((await ask("a\x1b[201~\x03b\x9b")).reply).toBe("^[[200~ab^[[201~^M");
  });

  test("a line that the terminal would cut is not sent", async () => {
    const { ask } = await shareAgents({ id: "cat", ...quick });
    expect(await ask("x".repeat(5000))).toMatchObject({
      status: "failed",
      message: expect.stringContaining("4095"),
    });
  });

  test("a prompt waits behind what the user has half typed, which is recorded as its own turn", async () => {
    const { ask, type, turnWhere, instance } = await shareAgents(bash);
    await ask("true");
    await type("echo mine");
    const asked = ask("echo theirs");
    await turnWhere(({ message }) => message?.includes("has typed"));
    await type("\r");
    expect((await asked).reply).toBe("theirs");
    expect((await instance.json(["history", "bash"])).turns).toContainEqual(
      expect.objectContaining({ origin: "typed", prompt: "echo mine", reply: "mine" }),
    );
  });

  test("a password is not recorded", async () => {
    const { ask, type, instance } = await shareAgents(bash);
    await ask("read -s -p 'Password: ' secret");
    await type("hunter2\r");
    await ask("true");
    expect((await instance.cli(["history", "bash"])).stdout).not.toContain("hunter2");
  });
});

describe("a program that speaks OSC 7501", () => {
  test("is not judged by silence, and prompts keep their order", async () => {
    const { ask, client, type, screen } = await shareAgents({
      ...statusAgent("talker"),
      silenceMs: 50,
    });
    // Until its first status, nothing says that it speaks the sequence.
    await client.request("agent.switch", { agent: "talker" });
    await type("hello\r");
    await expect.poll(screen).toContain("talker: hello");
    expect(await Promise.all([ask("slow one"), ask("two")])).toMatchObject([
      { status: "done", evidence: "status", reply: "talker: slow one" },
      { status: "done", evidence: "status", reply: "talker: two" },
    ]);
  });

  test.each([
    ["error", { status: "failed", message: "坏了" }],
    ["give up", { status: "interrupted" }],
    ["exit", { status: "exited" }],
    ["dialog", { status: "blocked" }],
  ])("%s is its own outcome", async (prompt, outcome) => {
    const { ask } = await shareAgents(statusAgent("talker"));
    expect(await ask(prompt)).toMatchObject(outcome);
  });

  test("nothing answers a dialog but the user, and a prompt that timed out is never sent", async () => {
    const { ask, type, screen, client, stateWhere } = await shareAgents(statusAgent("talker"));
    const first = ask("dialog", { waitOnDialog: true });
    await stateWhere(({ agents }) => agents[0].state === "blocked");
    const late = await ask("late", { timeoutSeconds: 1.5 });
    expect(late).toMatchObject({ status: "timeout", message: expect.stringContaining("not sent") });
    await expect(client.request("action.run", { action: "panel.submit" })).rejects.toThrow(
      "waiting",
    );

    await type("yes\r");
    expect((await first).reply).toContain("answered yes");
    await ask("last");
    expect(await screen()).not.toContain("late");
  });

  test("an ask that is interrupted at the keyboard takes its prompt back", async () => {
    const { ask, instance, turnWhere } = await shareAgents(statusAgent("talker"));
    await ask("dialog");
    const cli = instance.spawnCli(["ask", "talker", "never"]);
    await cli.stderr.next((line) => line.includes("waiting"));
    cli.child.kill("SIGINT");
    expect(await turnWhere(({ status }) => status === "cancelled")).toMatchObject({
      prompt: "never",
    });
  });
});

describe("panel actions", () => {
  /** Stands in for a desktop program, and leaves its arguments and input in a file. */
  function fakeProgram(instance, name) {
    mkdirSync(instance.file("bin"), { recursive: true });
    const log = instance.file(`${name}.log`);
    instance.write(
      `bin/${name}`,
      `#!/bin/sh\n{ printf '%s|' "$@"; cat; } >${log}.new; mv ${log}.new ${log}`,
    );
    chmodSync(instance.file(`bin/${name}`), 0o755);
    instance.env.PATH = `${instance.file("bin")}:${instance.env.PATH}`;
    return () => (existsSync(log) ? readFileSync(log, "utf8") : null);
  }

  test("submit sends the draft, which until then survives a restart", async () => {
    const { instance, client, service } = await startAgents(statusAgent("talker"));
    await client.request("draft.set", { agent: "talker", text: "草稿" });
    service.child.kill("SIGKILL");
    await service.exited;

    const again = await instance.serve();
    expect((await again.stateWhere(() => true)).drafts).toEqual({ talker: "草稿" });
    await again.client.request("action.run", { action: "panel.submit" });
    await again.events.next(({ payload }) => payload.reply === "talker: 草稿");
    expect((await again.stateWhere(() => true)).drafts).toEqual({});
  });

  test("a reply out of view is announced as plain text, and attention goes to it", async () => {
    const instance = new Instance({ agents: [shellAgent("front"), statusAgent("talker")] });
    const notification = fakeProgram(instance, "notify-send");
    const { client, stateWhere } = await instance.serve();
    await client.request("agent.ask", { agent: "talker", prompt: "<b>hi" });
    await expect
      .poll(notification)
      .toBe("--app-name=flickmux|--action=default=Show|--|talker finished|talker: &lt;b>hi|");
    await stateWhere(({ agents }) => agents[1].unseen);

    expect((await client.request("action.run", { action: "agent.attention" })).message).toBe(
      "→ talker",
    );
    await expect(client.request("action.run", { action: "agent.attention" })).rejects.toThrow(
      "No agent",
    );
  });

  test("a question that an agent answers itself as it starts calls nobody", async () => {
    const say = (state) => String.raw`printf '\033]7501;state=${state}\033\\'`;
    const script = `${say("blocked:id=trust")}; read go; ${say("clear:id=trust")}; ${say("idle")}; exec cat`;
    const stays = shellAgent("stays", `${say("blocked:id=trust")}; exec cat`);
    const instance = new Instance({ agents: [shellAgent("passes", script), stays] });
    standIn(instance.file("bin"), "notify-send", 'echo "$4" >> "$HOME/notified"');
    instance.write(".profile", `PATH="${instance.file("bin")}:$PATH"`);
    const { client, stateWhere } = await instance.serve();
    await client.request("agent.switch", { agent: "passes" });
    await stateWhere(({ agents }) => agents[0].state === "blocked");
    await client.request("terminal.write", { agent: "passes", data: "\r" });
    await client.request("agent.switch", { agent: "stays" });
    await expect
      .poll(() => readFileSync(instance.file("notified"), "utf8"))
      .toBe("stays needs you\n");
  });

  test("clear is refused for a terminal, and interrupt ends its turn", async () => {
    const { ask, client, turnWhere } = await shareAgents({ ...bash, silenceMs: 5000 });
    await expect(client.request("action.run", { action: "session.clear" })).rejects.toThrow(
      "terminal",
    );
    const asked = ask("sleep 600");
    await turnWhere(({ status }) => status === "running");
    await client.request("action.run", { action: "agent.interrupt" });
    expect((await asked).status).toBe("interrupted");
  });
});

describe("sleep and stop", () => {
  const stateOf = (pid) => /\) (\S)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8"))[1];

  test("suspend stops the process, and a prompt wakes it", async () => {
    const { ask, stateWhere } = await shareAgents({
      ...statusAgent("talker"),
      sleep: "suspend",
      sleepAfterSeconds: 0.1,
    });
    // The turn outlasts the idle time, and must not be slept through.
    expect((await ask("slow")).status).toBe("done");
    const [{ pid }] = (await stateWhere(({ agents }) => agents[0].state === "asleep")).agents;
    await expect.poll(() => stateOf(pid)).toBe("T");
    expect((await ask("again")).reply).toBe("talker: again");
  });

  test("exit frees the process, and a prompt starts it again", async () => {
    const { ask, stateWhere } = await shareAgents({
      ...statusAgent("talker"),
      sleep: "exit",
      sleepAfterSeconds: 0.1,
    });
    await ask("one");
    await stateWhere(({ agents }) => agents[0].state === "asleep" && agents[0].pid === null);
    expect((await ask("two")).reply).toBe("talker: two");
  });

  test("stopping leaves no orphans, whatever they ignore", async () => {
    const { ask, instance } = await startAgents(bash);
    const stubborn = `sh -c 'trap "" HUP TERM; echo pid $$; exec sleep 600'`;
    const { reply } = await ask(`${stubborn} & setsid -w ${stubborn} &`);
    const pids = [...reply.matchAll(/pid (\d+)/g)].map(([, pid]) => Number(pid));
    expect(pids.filter(isRunning)).toHaveLength(2);
    await instance.cli(["stop"]);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });
});
