import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { askLoginShell } from "../../src/platform/login-shell.js";
import { Instance, scratchFolder, shellAgent } from "../support/instance.js";
import { standIn } from "../support/stand-in.js";

/** Writes its environment into its workspace, and stays. */
const reporter = (id) => shellAgent(id, `env > new; mv new ${id}.env; exec cat`);

async function variablesIn(file) {
  await expect.poll(() => statSync(file, { throwIfNoEntry: false })).toBeDefined();
  const lines = readFileSync(file, "utf8").split("\n");
  rmSync(file);
  return Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2)));
}

describe("a workspace's environment", () => {
  test("is the login one and its opener's, and is never stored", async () => {
    const instance = new Instance({ agents: [reporter("one"), reporter("two")] });
    instance.write(".profile", 'export PROFILE=set BOTH=login; PATH=/from/profile:"$PATH"');
    const [first, second, third] = [scratchFolder(), scratchFolder(), scratchFolder()];
    const starter = { TOKEN: "first-secret", PATH: "/first/bin:/usr/bin:/bin" };
    await instance.cli(["start"], { cwd: first, env: starter });
    const { client, nextEvent } = await instance.observe(second);
    const start = async (workspace, agent) => {
      await client.request("agent.switch", { workspace, agent });
      return variablesIn(join(workspace, `${agent}.env`));
    };
    expect(await start(first, "one")).toMatchObject({ TOKEN: "first-secret", PROFILE: "set" });

    const unopened = await start(third, "one");
    expect(unopened).toMatchObject({ PROFILE: "set", BOTH: "login", LANG: "C.UTF-8" });
    expect(JSON.stringify(unopened)).not.toMatch(/first-secret|\/first\/bin/);

    const terminal = {
      TMUX: "/tmp/x,1,0",
      TERM_PROGRAM: "its own",
      FLICKMUX_HOOK_TOKEN: "other",
      CLAUDECODE: "its own",
      CODEX_SANDBOX_NETWORK_DISABLED: "its own",
    };
    const venv = { VIRTUAL_ENV: "second-secret", BOTH: "opener", PATH: "/venv/bin:/usr/bin:/bin" };
    await instance.cli(["switch", "one"], { cwd: second, env: { ...venv, ...terminal } });
    const opened = await variablesIn(join(second, "one.env"));
    expect(opened).toMatchObject({ VIRTUAL_ENV: "second-secret", BOTH: "opener", PROFILE: "set" });
    expect(opened.PATH).toMatch(/^\/venv\/bin:\/from\/profile:/);
    expect(JSON.stringify(opened)).not.toMatch(/first-secret|\/tmp\/x,1|its own|"other"/);

    const command = ["sh", "-c", 'echo "$VIRTUAL_ENV/$TOKEN"'];
    await client.request("action.run", { action: "run", command, env: ["VIRTUAL_ENV", "TOKEN"] });
    expect((await nextEvent("run.finished")).payload.output).toBe("second-secret/\n");

    const sockets = dirname(client.connection.control.replace("ipc://", ""));
    const stored = [instance.home, sockets]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .filter((entry) => readFileSync(join(entry.parentPath, entry.name)).includes("-secret"));
    expect(stored).toEqual([]);
  });

  test("changes only while no agent runs there, and never at an agent's word", async () => {
    const instance = new Instance({ agents: [reporter("one"), reporter("two")] });
    const { client, stateWhere } = await instance.serve();
    const offer = async (WHO, more = {}) =>
      (await client.request("workspace.open", { environment: { WHO }, ...more })).accepted;
    const start = async (agent) => {
      await client.request("agent.switch", { agent });
      return variablesIn(instance.file(`${agent}.env`));
    };
    expect(await offer("early")).toBe(true);
    const { WHO, FLICKMUX_CALLER: caller } = await start("one");
    expect(WHO).toBe("early");
    expect(await offer("late")).toBe(false);
    expect((await start("two")).WHO).toBe("early");
    expect(await offer("agent", { caller, workspace: scratchFolder() })).toBe(false);
    await expect(offer("a\0b")).rejects.toMatchObject({ code: "invalid_payload" });

    for (const { pid } of (await client.request("state.get", {})).agents) process.kill(pid);
    await stateWhere(({ agents }) => agents.every(({ state }) => state === "exited"));
    expect(await offer("next")).toBe(true);
    expect((await start("one")).WHO).toBe("next");
  });

  test("brings an agent that only its opener has on the PATH", async () => {
    const instance = new Instance();
    rmSync(instance.file("agents.json"));
    instance.write(".profile", "PATH=/usr/bin:/bin");
    const project = scratchFolder();
    standIn(join(project, "bin"), "hermes", "env > new; mv new hermes.env; exec cat");
    await instance.serve();
    const env = { PATH: `${project}/bin:/usr/bin:/bin` };
    expect((await instance.cli(["switch", "hermes"], { cwd: project, env })).code).toBe(0);
    expect((await variablesIn(join(project, "hermes.env"))).FLICKMUX_AGENT).toBe("hermes");
  });

  test("is offered again by a panel that outlives the service", async () => {
    const instance = new Instance({ agents: [reporter("one")] });
    const project = scratchFolder();
    const { service } = await instance.serve();
    await instance
      .spawnCli(["panel", "--no-open"], { cwd: project, env: { WHO: "panel" } })
      .stdout.next();
    service.child.kill();
    await service.exited;

    const { client } = await instance.serve();
    // Nothing tells of an offer but the next agent that starts.
    const opener = async () => {
      await client.request("agent.restart", { workspace: project, agent: "one" });
      return (await variablesIn(join(project, "one.env"))).WHO;
    };
    await expect.poll(opener).toBe("panel");
  });
});

