import { execFile } from "node:child_process";
import { existsSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import type { RequestOf } from "../../src/client/index.js";
import { limits } from "../../src/protocol/limits.js";
import type { ScratchService } from "../scratch-service.js";

/** Each does one large thing, and throws if the service did not do all of it. They run in order. */
export type Cases = Record<string, () => Promise<unknown>>;

const megabyte = "word ".repeat(200_000);
const view = { cols: 200, rows: 50, scrollback: limits.scrollbackLines };

function atLeast(wanted: number, found: { length: number } | null | undefined): void {
  if ((found?.length ?? 0) < wanted) throw new Error(`${found?.length} is fewer than ${wanted}.`);
}

async function until(isOver: () => Promise<boolean> | boolean): Promise<void> {
  while (!(await isOver())) await delay(100);
}

export function casesFor({ client, home, env, cli }: ScratchService): Cases {
  const request = client.request.bind(client);
  const project = join(home, "project");
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(program, args, { cwd: home, env, maxBuffer: 2 ** 30 });
  const flickmux = (...args: string[]): Promise<unknown> => run(process.execPath, cli, ...args);
  async function ask(prompt: string, more: Partial<RequestOf<"agent.ask">> = {}): Promise<string> {
    const { status, reply, message } = await request("agent.ask", {
      agent: "one",
      prompt,
      ...more,
    });
    if (status !== "done") throw new Error(`The turn ended as ${status}: ${message}`);
    return reply ?? "";
  }
  const read = async (agent: string, format: "text" | "ansi"): Promise<string> =>
    (await request("terminal.read", { agent, format })).data;
  async function withViewer(work: () => Promise<unknown>): Promise<void> {
    let longest = "";
    await request("agent.switch", { agent: "one" });
    const terminal = await client.openTerminal(view, ({ data }) => {
      if (data.length > longest.length) longest = data;
    });
    await work();
    await terminal.close();
    atLeast(500_000, longest);
  }
  const search = (text: string): Promise<unknown> =>
    request("history.search", { text, limit: 1000 });

  return {
    "Nothing, for 2 s": () => delay(2000),
    "List 2,000 sessions": async () => atLeast(2000, (await request("history.list", {})).sessions),
    "Read a session of 20,000 turns": async () =>
      atLeast(20_000, (await request("history.get", { session: "long" })).turns),
    "Read a session of ten 1 MB replies": async () =>
      atLeast(10, (await request("history.get", { session: "heavy" })).turns),
    "Export 38,000 turns": () => flickmux("history", "export", "one"),
    "Recall prompts": async () =>
      atLeast(100, (await request("history.prompts", { agent: "one" })).prompts),
    "Search for two characters": () => search("登录"),
    "Search for a common word": () => search("1000"),
    "Search for 1,000 characters": () => search("1000 ".repeat(200)),
    "List 10,000 tasks": async () =>
      atLeast(10_000, (await request("task.list", { limit: 10_000 })).tasks),
    "Read a relay of 1,000 hops": async () =>
      atLeast(limits.hops, (await request("task.get", { task: "relay" })).turns),
    "Read a task of ten 1 MB replies": async () =>
      atLeast(10, (await request("task.get", { task: "heavy" })).turns),
    "Hand off from 11,000 delegated turns": async () => {
      for (const agent of ["reviewer", "coder"]) await request("agent.switch", { agent });
    },

    "A terminal reply of 1 MB": async () => atLeast(950_000, await ask("megabyte")),
    "A prompt of 1 MB": () => ask(megabyte, { agent: "sink" }),
    "1,000 steps, with a prompt and a reply of 1 MB": async () => {
      await request("agent.switch", { agent: "coder" });
      await request("terminal.write", { agent: "coder", data: "go\r" });
      await until(async () => (await read("coder", "text")).includes("finished"));
      const [session] = (await request("history.list", { agent: "coder" })).sessions;
      const { turns } = await request("history.get", { session: session?.id ?? "" });
      atLeast(limits.steps, turns[0]?.steps);
    },
    "Catch up on 100 events of 1 MB": async () => {
      const { epoch, seq } = await request("state.get", {});
      const missed = await request("events.since", { epoch, seq: seq - 100 });
      atLeast(100, "events" in missed ? missed.events : []);
    },
    "A relay of 200 hops": async () => {
      const hops = Array.from({ length: 199 }, () => ({ agent: "two" }));
      const order = { prompt: "hello", maxTurns: 200 };
      const { taskId } = await request("task.start", {
        ...order,
        hops: [{ agent: "two" }, ...hops],
      });
      atLeast(200, (await request("task.wait", { task: taskId })).cards);
    },

    "Attach a file of 30 MB": () => ask("hello", { with: ["file:large.txt"] }),
    "Attach a tree of 10,000 ignored files": () => ask("hello", { with: ["tree"] }),
    "Attach a diff of 30 MB": async () => {
      await run("git", "init");
      await run("git", "add", "large.txt");
      await ask("hello", { with: ["diff"] });
    },
    "500 mailbox files, and one of 1 MB": async () => {
      const card = (name: string, reply: string): void => {
        writeFileSync(join(home, "mail/card"), JSON.stringify({ reply }));
        renameSync(join(home, "mail/card"), join(home, "mail/outboxes", `${name}.json`));
      };
      for (let index = 0; index < 500; index++) card(`sender-${index}`, `${index}`);
      card("long", megabyte);
      await until(() => readdirSync(join(home, "mail/archive/rejected")).length >= 1002);
    },

    "A first snapshot of 10,000 files": () => ask("hello", { workspace: project }),
    "A turn that changes 2,000 files": async () => {
      await ask("sed -i s/line/word/ part1?/* part2?/*", { workspace: project, agent: "bash" });
    },
    "Show a diff of 2,000 files": async () =>
      atLeast(2000, (await request("changes.get", { workspace: project, agent: "bash" })).files),
    "Revert 2,000 files": async () =>
      atLeast(2000, (await request("changes.revert", { workspace: project, agent: "bash" })).files),

    "Fill a scrollback of 10,000 by 200 cells": () =>
      withViewer(async () => {
        await ask("colours");
        await (await client.openTerminal(view, () => {})).close();
        for (const agent of ["two", "one"]) await request("agent.switch", { agent });
      }),
    "Read a full scrollback, plain and coloured": async () => {
      for (const format of ["text", "ansi"] as const) atLeast(300_000, await read("one", format));
    },
    "Open a terminal with its full scrollback": () =>
      withViewer(async () => {
        for (const agent of ["two", "one"]) await request("agent.switch", { agent });
      }),
    "Resize a terminal with its full scrollback": () =>
      withViewer(async () => (await client.openTerminal({ ...view, cols: 150 }, () => {})).close()),
    "A flood of 20 MB": () => ask("flood"),

    "Delete a task of 1,000 hops": () => request("task.delete", { task: "relay" }),
    "Delete a session of 20,000 turns": () => request("history.delete", { session: "long" }),
    "Delete a session of 11,000 tasks": () => request("history.delete", { session: "delegated" }),
    "Delete 1 MB replies during a backup": async () => {
      const backup = flickmux("backup", "saved");
      const isCopying = (): boolean => readdirSync(home).some((name) => name.includes("-backup-"));
      await until(() => isCopying() || existsSync(join(home, "saved")));
      await Promise.all([backup, request("history.delete", { session: "heavy" })]);
    },
  };
}
