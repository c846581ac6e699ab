import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Instance, isRunning } from "../support/instance.js";
import { outages } from "../support/outage.js";
import { openOuter } from "../support/outer-terminal.js";
import { checkout, repository } from "../support/repository.js";

const bash = { id: "bash", command: "bash", args: ["--norc"] };

async function project(files = {}) {
  const instance = new Instance({ agents: [bash] });
  const main = repository(instance, "my 项目", { "shared.txt": "start\n", ...files });
  const served = await instance.serve();
  const cwd = main.folder;
  const request = (method, payload) =>
    served.client.request(method, { workspace: cwd, ...payload });
  return {
    ...{ instance, main, served, request },
    cli: (...args) => instance.cli(args, { cwd }),
    async tree(id) {
      const made = await request("agent.new", { definition: "bash", id, worktree: true });
      return checkout(instance, made.cwd);
    },
  };
}

const failure = (...parts) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(parts.join(".*"), "s")),
});

test("three instances edit one file at once, each in its own worktree, and all survive a restart and a power cut", async () => {
  const { instance, main, ...rest } = await project();
  let { served } = rest;
  const ids = ["red", "green", "blue"];
  const cwd = main.folder;
  const made = await Promise.all(
    ids.map((id) => instance.json(["agents", "new", "bash", "--id", id, "--worktree"], { cwd })),
  );
  expect(made.map(({ id }) => id)).toEqual(ids);
  const trees = made.map(({ cwd }) => checkout(instance, cwd));
  expect(trees.map(({ git }) => git("branch", "--show-current"))).toEqual(
    ids.map((id) => `flickmux/${id}`),
  );
  const askAll = (prompt) =>
    Promise.all(
      ids.map((agent) => served.client.request("agent.ask", { workspace: cwd, agent, prompt })),
    );
  const before = main.snapshot();
  // Each has the file open until all three have.
  const meet = `touch ~/at-$FLICKMUX_AGENT; until [ $(ls ~/at-* | wc -l) = 3 ]; do :; done`;
  await askAll(`{ ${meet}; echo $FLICKMUX_AGENT; } >> shared.txt; kept=$FLICKMUX_AGENT`);

  served = await outages.restart(instance, served);
  const replies = await askAll("echo $kept again | tee -a shared.txt");
  expect(replies.map(({ reply }) => reply)).toEqual(ids.map((id) => `${id} again`));

  await served.client.request("service.stop", {});
  await served.service.exited;
  await instance.cutPower((await instance.serve()).service);
  served = await instance.serve();
  await askAll("echo $FLICKMUX_AGENT next day >> shared.txt");
  expect(trees.map(({ read }) => read("shared.txt"))).toEqual(
    ids.map((id) => `start\n${id}\n${id} again\n${id} next day\n`),
  );
  expect(main.snapshot()).toEqual(before);
  expect((await instance.json(["status"], { cwd: trees[0].folder })).workspace).toBe(cwd);
});

