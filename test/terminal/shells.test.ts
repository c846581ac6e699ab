// bash, zsh and fish say where each command ends.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { drive } from "../support/driver.js";
import { Tenant } from "../support/shared-service.js";

/** Each has the user's own hook print something, and defines `mine`. */
const startUp = {
  ".bashrc": 'PROMPT_COMMAND=\'echo "hook $?"\'; PS1="\\w\\n→ "; mine() { echo from rc; }',
  ".bash_profile": "mine() { echo from rc; }",
  "zsh/.zshrc": 'precmd() { echo "hook $?"; }; PROMPT="%~ → "; mine() { echo from rc; }',
  ".zshenv": "ZDOTDIR=~/zsh",
  ".config/fish/config.fish":
    "function fish_prompt; echo \"hook $status\"; echo '→ '; end; function mine; echo from rc; end",
};

async function start(id, more = {}, files = {}) {
  const instance = new Tenant({ agents: [{ id, silenceMs: 1000, ...more }] });
  for (const folder of ["zsh", ".config/fish"])
    mkdirSync(instance.file(folder), { recursive: true });
  // Without this, fish builds completions from every manual page.
  mkdirSync(instance.file(".local/share/fish/generated_completions"), { recursive: true });
  for (const [name, text] of Object.entries({ ...startUp, ...files }))
    writeFileSync(instance.file(name), text);
  return { instance, ...(await drive(instance, id)) };
}

const done = (reply, exitCode = 0) => ({ status: "done", evidence: "status", reply, exitCode });

describe.each(["bash", "zsh", "fish"])("%s", (shell) => {
  test("a turn is one command's, with its status, and the user's own files still apply", async () => {
    const { instance, ask, screen } = await start(shell);
    const foreign = String.raw`printf '\033]133;D;9;flickmux=1\007\033]133;D;9\007'`;
    const turns = [
      ["sleep 1.4; echo late; false", { ...done("late", 1), message: "exit status 1" }],
      ["mine", { ...done("from rc"), message: null }],
      ["printf 'a\\tb'; sh -c 'exit 7'", done("a\tb", 7)],
      ["echo one\necho two", done("one\ntwo")],
      [`${foreign}; sleep 0.3; echo still`, done("still")],
      ["env | grep -c -e FLICKMUX_SHELL -e __flickmux -e /shell-", done("0", 1)],
    ];
    expect(await Promise.all(turns.map(([prompt]) => ask(prompt)))).toMatchObject(
      turns.map(([, end]) => end),
    );
    expect(await screen()).toContain("hook 7");
    expect(readdirSync(instance.file("zsh"))).toEqual([".zshrc"]);
  });

  test("what the user types is recorded, also ahead, and a prompt waits behind it", async () => {
    const { instance, ask, type, screen } = await start(shell);
    await ask("true");
    await type("sh -c 'until [ -e go ]; do sleep 0.05; done; exit 3'\r");
    const asked = ask("echo theirs", { timeoutSeconds: 30 });
    await expect
      .poll(async () => (await instance.json(["status"])).agents[0].state)
      .toBe("working");
    await type("echo ahead\r");
    await expect.poll(screen).toContain("echo ahead");
    instance.write("go", "");
    expect(await asked).toMatchObject(done("theirs"));
    expect(
      (await instance.json(["history", shell])).turns.filter(({ origin }) => origin === "typed"),
    ).toMatchObject([
      { prompt: expect.stringMatching(/^sh -c 'until.*exit 3'$/), exitCode: 3 },
      { prompt: "echo ahead", reply: "ahead", exitCode: 0 },
    ]);
  });

  test("a line typed before a slow prompt is drawn is recorded without that prompt", async () => {
    const wait = "sh -c 'while [ -e ~/slow ]; do echo > ~/waiting; sleep 0.05; done'";
    const { instance, client, ask, type } = await start(
      shell,
      { silenceMs: 30_000 },
      {
        ".bashrc": `PROMPT_COMMAND="${wait}; echo hook"; PS1="\\w → "`,
        "zsh/.zshrc": `precmd() { ${wait}; echo hook; }; PROMPT="%~ → "`,
        ".config/fish/config.fish": `function fish_prompt; ${wait}; echo hook; echo "$PWD → "; end`,
        slow: "",
      },
    );
    await client.request("agent.switch", { agent: shell });
    for (const before of [null, "true", "cd zsh", "printf unended"]) {
      if (before) await ask(`${before}; touch ~/slow`);
      await expect.poll(() => existsSync(instance.file("waiting"))).toBe(true);
      await type("echo early\r");
      rmSync(instance.file("slow"));
      expect(await ask("rm ~/waiting")).toMatchObject(done(""));
    }
    const { turns } = await instance.json(["history", shell]);
    expect(turns.filter(({ origin }) => origin === "typed")).toMatchObject(
      Array(4).fill({ prompt: "echo early", reply: "early", exitCode: 0 }),
    );
  });

  test("a prompt waits for start-up files that are silent for long", async () => {
    const wait = "sh -c 'until [ -e ~/go ]; do sleep 0.05; done'";
    const files = [".bashrc", "zsh/.zshrc", ".config/fish/config.fish"];
    const slow = Object.fromEntries(files.map((file) => [file, `${wait}\n${startUp[file]}`]));
    const { instance, ask, turnWhere } = await start(shell, {}, slow);
    const asked = ask("mine; false");
    await turnWhere(({ message }) => message?.includes("start-up files"));
    instance.write("go", "");
    expect(await asked).toMatchObject(done("from rc", 1));
  });

  test("a command is interrupted, and one that outlasts a restart keeps its status", async () => {
    const { instance, ask, screen } = await start(shell);
    const asked = ask("echo begun; sleep 100");
    await expect.poll(screen).toMatch(/^begun/m);
    expect(await instance.json(["interrupt", shell])).toMatchObject({ state: "idle" });
    expect(await asked).toMatchObject({ status: "interrupted", exitCode: 130 });

    const command = "sh -c 'echo waiting; until [ -e go ]; do sleep 0.05; done; exit 5'";
    const later = instance.cli(["ask", shell, command, "--exit-status"]);
    await expect.poll(screen).toMatch(/^waiting/m);
    await instance.cli(["restart"]);
    instance.write("go", "");
    expect(await later).toMatchObject({ code: 5, stdout: "waiting" });
    expect((await instance.json(["history", shell])).turns.at(-1).exitCode).toBe(5);
  });

  test("a line that it cannot parse fails, and is not in the way of the next", async () => {
    const { ask } = await start(shell);
    await ask("true");
    const [bad, next, last] = await Promise.all(
      ["echo )", "echo next", "exit 7"].map((line) => ask(line)),
    );
    expect(bad).toMatchObject({ exitCode: 2, reply: expect.stringMatching(/^\w+: .*\)/) });
    expect([next, last]).toMatchObject([done("next"), { exitCode: 7 }]);
  });
});

