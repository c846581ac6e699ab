// The figures of `npm run bench:many`: 50 shells in 10 workspaces against 5 in one.
import { execFile } from "node:child_process";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { columns } from "../src/cli/output.js";
import { connect, limits } from "../src/client/index.js";
import { percentiles } from "./percentiles.js";
import { memoryMiB, ownProcesses, settleMs } from "./rest.js";
import { type ScratchService, startScratchService } from "./scratch-service.js";
import { WatchedTerminal } from "./watched-terminal.js";

const shellsEach = 5;
const manyWorkspaces = 10;
const addedShells = shellsEach * (manyWorkspaces - 1);
const usualLines = 200;
const run = promisify(execFile);

/** Coloured lines, and then whose they are. */
const usedBy = (mark: string, lines = usualLines): string =>
  String.raw`for n in $(seq ${lines}); do printf '\033[3%sm%0100d\033[m\n' $((n % 7)) $n; done; echo end-of-"${mark}"`;

interface Office {
  service: ScratchService;
  terminal: WatchedTerminal;
}

/** Every shell has been in view, and has run a command there. */
async function fill(service: ScratchService, workspaces: number): Promise<Office> {
  const { client, home, cli, env } = service;
  for (let place = workspaces - 1; place >= 0; place--) {
    const workspace = place === 0 ? home : join(realpathSync(home), `project-${place}`);
    mkdirSync(workspace, { recursive: true });
    const viewer = await connect({ home, workspace });
    await viewer.openTerminal({ cols: 120, rows: 39 }, () => {});
    for (let at = shellsEach - 1; at >= 0; at--) {
      const order = { workspace, definition: "bash", id: `bash-${at}` };
      const agent = at === 0 ? "bash" : (await client.request("agent.new", order)).id;
      await client.request("agent.switch", { workspace, agent });
      await client.request("agent.ask", { workspace, agent, prompt: usedBy(agent) });
    }
    viewer.close();
  }
  const terminal = new WatchedTerminal([process.execPath, cli], home, env);
  await terminal.prints("end-of-bash");
  return { service, terminal };
}

const works: Record<string, (office: Office, round: number) => Promise<unknown>> = {
  "Switch, until the terminal has repainted": ({ service, terminal }, round) => {
    const agent = `bash-${1 + (round % (shellsEach - 1))}`;
    const painted = terminal.prints(`end-of-${agent}`);
    return Promise.all([painted, service.client.request("agent.switch", { agent })]);
  },
  "`flickmux status --all`": ({ service: { cli, home, env } }) =>
    run(process.execPath, [cli, "status", "--all"], { cwd: home, env }),
  "Its `workspace.list` request alone": ({ service }) =>
    service.client.request("workspace.list", {}),
};

/** Median milliseconds in each office. They take turns. */
async function race(offices: Office[], work: (typeof works)[string]): Promise<number[]> {
  const times = offices.map((): number[] => []);
  for (let round = 0; round < 60; round++) {
    for (const [at, office] of offices.entries()) {
      await delay(30);
      const start = performance.now();
      await work(office, round);
      times[at]?.push(performance.now() - start);
    }
  }
  return times.map((samples) => percentiles(samples).p50);
}

function privateMiB({ service }: Office): number {
  const sizes = ownProcesses(service.home).map((folder) => memoryMiB(folder, "RssAnon"));
  return sizes.reduce((sum, size) => sum + size);
}

/** What a tmux server grows by for each of as many such shells. */
async function tmuxMiBEach({ home, env }: ScratchService, lines: number): Promise<number> {
  const flags = ["-S", join(home, `tmux-${lines}`), "-f", "/dev/null"];
  const tmux = async (...args: string[]): Promise<string> =>
    (await run("tmux", [...flags, ...args], { env })).stdout;
  const server = Number(await tmux("new", "-d", "-x", "120", "-y", "40", "-P", "-F", "#{pid}"));
  async function sizeWith(more: number): Promise<number> {
    for (let count = 0; count < more; count++) {
      const script = `${usedBy("tmux", lines)}; tmux wait-for -S used; exec bash --norc`;
      await tmux("new-window", script);
      await tmux("wait-for", "used");
    }
    return memoryMiB(`/proc/${server}`, "RssAnon");
  }
  try {
    await tmux("set", "-g", "history-limit", `${limits.scrollbackLines}`);
    const few = await sizeWith(shellsEach);
    return ((await sizeWith(addedShells)) - few) / addedShells;
  } finally {
    await tmux("kill-server");
  }
}

async function memoryRow(offices: Office[], lines: number): Promise<string[]> {
  await delay(settleMs);
  const [few = 0, many = 0] = offices.map(privateMiB);
  const theirs = await tmuxMiBEach((offices[0] as Office).service, lines);
  const figures = [few, many, (many - few) / addedShells, theirs];
  return [`After ${lines} lines in each`, ...figures.map((figure) => figure.toFixed(2))];
}

async function fillScrollbacks({ service: { client } }: Office): Promise<void> {
  const prompt = usedBy("all", limits.scrollbackLines);
  for (const { folder, agents } of (await client.request("workspace.list", {})).workspaces)
    for (const { id } of agents)
      await client.request("agent.ask", { workspace: folder, agent: id, prompt });
}

const services: ScratchService[] = [];
const offices: Office[] = [];
try {
  for (const workspaces of [1, manyWorkspaces]) {
    const agents = [{ id: "bash", command: "bash", args: ["--norc"] }];
    const service = await startScratchService(null, {
      count: 0,
      prepare: (home) => writeFileSync(join(home, "agents.json"), JSON.stringify({ agents })),
    });
    services.push(service);
    offices.push(await fill(service, workspaces));
    const listed = (await service.client.request("workspace.list", {})).workspaces;
    const running = listed.flatMap((one) => one.agents).filter(({ pid }) => pid !== null);
    if (running.length !== workspaces * shellsEach)
      throw new Error(`${running.length} shells are running in ${workspaces} workspaces.`);
  }
  const rows = [["ms", "5 in 1", "50 in 10", "ratio"]];
  for (const [label, work] of Object.entries(works)) {
    const [few = 0, many = 0] = await race(offices, work);
    rows.push([label, ...[few, many, many / few].map((figure) => figure.toFixed(2))]);
  }
  console.log(columns(rows));

  const memory = [["Private MiB", "5 in 1", "50 in 10", "each shell", "in tmux"]];
  memory.push(await memoryRow(offices, usualLines));
  for (const office of offices) await fillScrollbacks(office);
  memory.push(await memoryRow(offices, limits.scrollbackLines));
  console.log(`\n${columns(memory)}`);
} finally {
  await Promise.all(offices.map(({ terminal }) => terminal.stop()));
  await Promise.all(services.map((service) => service.stop()));
}
