// A prompt goes into its own agent's own empty input, in its own folder, or it waits.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { drive } from "../../support/driver.js";
import { Instance, shellAgent, statusAgent } from "../../support/instance.js";
import { bash, dash, python, quick, startAgents } from "../../support/programs.js";
import { shareAgents } from "../../support/shared-service.js";

/** Queues `prompt` behind `command`, sees it wait, and lets it through with the user's `keys`. */
async function waitsBehind({ ask, type, turnWhere }, command, reason, keys, prompt = "echo sent") {
  const turnId = randomUUID();
  const [first, queued] = [ask(command), ask(prompt, { turnId })];
  const turn = await turnWhere(
    ({ id, status, message }) => id === turnId && (status !== "queued" || reason.test(message)),
  );
  expect(turn.status, command).toBe("queued");
  await type(keys);
  expect(await queued, command).toMatchObject({ status: "done", reply: "sent", message: null });
  return first;
}

describe("a queued prompt waits, and says what for", () => {
  test("at a password or any other question of bash's", async () => {
    const rig = await shareAgents(bash);
    const first = await waitsBehind(rig, "read -s -p 'Password: ' a", /Password:/, "hunter2\r");
    expect(first.message).toBe('it went quiet, but it is asking "Password:"');
    await waitsBehind(rig, "read -s b", /not back/, "second\r");
    await waitsBehind(rig, "echo 'Branch?'; read -e c", /not back/, "third\r");
    // To answer a question does not make it a prompt.
    for (const key of ["1\r", "2\r"]) await waitsBehind(rig, "read -p 'Pick [1] '", /Pick/, key);
    await waitsBehind(rig, "echo 'open", /rest of a command/, "'\r");
    expect((await rig.ask('echo "$a $b $c"')).reply).toBe("hunter2 second third");
    expect((await rig.instance.cli(["history", "search", "hunter2"])).stdout).toMatch(/^.*echo.*$/);
  });

  test("while an editor, a pager or another shell has the terminal", async () => {
    const rig = await shareAgents(bash);
    await waitsBehind(rig, "vim -u NONE -i NONE -n notes", /vim is running/, ":wq\r");
    expect(readFileSync(rig.instance.file("notes"), "utf8")).toBe("");
    await waitsBehind(rig, "seq 100 | less", /is running/, "q");
    // As git starts it, with no screen of its own.
    await waitsBehind(rig, "cd /usr; seq 100 | less -FRX", /a command is running/, "q");
    await waitsBehind(rig, "bash --norc", /bash is running/, "exit\r");
  });

  test("in programs that mark nothing: dash, Python, and one with no prompt at all", async () => {
    const loop = 'while read -r line; do eval "$line"; done';
    const bare = { ...shellAgent("bare", loop), silenceMs: bash.silenceMs };
    const [inDash, inPython, inBare] = await Promise.all(
      [dash, python, bare].map((agent) => startAgents(agent)),
    );
    await Promise.all([
      waitsBehind(inDash, "read -p 'Name: ' a", /Name:/, "me\r"),
      waitsBehind(inPython, "input('Name: ')", /Name:/, "me\r", "print('sent')"),
      waitsBehind(inBare, "stty -echo; read a; stty echo", /password/, "hunter2\r"),
    ]);
  });

  test("when the agent starts with a question and a password", async () => {
    const login = "read -p 'Update now? '; echo Welcome; read -s -p 'Password: ' a; echo";
    const script = `${login}; a=$a exec bash --norc`;
    const { ask, type, turnWhere } = await shareAgents({ ...bash, args: ["-c", script] });
    const queued = ask("echo $a");
    await turnWhere(({ message }) => message?.includes("Update now?"));
    await type("no\r");
    await turnWhere(({ message }) => message?.includes("Password:"));
    await type("hunter2\r");
    expect((await queued).reply).toBe("hunter2");
  });
});

test("a prompt goes to a line that the user emptied, and past a job's stray output", async () => {
  const { ask, type, turnWhere, screen, instance } = await shareAgents(bash);
  await ask("mkfifo go; (cat go &); PS1='(venv) \\w% '");
  instance.write("go", "stray\n");
  await expect.poll(screen).toMatch(/% stray$/);
  expect((await ask("echo one")).reply).toBe("one");

  // Ctrl-U at the start of the line deletes nothing.
  await type("mine\x01\x15");
  const queued = ask("echo two");
  await turnWhere(({ message }) => message?.includes("not its own empty prompt"));
  await type("\x0bword\x17");
  expect((await queued).reply).toBe("two");
});

