import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Client, connect } from "../src/client/index.js";

export interface ScratchService {
  client: Client;
  home: string;
  cli: string;
  env: NodeJS.ProcessEnv;
  startUpMs: number;
  stop(): Promise<void>;
}

/** Fills the screen with coloured text, says whose it is, and then echoes. At Ctrl-D it floods. */
const fullScreen = String.raw`for n in $(seq 200); do printf '\033[3%sm%0100d\033[m\n' $((n % 7)) $n$$; done
  echo end-of-$0; cat; exec yes "$(printf '\033[32mcompiling\033[m 模块 %070d' 0)"`;

export const cliPath: string = fileURLToPath(new URL("../src/cli/main.js", import.meta.url));

/** Nothing of the user's, and above all not their display. */
export function bareEnvironment(display: string): NodeJS.ProcessEnv {
  return { PATH: "/usr/bin:/bin", SHELL: "/bin/sh", LANG: "C.UTF-8", DISPLAY: display };
}

/** Resolves once a child has sent its first message, and fails if it ends before that. */
export async function ready(child: ChildProcess): Promise<void> {
  await Promise.race([
    once(child, "message"),
    once(child, "exit").then(() => Promise.reject(new Error(`${child.spawnargs} did not start.`))),
  ]);
}

export async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}

/**
 * The real service on `display`, with a home of its own and two running agents, or `count` of them.
 * `settings` add to agents.json and `prepare` to the home, and `cli` may be that of another build.
 */
export async function startScratchService(
  display: string | null,
  {
    count = 2,
    settings,
    prepare,
    cli = cliPath,
  }: { count?: number; settings?: object; prepare?(home: string): void; cli?: string } = {},
): Promise<ScratchService> {
  const home = mkdtempSync(join(tmpdir(), "flickmux-bench-"));
  const ids = Array.from({ length: count }, (_, index) => ["one", "two"][index] ?? `agent${index}`);
  const agents = ids.map((id) => ({ id, command: "sh", args: ["-c", fullScreen, id] }));
  writeFileSync(join(home, "agents.json"), JSON.stringify({ agents, ...settings }));
  prepare?.(home);
  const startedAt = performance.now();
  const env = { ...bareEnvironment(display ?? ""), HOME: home, FLICKMUX_HOME: home };
  const service = spawn(process.execPath, [cli, "serve"], {
    cwd: home,
    env,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let client: Client | undefined;
  const stop = async (): Promise<void> => {
    client?.close();
    await end(service);
    rmSync(home, { recursive: true, force: true });
  };
  try {
    await ready(service);
    const startUpMs = performance.now() - startedAt;
    client = await connect({ home });
    const { input } = await client.request("state.get", {});
    if (display && input.backend !== "x11") throw new Error(`The hook is off: ${input.reason}`);
    for (const { id } of agents) await client.request("agent.switch", { agent: id });
    return { client, home, cli, env, startUpMs, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Makes the agent in view print coloured lines as fast as its PTY takes them. */
export async function flood({ client }: ScratchService): Promise<void> {
  await client.request("agent.switch", { agent: "one" });
  await client.request("terminal.write", { agent: "one", data: "\r\x04" });
  const read = { agent: "one", format: "text" } as const;
  while (!(await client.request("terminal.read", read)).data.includes("compiling"));
}
