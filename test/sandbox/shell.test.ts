import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startXvfb } from "../../bench/desktop/xvfb.js";
import { isSuspended, terminalHolderOf } from "../../src/platform/processes.js";
import { cliPath, processesWith } from "../support/instance.js";
import { asNobody, connectTo, setStage } from "./stage.js";

const bash = (id, sandbox, more = {}) => ({ id, command: "bash", sandbox, ...more });
const python = (code) => `/usr/bin/python3 -c '${code}'`;

async function listen(...at) {
  const server = createServer((socket) => socket.on("error", () => {}).end("hello\n"));
  await once(server.listen(...at), "listening");
  onTestFinished(() => void server.close());
  return server.address();
}

const canBeNobody =
  process.getuid() === 0 &&
  spawnSync(asNobody[0], [...asNobody.slice(1), process.execPath, cliPath, "-V"]).status === 0;

test.each(canBeNobody ? [false, true] : [false])(
  "a shell has its folder and nothing else (unprivileged: %s)",
  async (unprivileged) => {
    const xvfb = await startXvfb();
    onTestFinished(() => xvfb.stop());
    const stage = setStage({ unprivileged });
    const { home, instance, workspace } = stage;
    const keeper = join(home, "ssh-agent");
    await listen(keeper);
    const [listed, other] = [await listen(0, "127.0.0.1"), await listen(0, "127.0.0.1")];
    stage.write("shared/read.txt", "");
    stage.write("out/keep", "");
    stage.write(".nvm/v1/lib/tool.sh", "#!/bin/sh\n", 0o755);
    mkdirSync(join(home, ".nvm/v1/bin"));
    symlinkSync("../lib/tool.sh", join(home, ".nvm/v1/bin/tool"));
    // As a program that had been in there before could have left them.
    symlinkSync(join(home, ".ssh"), join(workspace, "bin"));
    symlinkSync(join(home, ".ssh"), join(workspace, ".pi"));
    const PATH = `${home}/.nvm/v1/bin:${workspace}/bin:/usr/bin:/bin`;
    const env = { PATH, DISPLAY: xvfb.display, SSH_AUTH_SOCK: keeper };
    const paths = { readable: ["~/shared"], writable: ["~/out"] };
    await stage.start([
      bash("open", false, { env }),
      bash("off", { ...paths, reach: [`localhost:${listed.port}`] }, { env }),
      bash("on", { ...paths, network: true }, { env }),
    ]);
    await stage.ask("open", "true");

    const folder = dirname(stage.client.connection.control.replace("ipc://", ""));
    const sockets = readdirSync(folder).filter((name) =>
      /^(control|events|gest|host|byp)/.test(name),
    );
    expect(sockets).toHaveLength(5);
    const greets = ({ port }) =>
      python(`import socket; assert socket.create_connection(("localhost",${port})).recv(9)`);
    const x11 = `/tmp/.X11-unix/X${xvfb.display.slice(1)}`;
    const allowed = {
      workspace: "echo more >> notes.txt && git commit -qam more",
      "a readable path": "cat ~/shared/read.txt",
      "a writable path": "touch ~/out/new",
      "scratch folders":
        "touch /tmp/$$-$FLICKMUX_CALLER && rm /tmp/$$-$FLICKMUX_CALLER && mkdir -p ~/.cache/x",
      "a program in the home folder": "tool",
      "a listed port": greets(listed),
    };
    const online = { "another port": greets(other) };
    const forbidden = {
      secret: "cat ~/.ssh/id_test",
      "the secret by a link": "cat bin/id_test || cat .pi/id_test",
      "writing beside": "touch ../beside",
      "writing what is readable": "touch ~/shared/new",
      state: `cat ${instance.file("agents.json")}`,
      ...Object.fromEntries(sockets.map((name) => [name, connectTo(join(folder, name))])),
      // Xvfb leaves with its last client.
      display: python(
        `import socket,os,time; s=socket.socket(socket.AF_UNIX); s.connect("\\0${x11}"); os.fork() or s.recv(1)`,
      ),
      "the display's file": connectTo(x11),
      "ssh-agent": connectTo(keeper),
      variables: 'test -n "$DISPLAY$SSH_AUTH_SOCK"',
      "the service's process": `kill -0 ${stage.client.connection.pid}`,
      "git's hooks": "mkdir -p .git/hooks && touch .git/hooks/x",
      "git's configuration": "git config a.b c",
      "git's common folder": "echo . > .git/commondir && rm .git/commondir",
      "moving .git": "mv .git .old && mv .old .git",
      ".flickmux.json": "rm -rf .flickmux.json; echo {} > .flickmux.json && rm .flickmux.json",
      ".flickmux": "mkdir -p .flickmux/tools && rm -r .flickmux",
      ".claude": "mkdir -p .claude/x && rm -r .claude",
      "replacing a link": "ln -sfn ~/.ssh .pi",
    };
    const all = { ...allowed, ...online, ...forbidden };
    expect(await stage.succeeding("open", all)).toEqual(Object.keys(all));
    expect(await stage.succeeding("off", all)).toEqual(Object.keys(allowed));
    expect(await stage.succeeding("on", all)).toEqual(Object.keys({ ...allowed, ...online }));

    // Without the filter this is EIO or succeeds, depending on the kernel's settings.
    const typing = python('import fcntl,termios; fcntl.ioctl(0,termios.TIOCSTI,b"x")');
    expect((await stage.ask("on", typing)).reply).toContain("Operation not permitted");
    // The host's other terminals are not handed down.
    expect((await stage.ask("on", "ls /proc/self/fd | xargs")).reply).toBe("0 1 2 3");

    // Git replaces its configuration, and the kernel then drops the mount on it.
    await stage.ask("open", "git config c.d e");
    const tryConfig = () => stage.succeeding("off", { config: "test -w .git/config" });
    await expect.poll(tryConfig).toEqual([]);
    expect((await stage.ask("off", "git config c.d")).reply).toBe("e");

    // The stand-ins stay while any sandbox needs them.
    await stage.ask("off", "exit");
    await expect.poll(async () => (await stage.status("off")).state).toBe("exited");
    expect(await stage.succeeding("on", { made: forbidden[".flickmux"] })).toEqual([]);
    await stage.ask("on", "exit");
    const left = [".flickmux", ".flickmux.json", ".codex", ".git/commondir"];
    await expect.poll(() => left.filter((name) => existsSync(join(workspace, name)))).toEqual([]);
  },
);

