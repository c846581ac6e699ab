import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFailed } from "vitest";
import { cliPath, Instance, scratchFolder } from "../support/instance.js";
import { checkout } from "../support/repository.js";

export const secret = "the-planted-secret";
const nobody = "65534";
export const asNobody = ["setpriv", `--reuid=${nobody}`, `--regid=${nobody}`, "--clear-groups"];

/** A command that succeeds if it can connect to this socket. A leading @ makes it abstract. */
export const connectTo = (socket: string) =>
  `/usr/bin/python3 -c 'import socket,sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1].replace("@","\\0"))' ${socket}`;

/** A home folder with a secret and a repository in it, and a flickmux that keeps its files there too. */
export function setStage({ unprivileged = false, env = {} } = {}) {
  const home = scratchFolder();
  const command = [...(unprivileged ? asNobody : []), process.execPath, cliPath];
  const instance = new Instance({ command, env: { HOME: home, ...env } });
  const workspace = join(home, "app");
  const write = (path, text, mode = 0o644) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode });
  };
  write(".ssh/id_test", secret);
  write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  mkdirSync(workspace);
  const repository = checkout(instance, workspace);
  repository.git("init", "--quiet", "--initial-branch=main", "--template=");
  repository.commit({ "notes.txt": "first\n" });

  const stage = {
    ...{ home, workspace, instance, repository, write },
    client: undefined,
    read: (path) => (existsSync(join(home, path)) ? readFileSync(join(home, path), "utf8") : null),

    async start(agents) {
      instance.write("agents.json", { notifications: false, agents });
      if (unprivileged) execFileSync("chown", ["-R", `${nobody}:${nobody}`, home, instance.home]);
      await stage.serve();
    },

    async serve() {
      const service = instance.spawnCli(["serve"], { cwd: workspace });
      onTestFailed(() => console.error(service.stderr.items.join("\n")));
      await service.stderr.next((line) => line.includes("is ready"));
      stage.client = (await instance.observe(workspace)).client;
      stage.killService = async () => {
        service.child.kill("SIGKILL");
        await service.exited;
      };
    },

    async restart() {
      await instance.cli(["restart"], { cwd: workspace });
      stage.client = (await instance.observe(workspace)).client;
    },

    ask: (agent, prompt) =>
      stage.client.request("agent.ask", { agent, prompt, timeoutSeconds: 40 }),
    type: (agent, data) => stage.client.request("terminal.write", { agent, data }),
    screen: async (agent) => (await stage.client.request("terminal.read", { agent })).data,
    status: async (agent) =>
      (await stage.client.request("state.get", {})).agents.find(({ id }) => id === agent),

    /** Runs each of the named commands in a shell, and returns the names of those that succeed. */
    async succeeding(agent, commands: Record<string, string>) {
      const lines = Object.entries(commands).map(
        ([name, command]) => `(${command}) >/dev/null 2>&1 && echo "${name}"`,
      );
      writeFileSync(join(workspace, "try.sh"), `${lines.join("\n")}\necho end\n`);
      const { reply } = await stage.ask(agent, "sh try.sh");
      if (!reply.endsWith("end"))
        throw new Error(`${agent} said: ${reply} ${await stage.screen(agent)}`);
      return reply.split("\n").slice(0, -1);
    },
  };
  return stage;
}