test("closing discards no work without --force", async () => {
  const { main, cli, tree, request } = await project({
    ".gitignore": ".env\nbuilt/\n",
    ".flickmux.json": '{ "copy": [".env"] }',
  });
  main.write({ ".env": "KEY=made-up\n" });
  const works = {
    edited: ({ write }) => write({ "shared.txt": "changed\n" }),
    added: ({ write }) => write({ "new 文件.txt": "" }),
    committed: ({ commit }) => commit({ "more.txt": "" }),
    detached: ({ git, commit }) => [git("checkout", "-q", "--detach"), commit({ "lost.txt": "" })],
    copied: ({ write }) => write({ ".env": "KEY=another\n" }),
  };
  const named = { edited: "shared.txt", added: "new 文件.txt", copied: "\\.env" };
  for (const [id, work] of Object.entries(works)) {
    const own = await tree(id);
    await request("agent.ask", { agent: id, prompt: "true" });
    work(own);
    const before = own.snapshot();
    await expect(request("agent.close", { agent: id }), id).rejects.toMatchObject({
      code: "unsaved_work",
      message: expect.stringMatching(named[id] ?? "1 unmerged commit"),
    });
    expect(own.snapshot()).toEqual(before);
  }
  expect(await cli("agents", "new", "bash", "--id", "a b")).toMatchObject(
    failure("^id: use up to"),
  );
  expect(await cli("agents", "close", "edited")).toMatchObject(failure("shared.txt", "--force"));
  const { agents } = await request("state.get", {});
  expect(agents.slice(1).map(({ pid }) => isRunning(pid))).toEqual([true, true, true, true, true]);

  const tip = main.git("rev-parse", "--short=10", "flickmux/committed");
  expect((await cli("agents", "close", "committed", "--force")).stdout).toContain(`(was ${tip})`);
  for (const agent of ["edited", "added", "detached", "copied"])
    await request("agent.close", { agent, force: true });
  const [clean, gone] = [await tree("clean"), await tree("gone")];
  clean.write({ "built/out.o": "" });
  rmSync(gone.folder, { recursive: true });
  expect((await request("agent.close", { agent: "clean" })).message).toContain("built/");
  await request("agent.close", { agent: "gone" });
  expect(existsSync(clean.folder)).toBe(false);
  expect(main.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(main.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("merge brings a branch back, and on a conflict changes nothing and names the files", async () => {
  const { main, cli, tree, request } = await project({ "b 二.txt": "start\n", "mine.txt": "" });
  const [first, second, third] = [await tree("first"), await tree("second"), await tree("third")];
  first.commit({ "shared.txt": "first\n", "b 二.txt": "first\n" });
  main.write({ "mine.txt": "the user is at work here" });
  expect((await cli("agents", "merge", "first")).stdout).toBe(
    "Merged 1 commit from flickmux/first into main.",
  );
  expect([main.read("shared.txt"), main.git("status", "--short")]).toEqual([
    "first\n",
    " M mine.txt",
  ]);
  expect(await request("agent.close", { agent: "first" })).toMatchObject({ removed: true });

  second.write({ "shared.txt": "second\n", "b 二.txt": "second\n", "fine.txt": "" });
  third.commit({ "mine.txt": "third" });
  const all = () => [main, second, third].map(({ snapshot }) => snapshot());
  const before = all();
  expect(await cli("agents", "merge", "second")).toMatchObject(failure("uncommitted", "--commit"));
  expect(await cli("agents", "merge", "second", "--commit", "All")).toMatchObject(
    failure("conflict with main: b 二.txt, shared.txt$"),
  );
  await expect(request("agent.merge", { agent: "third" })).rejects.toMatchObject({
    code: "conflict",
    message: expect.stringMatching(/uncommitted or ignored files in .*: mine.txt$/),
  });
  expect(all()).toEqual(before);

  second.git("checkout", "--", ".");
  await request("agent.ask", { agent: "second", prompt: "true" });
  expect(await request("agent.merge", { agent: "second", commit: "--fine" })).toMatchObject({
    commits: 1,
  });
  expect(main.git("log", "--format=%s", "-1", "HEAD^2")).toBe("--fine");
  expect(main.read("fine.txt")).toBe("");
  expect(await request("agent.merge", { agent: "second" })).toMatchObject({ commits: 0 });
});

test("a set-up runs only after the user has approved that exact command, in that project", async () => {
  const setUp = "cat .env > seen.txt";
  const file = (command) => ({
    ".flickmux.json": JSON.stringify({ copy: ["./.env", "config/*.local "], setUp: command }),
  });
  const { instance, main, cli, tree, request, served } = await project({
    ".gitignore": ".env\n*.local\nsecret\n",
    ...file(setUp),
  });
  main.write({ ".env": "KEY=made-up\n", "config/a.local": "a", secret: "" });
  const order = ["agents", "new", "bash", "--worktree"];
  const needsApproval = { code: "needs_approval" };
  expect(await cli(...order)).toMatchObject(failure(setUp, "workspaces approve"));
  expect(await cli("workspaces", "approve")).toMatchObject(failure("Nobody can be asked"));
  await expect(request("setUp.approve", { command: `${setUp} ` })).rejects.toThrow("not the");
  const prompt = `${instance.command.join(" ")} workspaces approve '${setUp}'`;
  expect((await request("agent.ask", { agent: "bash", prompt })).reply).toContain("Only the user");
  expect(main.git("branch", "--format=%(refname:short)")).toBe("main");
  const skipped = await instance.json([...order, "--no-set-up"], { cwd: main.folder });
  expect(existsSync(join(skipped.cwd, "seen.txt"))).toBe(false);

  const outer = openOuter([...instance.command, ...order, "--id", "asked"], {
    cwd: main.folder,
    env: instance.env,
    cols: 100,
  });
  await expect.poll(() => outer.told.raw).toMatch(/cat \.env > seen\.txt.*Allow it\?/s);
  outer.pty.write("y\r");
  expect(await outer.exited).toBe(0);
  const next = await tree("next");
  expect(["seen.txt", "config/a.local", "secret"].map(next.read)).toEqual([
    "KEY=made-up\n",
    "a",
    null,
  ]);

  const clone = repository(instance, "clone", file(setUp));
  const inClone = { workspace: clone.folder, definition: "bash", worktree: true };
  await expect(served.client.request("agent.new", inClone)).rejects.toMatchObject(needsApproval);
  main.write(file("true\u202e\nrm x"));
  expect(await cli("config", "check")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/\.flickmux\.json:1.*no hidden characters/),
  });
  const failing = "echo no such package >&2; exit 3";
  main.write(file(failing));
  await expect(tree("changed")).rejects.toMatchObject(needsApproval);
  expect(await cli("workspaces", "approve", failing)).toMatchObject({ code: 0 });
  const before = [main.git("worktree", "list"), main.git("branch")];
  await expect(tree("changed")).rejects.toThrow(/3, so no agent was made\.\nno such package/);
  expect([main.git("worktree", "list"), main.git("branch")]).toEqual(before);
});

test("Ctrl-C ends a set-up, and takes its worktree back", async () => {
  const setUp = "echo $$ > ~/pid; exec sleep 600";
  const { instance, main, request } = await project({
    ".flickmux.json": JSON.stringify({ setUp }),
  });
  await request("setUp.approve", { command: setUp });
  const { child } = instance.spawnCli(["agents", "new", "bash", "--worktree"], {
    cwd: main.folder,
  });
  const pid = () => Number(checkout(instance, instance.home).read("pid"));
  await expect.poll(pid).toBeGreaterThan(0);
  child.kill("SIGINT");
  await expect.poll(() => main.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(isRunning(pid())).toBe(false);
  expect((await request("state.get", {})).agents).toHaveLength(1);
});

test("a merge never overwrites what git ignores, and leaves nothing half done", async () => {
  const { main, tree, request } = await project({ ".gitignore": "data/\n.env\nlink\n" });
  main.write({ "data/db": "rows", ".env": "KEY=mine", link: "mine" });
  const [linked, filed, under] = [await tree("linked"), await tree("filed"), await tree("under")];
  symlinkSync(join(main.folder, "data"), join(linked.folder, "data"));
  filed.commit({ ".gitignore": "", ".env": "KEY=theirs" });
  under.commit({ ".gitignore": "", "link/inside": "" });
  main.commit({ "moved-on.txt": "" });
  main.write({ "staged.txt": "" });
  main.git("add", "staged.txt");
  const before = [main.snapshot(), linked.snapshot()];
  for (const [agent, file] of Object.entries({ linked: "data", filed: ".env", under: "link" })) {
    await request("agent.ask", { agent, prompt: "true" });
    await expect(request("agent.merge", { agent, commit: "All" })).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining(`${main.folder}: ${file}`),
    });
  }
  expect([main.snapshot(), linked.snapshot()]).toEqual(before);
  rmSync(join(linked.folder, "data"));
  linked.commit({ "data-notes.txt": "" });
  main.git("config", "merge.ff", "only");
  await expect(request("agent.merge", { agent: "linked" })).rejects.toThrow("Have it rebase");

  main.git("config", "--unset", "merge.ff");
  await request("agent.merge", { agent: "linked" });
  expect(main.git("log", "--format=%s", "-1")).toBe("Merge branch 'flickmux/linked'");
  expect(main.git("status", "--short")).toBe("A  staged.txt");
  expect(["data/db", ".env", "data-notes.txt"].map(main.read)).toEqual(["rows", "KEY=mine", ""]);
});

test("work is found wherever it has got to: in a submodule, a moved folder or a file that git overlooks", async () => {
  const { instance, main, tree, request } = await project({
    ".gitignore": ".env\n",
    ".flickmux.json": '{ "copy": [".env", "secret"] }',
  });
  const fromFile = ["-c", "protocol.file.allow=always", "submodule", "--quiet"];
  main.git(...fromFile, "add", repository(instance, "library", { code: "" }).folder, "lib");
  main.commit({ ".env": "KEY=made-up" });
  main.git("branch", "flickmux");
  const close = (agent, force) => request("agent.close", { agent, force });

  main.write({ ".gitignore": ".env\nsecret\n", secret: "" });
  await expect(tree("exposed")).rejects.toThrow("would not ignore secret");
  main.git("commit", "--quiet", "--all", "--message=Ignore it");
  const trees = {};
  for (const id of ["clean", "inner", "moved", "hidden", "copied"]) trees[id] = await tree(id);
  const { clean, inner, moved, hidden, copied } = trees;
  for (const { git } of [clean, inner]) git(...fromFile, "update", "--init");
  expect(await close("clean")).toMatchObject({ removed: true });

  checkout(instance, join(inner.folder, "lib")).commit({ code: "fixed" });
  for (const agent of ["inner", "moved"]) await request("agent.ask", { agent, prompt: "true" });
  await request("agent.merge", { agent: "inner", commit: "Fix the library" });
  await expect(close("inner")).rejects.toThrow("unpushed commits in submodules (lib)");

  moved.write({ "late.txt": "" });
  main.git("worktree", "move", moved.folder, instance.file("elsewhere"));
  await expect(close("moved")).rejects.toThrow("late.txt");
  expect(await request("agent.merge", { agent: "moved", commit: "Late" })).toMatchObject({
    commits: 1,
  });

  hidden.git("update-index", "--assume-unchanged", "shared.txt");
  hidden.write({ "shared.txt": "hidden" });
  await expect(close("hidden")).rejects.toThrow("shared.txt");
  hidden.git("checkout", "--quiet", "--detach");
  hidden.commit({ "adrift.txt": "" });
  const adrift = hidden.git("rev-parse", "--short=10", "HEAD");
  expect((await close("hidden", true)).message).toContain(`its worktree (was ${adrift})`);

  copied.write({ ".env": "KEY=edited" });
  main.write({ ".flickmux.json": "{ broken" });
  await expect(close("copied")).rejects.toThrow(`(.env). They are in ${copied.folder}.`);
});

test("an instance keeps its worktree whatever agents.json becomes, and gets one again when it is resumed", async () => {
  const { instance, main, served, tree, request } = await project();
  const [rev, left] = [await tree("rev"), await tree("left")];
  const where = async (agent, client = served.client) =>
    (await client.request("agent.ask", { workspace: main.folder, agent, prompt: "pwd" })).reply;
  const back = await tree("back");
  await where("back");
  await request("agent.close", { agent: "back" });
  const { sessions } = await request("history.list", { agent: "back" });
  await request("session.resume", { session: sessions[0].id });
  expect(await where("back")).toBe(back.folder);

  left.commit({ "left.txt": "" });
  await served.client.request("service.stop", {});
  await served.service.exited;
  instance.write("agents.json", { agents: ["rev", "other"].map((id) => ({ ...bash, id })) });
  const { client } = await instance.serve();
  const again = (method, payload) => client.request(method, { workspace: main.folder, ...payload });
  expect(await where("rev", client)).toBe(rev.folder);
  await again("agent.close", { agent: "rev" });
  expect(await where("rev", client)).toBe(main.folder);

  await expect(where("left", client)).rejects.toThrow("no longer in agents.json");
  await expect(again("agent.close", { agent: "left" })).rejects.toThrow("1 unmerged commit");
  await again("agent.merge", { agent: "left" });
  await again("agent.close", { agent: "left" });
  expect([main.read("left.txt"), existsSync(left.folder)]).toEqual(["", false]);
});