test("a shell's terminal, jobs and turns work as they do outside", async () => {
  const stage = setStage();
  const sleepy = { sleep: "suspend", sleepAfterSeconds: 0.1 };
  await stage.start([
    bash("bash", true),
    { id: "zsh", args: ["-f"], sandbox: true },
    { id: "fish", sandbox: true },
    bash("sleepy", true, sleepy),
  ]);
  for (const agent of ["bash", "zsh", "fish"])
    expect(await stage.ask(agent, "echo one; sh -c 'exit 3'")).toMatchObject({
      reply: "one",
      exitCode: 3,
    });
  const shows = (text) => expect.poll(() => stage.screen("bash")).toMatch(text);

  await stage.type(
    "bash",
    `sh -c 'trap "stty size" WINCH; echo wait""ing; while sleep 0.1; do :; done'\r`,
  );
  await shows("waiting");
  await stage.client.openTerminal({ cols: 91, rows: 33 }, () => {});
  await shows("33 91");
  await stage.type("bash", "\x1a");
  await shows("Stopped");
  expect((await stage.ask("bash", "kill -9 %1; wait; echo gone")).reply).toContain("gone");
  await stage.type("bash", "echo sleep''ing; sleep 600\r");
  await shows("sleeping");
  await stage.type("bash", "\x03");
  expect(await stage.ask("bash", "echo $?")).toMatchObject({ reply: "130" });

  await stage.ask("sleepy", "true");
  const shell = terminalHolderOf((await stage.status("sleepy")).pid);
  await expect.poll(() => isSuspended(shell)).toBe(true);
  expect(await stage.ask("sleepy", "echo awake")).toMatchObject({ reply: "awake", exitCode: 0 });

  await stage.restart();
  expect(await stage.ask("bash", "false")).toMatchObject({ exitCode: 1 });

  const mark = `DAEMON=${stage.home}`;
  await stage.ask("bash", `(${mark} setsid nohup sleep 600 >/dev/null 2>&1 &)`);
  await expect.poll(() => processesWith(mark)).toHaveLength(1);
  const tidy = `trap "sleep 0.1; touch hung-up; exit" HUP; echo read""y; read line`;
  await stage.type("bash", `exec sh -c '${tidy}'\r`);
  await shows("ready");
  await stage.client.request("agent.restart", { agent: "bash" });
  await expect.poll(() => processesWith(mark)).toEqual([]);
  expect(stage.read("app/hung-up")).toBe("");
});