test.each([
  ["bash", "true", ["\x1b", "\x18", "\x16"]],
  ["bash", "set -o vi", ["\x1b"]],
  ["zsh", "bindkey -e", ["\x1b", "\x18"]],
  ["zsh", "bindkey -v", ["\x1b"]],
  ["fish", "fish_vi_key_bindings", ["\x1b"]],
])(
  "%s after `%s`: a key that waits for another takes nothing from a prompt",
  async (shell, setUp, keys) => {
    const { ask, type } = await start(shell);
    await ask(setUp);
    for (const key of keys) {
      await type(key);
      expect(await ask("echo whole; false")).toMatchObject(done("whole", 1));
    }
  },
);

test("bash: what such a key has put on the line is the user's, and a prompt waits for it", async () => {
  const { ask, type, screen, turnWhere } = await start("bash");
  await ask("echo mine");
  await type("\x1b.");
  await expect.poll(screen).toMatch(/→ mine$/);
  const asked = ask("echo theirs", { timeoutSeconds: 30 });
  const late = await ask("echo late", { timeoutSeconds: 1.5 });
  expect([late.status, await screen()]).toEqual(["timeout", expect.stringMatching(/→ mine$/)]);
  await turnWhere(({ message }) => message?.includes("the user has typed"));
  await type("\x03");
  expect(await asked).toMatchObject(done("theirs"));
});

test.each([
  ["zsh", "zsh/.zshrc", "precmd_functions=(true); preexec_functions=()"],
  ["bash", ".bashrc", "PROMPT_COMMAND='PS0='"],
])("%s: marks outlast a %s that replaces its hooks", async (shell, file, text) => {
  const { ask } = await start(shell, {}, { [file]: text });
  expect(await ask("sleep 1.4; echo late; sh -c 'exit 4'")).toMatchObject(done("late", 4));
});