describe("the login shell", () => {
  function ask(SHELL, files, timeoutMs?) {
    const HOME = scratchFolder();
    for (const [name, text] of Object.entries({ ".bash_profile": ". ~/.bashrc", ...files })) {
      mkdirSync(dirname(join(HOME, name)), { recursive: true });
      writeFileSync(join(HOME, name), `${text}\n`);
    }
    return askLoginShell({ HOME, SHELL, PATH: "/usr/bin:/bin" }, timeoutMs);
  }
  // With no terminal, tmux fails at once, as `false` does.
  const around = (line) => `PATH=/before:$PATH\n${line}\nexport PATH=/after:$PATH`;

  test.each([
    ["/bin/bash", ".bashrc", "exec false"],
    ["/bin/bash", ".bashrc", '[ -n "$TMUX" ] || { false; exit; }'],
    ["/bin/sh", ".profile", "exec false"],
    ["/bin/zsh", ".zshrc", "exec false"],
  ])("%s gives its PATH though %s has: %s", async (shell, file, line) => {
    const { env, problem } = await ask(shell, { [file]: around(line) });
    expect([env.PATH, problem]).toEqual([expect.stringMatching(/^\/after:\/before:/), null]);
  });

  test("is given no TMUX that names a file, which tmux would delete as a stale socket", async () => {
    const { env } = await ask("/bin/sh", { ".profile": 'export SEEN="$TMUX"\nexec false' });
    expect(() => statSync(env.SEEN.split(",")[0])).toThrow("ENOTDIR");
  });

  test("is taken past a command that hangs", async () => {
    const { env, problem } = await ask("/bin/bash", { ".bashrc": around("sleep 600") }, 500);
    expect(env.PATH).toMatch(/^\/after:\/before:/);
    expect(problem).toMatch(/take over 0.5 s/);
  });

  test.each([
    ["execs tmux", "exec tmux -S ~/tmux.socket"],
    ["takes over 5 s", "sleep 5.2"],
  ])("doctor finds an agent when .bashrc %s", async (_, line) => {
    const instance = new Instance({ agents: [{ id: "mine" }], env: { SHELL: "/bin/bash" } });
    standIn(instance.file("bin"), "mine", "");
    instance.write(".bash_profile", ". ~/.bashrc");
    instance.write(".bashrc", `${line}\nPATH=~/bin:$PATH`);
    const { findings } = await instance.json(["doctor"]);
    expect(findings.at(-1)).toEqual({
      check: "agent mine",
      level: "ok",
      message: instance.file("bin/mine"),
    });
  });

  test("doctor names the shell when the PATH cannot be had", async () => {
    const instance = new Instance({ agents: [{ id: "mine" }] });
    instance.write(".profile", "exit");
    const { findings } = await instance.json(["doctor"]);
    const cause = { message: expect.stringContaining("/bin/sh does not reach a prompt") };
    expect(findings).toContainEqual(expect.objectContaining({ check: "login shell", ...cause }));
    expect(findings.at(-1)).toMatchObject({ check: "agent mine", level: "failure", ...cause });
    expect(findings.at(-1).fix).not.toMatch(/install/i);
  });
});