test("a fresh prompt on the screen does not show that unechoed keys are gone", async () => {
  // The news comes too late to pass for an echo.
  const script = `stty -echo; mkfifo go; (news=$(cat go); sleep 1; printf %s "$news") &
    while printf '> '; read -r line; do echo "got $line"; done`;
  const quiet = { ...shellAgent("quiet", script), silenceMs: bash.silenceMs };
  const { ask, type, turnWhere, screen, instance } = await shareAgents(quiet);
  await ask("first");
  await type("mine");
  instance.write("go", "\nnews\n> ");
  await expect.poll(screen).toMatch(/news\s+>\s*$/);
  const queued = ask("second");
  const turn = await turnWhere(
    ({ prompt, status, message }) => prompt === "second" && (status !== "queued" || message),
  );
  expect(turn.status).toBe("queued");
  await type("\x15");
  expect((await queued).reply).toBe("got second");
});

test("a prompt is known again after it changes with the exit status, the folder or the shell", async () => {
  const PS1 = "➜ \\W $([ $? = 0 ] || echo '✗ ')";
  const { ask } = await shareAgents({ ...bash, env: { PS1 } });
  for (const command of ["false", 'cd /usr; PS1="(venv) $PS1"', "PS1='$ ' exec dash", "true"])
    expect(await ask(command), command).toMatchObject({ status: "done", message: null });
});

test("in a tmux that is the agent, an editor is not taken for the shell", async () => {
  const args = [
    "-f",
    "/dev/null",
    "-S",
    "tmux.socket",
    "new",
    "bash --norc",
    ";",
    "set",
    "destroy-unattached",
  ];
  const { ask, type, turnWhere, screen, client } = await shareAgents({
    ...quick,
    id: "tmux",
    args,
  });
  await client.request("agent.switch", { agent: "tmux" });
  await expect.poll(screen).toMatch(/bash-\S+[$#]/);
  await ask("vim -u NONE -i NONE -n notes");
  const queued = ask("echo sent$?");
  await turnWhere(({ message }) => message === "its prompt is not back yet");
  await type(":q\r");
  expect((await queued).reply).toContain("sent0");
});

test("a prompt follows its folder's path, not the folder that was moved away", async () => {
  const instance = new Instance({ agents: [bash] });
  const { client } = await drive(instance, "bash");
  const workspace = instance.file("proj");
  const ask = (prompt) => client.request("agent.ask", { workspace, agent: "bash", prompt });
  const replace = (aside) => {
    renameSync(workspace, instance.file(aside));
    mkdirSync(workspace);
  };
  mkdirSync(workspace);
  await ask("true");
  replace("proj.old");
  expect((await ask("touch work; sleep 600 &")).status).toBe("done");
  expect(["proj/work", "proj.old/work"].map((path) => existsSync(instance.file(path)))).toEqual([
    true,
    false,
  ]);

  // A restart would end the job, so that is left to the user.
  replace("proj.older");
  expect(await ask("touch more")).toMatchObject({
    status: "failed",
    message: expect.stringMatching(/^not sent: .*agents restart bash/),
  });
  rmSync(workspace, { recursive: true });
  expect((await ask("touch more")).message).toMatch(/^not sent: .*no longer exists/);
  expect(existsSync(instance.file("proj.older/more"))).toBe(false);
});

test("each workspace has its active agent again after a kill, and after a stop", async () => {
  const instance = new Instance({ agents: ["one", "two", "three"].map(statusAgent) });
  const other = instance.file("other");
  mkdirSync(other);
  let { client, service } = await instance.serve();
  await client.request("agent.switch", { agent: "two" });
  await client.request("action.run", { action: "agent.previous", workspace: other });

  for (const signal of ["SIGKILL", "SIGTERM"]) {
    service.child.kill(signal);
    await service.exited;
    ({ client, service } = await instance.serve());
    const { workspaces } = await client.request("workspace.list", {});
    expect(workspaces.map(({ folder }) => folder).sort()).toEqual([instance.home, other]);
    const active = async (workspace) =>
      (await client.request("state.get", { workspace })).activeAgent;
    expect([await active(instance.home), await active(other)]).toEqual(["two", "three"]);
  }
});
