// What is written to one PTY reaches that one, whole, or nothing at all.
import { pbkdf2 } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Pty } from "../../src/host/process/pty.js";
import { Feed } from "../support/feed.js";
import { scratchFolder } from "../support/instance.js";

function start(cwd, script, onExit = () => {}) {
  vi.stubEnv("FLICKMUX_HOME", cwd);
  const output = new Feed();
  const argv = ["/bin/sh", "-c", `stty raw -echo; echo ready; ${script}`];
  const spec = { argv, cwd, env: { PATH: "/usr/bin:/bin" }, size: { cols: 80, rows: 24 } };
  const pty = new Pty(spec, { onOutput: output.push, onExit });
  onTestFinished(() => pty.stop());
  return { pty, printed: (word) => output.until(() => output.items.join("").includes(word)) };
}

test("a write far beyond the kernel's buffer arrives whole, and before the next", async () => {
  const folder = scratchFolder();
  const text = Array.from({ length: 100_000 }, (_, n) => `${n}é`).join("");
  const { pty, printed } = start(folder, `head -c ${Buffer.byteLength(text) + 3} >got; echo all`);
  await printed("ready");
  pty.write(text);
  pty.write(new TextEncoder().encode("end"));
  await printed("all");
  expect(readFileSync(join(folder, "got"), "utf8") === `${text}end`).toBe(true);
});

test("what a program left unread does not reach the PTY that takes its descriptor", async () => {
  const folder = scratchFolder();
  const successors = new Feed();
  const first = start(folder, "exec sleep 600", () =>
    successors.push(start(folder, "head -c 4 >got; echo all")),
  );
  await first.printed("ready");
  // With the thread pool taken, as on a busy machine, a write that needs it comes after the close.
  const pool = Array.from(
    { length: 4 },
    () => new Promise((done) => pbkdf2("a", "b", 1_000_000, 32, "sha512", done)),
  );
  first.pty.write("x".repeat(500_000));
  await first.pty.stop();
  const second = await successors.next();
  await Promise.all([second.printed("ready"), ...pool]);
  second.pty.write("mine");
  await second.printed("all");
  expect(readFileSync(join(folder, "got"), "utf8")).toBe("mine");
});

test("no program holds another's terminal, and nor does a reaper, first or later", async () => {
  const folder = scratchFolder();
  const children = () => readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ");
  const reaper = () =>
    children().find(
      (pid) => pid && readFileSync(`/proc/${pid}/cmdline`).includes("flickmux-reaper"),
    );
  const terminalsOf = (pid) =>
    readdirSync(`/proc/${pid}/fd`)
      .map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`))
      .filter((link) => /^\/dev\/pt/.test(link));

  const runs = [start(folder, "echo set; read x"), start(folder, "echo set; read x")];
  await Promise.all(runs.map(({ printed }) => printed("set")));
  for (const { pty } of runs) expect(new Set(terminalsOf(pty.pid)).size).toBe(1);
  const first = reaper();
  expect(terminalsOf(first)).toEqual([]);

  process.kill(Number(first), "SIGKILL");
  await expect.poll(children).not.toContain(first);
  await start(folder, "read x").printed("ready");
  expect(terminalsOf(reaper())).toEqual([]);
});