test("bash: one that marks no beginnings, as before 4.4, still gives the right status", async () => {
  const { ask } = await start(
    "bash",
    {},
    { ".bashrc": "__flickmux_arm() { :; }; readonly -f __flickmux_arm" },
  );
  expect(await ask("echo out")).toMatchObject(done("out"));
  expect(await ask("sh -c 'exit 4'")).toMatchObject({ exitCode: 4 });
});

test("bash: a command that is slow to stop, or reads with the line editor, keeps its turn", async () => {
  const { instance, ask, type, screen, turnWhere } = await start("bash");
  const slow = ask(`sh -c 'trap "sleep 2.5; exit 9" INT; echo begun; sleep 100'`);
  await expect.poll(screen).toMatch(/^begun/m);
  await instance.cli(["interrupt", "bash"]);
  expect(await slow).toMatchObject({ status: "interrupted", exitCode: 9 });

  const [reading, queued] = [ask("read -e -p 'Name: ' name; false"), ask("echo $name")];
  await turnWhere(({ message }) => message?.includes("Name:"));
  await type("x\r");
  expect([(await reading).exitCode, await queued]).toMatchObject([1, done("x")]);
});

test.each([
  ["bash", ["-l"], "from rc"],
  ["bash", ["--noprofile", "--norc"], "none"],
  ["bash", ["--rcfile", ".bash_profile", "-i"], "from rc"],
  ["zsh", ["-f"], "none"],
  ["zsh", ["-l"], "from rc"],
  ["fish", ["--no-config"], "none"],
])("%s %s has marks too, and reads what it would have", async (shell, args, reply) => {
  const { ask } = await start(shell, { args });
  const result = await ask("type mine >/dev/null 2>&1 && mine || echo none; false");
  expect(result).toMatchObject(done(reply, 1));
});

test("bash: a password makes it blocked, and is not recorded", async () => {
  const { instance, ask, type } = await start("bash");
  const asked = await ask("read -s -p 'Password: ' secret; printf $secret | wc -c");
  expect(asked).toMatchObject({ status: "blocked", message: expect.stringContaining("Password:") });
  const queued = ask("echo next");
  await type("hunter2\r");
  expect(await queued).toMatchObject(done("next"));
  const { stdout } = await instance.cli(["history", "bash"]);
  expect([stdout.includes("Password: 7"), stdout.includes("hunter2")]).toEqual([true, false]);
});

test("bash: where no mark comes, silence still ends the turn", async () => {
  const { ask, type, turnWhere } = await start("bash");
  expect(await ask("false")).toMatchObject({ exitCode: 1 });
  expect(await ask("# a comment")).toMatchObject(done(""));
  expect(await ask("fi")).toMatchObject({ exitCode: 2, reply: expect.stringContaining("syntax") });
  expect(await ask("source ~/.bashrc; false")).toMatchObject({ exitCode: 1 });
  expect(await ask("echo mended")).toMatchObject(done("mended"));

  for (const open of ["echo 'open", "true\necho 'open"]) {
    expect(await ask(open)).toMatchObject({
      evidence: "idle",
      message: expect.stringContaining("rest of"),
    });
    await type("'\r");
  }
  const [editor, queued] = [ask("vim -u NONE -i NONE -n"), ask("exec dash")];
  await turnWhere(({ message }) => message === "vim is running there");
  await type(":q\r");
  expect([(await editor).exitCode, (await queued).evidence]).toEqual([0, "idle"]);
});

test("bash: with no bracketed paste, a prompt of several lines is still one turn", async () => {
  const { ask } = await start("bash", { args: ["--norc", "--noediting"] });
  expect(await ask("echo a\nsleep 1.4; echo b; false")).toMatchObject({
    exitCode: 1,
    reply: expect.stringMatching(/a\n.*b$/s),
  });
  expect(await ask("echo c")).toMatchObject(done("c"));
});

test.each([
  ["it is turned off", { shellIntegration: false }],
  ["it runs a script", { args: ["-c", "exec bash --norc"] }],
])("a shell is left alone if %s, and --exit-status then fails", async (_, more) => {
  const { instance } = await start("bash", more);
  const { code, stdout, stderr } = await instance.cli([
    "ask",
    "bash",
    "true",
    "--exit-status",
    "--json",
  ]);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { evidence: "idle", exitCode: null }]);
  expect(stderr).toContain("gave no exit status");
});