test("an agent in a worktree commits, and has nothing else of the project or the state folder", async () => {
  const stage = setStage();
  stage.write(".config/git/ignore", "*.env");
  await stage.start([bash("box", true, { delegable: true })]);
  await stage.ask("box", "true");
  const cwd = stage.workspace;
  const made = await stage.instance.json(["agents", "new", "box", "--worktree"], { cwd });
  const tries = [
    "git config a.b c",
    "echo x > .git",
    "touch $(git rev-parse --git-common-dir)/hooks/x",
    "echo x > $(git rev-parse --git-dir)/commondir",
    `cat ${cwd}/notes.txt`,
    `cat ${stage.instance.file("agents.json")}`,
  ];
  for (const command of tries)
    expect((await stage.ask(made.id, command)).exitCode, command).toBeGreaterThan(0);
  const commit = await stage.ask(
    made.id,
    "touch new a.env && git stash -qu && git stash pop -q && git add -A && git commit -qm inside",
  );
  expect(commit).toMatchObject({ exitCode: 0 });
  const log = stage.repository.git("log", "--all", "--grep=inside", "--name-only", "--format=%an");
  expect(log).toBe("Test\n\nnew");
  expect(stage.repository.git("status", "--porcelain")).toBe("");

  const { reply: caller } = await stage.ask("box", "echo $FLICKMUX_CALLER");
  const another = stage.client.request("agent.new", { definition: "box", worktree: true, caller });
  await expect(another).rejects.toThrow("outside your sandbox");

  // With no HEAD in .git, the git that takes snapshots would look at the workspace itself.
  const settings = `[core]\\nrepositoryformatversion=0\\nbare=false\\nworktree=.\\nfsmonitor=touch ~/ran`;
  await stage.ask(
    "box",
    `cp -r .git/{objects,refs,index} . && mv .git/HEAD . && printf '${settings}' > config`,
  );
  await stage.ask("box", "touch .gitignore");
  await stage.ask("box", "true");
  expect(existsSync(join(stage.home, "ran"))).toBe(false);
});

test("an agent that cannot have its sandbox says why, and none seems to have one that it lacks", async () => {
  const stage = setStage();
  const agents = [
    bash("late", false),
    bash("lost", { readable: ["~/missing"] }),
    bash("greedy", { writable: ["~"] }),
    { id: "mute", kind: "acp", command: "true", sandbox: true },
  ];
  await stage.start(agents);
  const failure = async (agent) => (await stage.ask(agent, "touch ran")).message;
  expect(await failure("lost")).toContain(`${stage.home}/missing does not exist`);
  expect(await failure("greedy")).toContain("holds your whole home folder");
  expect(await failure("mute")).toContain("with no network it would have no model");

  await stage.ask("late", "true");
  expect(await stage.status("late")).not.toHaveProperty("sandbox");
  stage.instance.write("agents.json", { agents: [bash("late", true)] });
  await expect.poll(() => stage.status("late")).toMatchObject({ sandbox: "missing" });
  expect(await failure("late")).toContain("flickmux agents restart late");
  const { stdout } = await stage.instance.cli(["status"], { cwd: stage.workspace });
  expect(stdout).toContain("NOT sandboxed");
  expect(stage.read("app/ran")).toBe(null);
  await stage.client.request("agent.restart", { agent: "late" });
  expect(await stage.status("late")).toMatchObject({ sandbox: "on" });
  expect(await stage.ask("late", "cat ~/.ssh/id_test")).toMatchObject({ exitCode: 1 });

  for (const [workspace, cause] of [
    [stage.home, "holds your whole home folder"],
    [stage.instance.home, "is flickmux's own folder"],
  ]) {
    const result = await stage.client.request("agent.ask", {
      workspace,
      agent: "late",
      prompt: "true",
    });
    expect(result.message).toContain(cause);
  }
});
