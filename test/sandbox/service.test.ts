// The service is outside the sandbox, and works on files that the agent has had its hands on.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planOf } from "../../src/agents/kinds/codex/transcript.js";
import { secret, setStage } from "./stage.js";

const box = { id: "box", command: "bash", sandbox: true };
const echo = { id: "echo", command: "cat", delegable: true };

async function withBox(...others) {
  const stage = setStage();
  await stage.start([box, echo, ...others]);
  const cli = async (...words) => {
    const { stdout, stderr } = await stage.instance.cli(words, { cwd: stage.workspace });
    return stdout + stderr;
  };
  const inBox = async (command) =>
    expect(await stage.ask("box", command), command).toMatchObject({ exitCode: 0 });
  return { stage, cli, inBox };
}

test("no attachment, pin, snapshot or revert follows its links, or runs its repositories' settings", async () => {
  const { stage, cli, inBox } = await withBox();
  const { home, client } = stage;
  await inBox("mkdir keys && echo mine > keys/id_test");
  await cli("pins", "add", "keys/id_test");
  await inBox("rm -r keys && ln -s ~/.ssh keys && ln -sf ~/.ssh/id_test notes.txt");
  const patch = await cli("changes", "box", "--patch");
  expect(patch).toContain(`+${home}/.ssh/id_test`);
  expect(patch).not.toContain(secret);
  expect(await cli("pins")).toContain("outside the workspace");
  expect(await cli("ask", "box", "true", "--with", "file:notes.txt")).toContain("outside the");
  await cli("revert", "box");
  expect([stage.read("app/keys/id_test"), stage.read(".ssh/id_test")]).toEqual(["mine\n", secret]);

  const { reply: caller } = await stage.ask("box", "echo $FLICKMUX_CALLER");
  const order = { hops: [{ agent: "echo" }], prompt: "Look.", caller };
  await expect(client.request("task.start", { ...order, with: ["diff"] })).rejects.toThrow(
    "outside your sandbox",
  );
  await client.request("task.start", { ...order, with: [] });

  const monitor = `core.fsmonitor "touch ${home}/ran"`;
  await inBox("git init -q inner && git -C inner commit -q --allow-empty -m a && git add inner");
  await inBox(`git commit -qm inner && git -C inner config ${monitor}`);
  await client.request("task.start", { ...order, caller: undefined, with: ["diff"] });
  expect(stage.read("ran")).toBe(null);

  // With no HEAD in .git, git would take the workspace itself for a repository.
  await inBox("cp -r .git/{objects,refs,index,config} . && mv .git/HEAD .");
  await inBox(`git config -f config core.worktree . && git config -f config ${monitor}`);
  await inBox("touch .gitignore");
  expect(await cli("ask", "box", "true", "--with", "diff")).toContain("There is no diff");
  await cli("pins", "add", "notes.txt");
  expect(stage.read("ran")).toBe(null);
});

test("a pipe in the place of a file holds nothing up", async () => {
  const codex = { kind: "codex", command: "true", configDir: "~/codex" };
  const { stage } = await withBox(
    { ...codex, id: "plain", sandbox: { reach: [] } },
    { ...codex, id: "traced", sandbox: true, trace: true },
  );
  stage.write("codex/keep", "");
  const pipe = join(stage.home, "codex/config.toml");
  execFileSync("mkfifo", [pipe]);
  expect(planOf({ transcript_path: pipe, turn_id: "1" })).toBe(null);
  for (const agent of ["plain", "traced"])
    expect(await stage.ask(agent, "Hello.")).toMatchObject({ status: "exited" });
});

test("Hermes writes to its own profile alone, and cannot choose another", async () => {
  const stage = setStage();
  const files = ["memory", "config.yaml", "active_profile"];
  files.push(
    ...["work/memory", "work/config.yaml", "play/memory"].map((file) => `profiles/${file}`),
  );
  for (const file of files) stage.write(`.hermes/${file}`, file === "active_profile" ? "work" : "");
  const script = `cd ~/.hermes; for file in ${files.join(" ")}; do
    true 2>&- >> $file && printf '%s ' $file; done; echo "of $(cat active_profile)."; cat`;
  const hermes = { kind: "hermes", command: "sh", sandbox: { reach: [] } };
  await stage.start([
    { ...hermes, id: "sticky", args: ["-c", script] },
    { ...hermes, id: "first", args: ["-c", script, "-p", "default"] },
  ]);
  for (const [agent, written] of [
    ["sticky", "profiles/work/memory"],
    ["first", "memory"],
  ]) {
    await stage.instance.cli(["switch", agent], { cwd: stage.workspace });
    const read = () => stage.instance.json(["read", agent], { cwd: stage.workspace });
    await expect.poll(async () => (await read()).text.trim()).toBe(`${written} of work.`);
  }
});

test("the stand-ins go with a program that ignores the hang-up, and not before it", async () => {
  const stage = setStage();
  rmSync(join(stage.workspace, ".git"), { recursive: true });
  const script = `trap '' HUP; (while :; do : > .flickmux.json; done 2>&-) & echo up; wait`;
  await stage.start([{ ...box, command: "env", args: ["bash", "-c", script] }]);
  const options = { cwd: stage.workspace };
  await stage.instance.cli(["switch", "box"], options);
  await expect.poll(() => stage.screen("box")).toContain("up");
  expect(existsSync(join(stage.workspace, ".git"))).toBe(true);
  const made = await stage.instance.cli(["agents", "new", "box", "--worktree"], options);
  expect(made.stderr).toContain("A worktree needs a git repository");
  await stage.instance.cli(["stop", "--yes"]);
  expect(readdirSync(stage.workspace)).toEqual(["notes.txt"]);
});
