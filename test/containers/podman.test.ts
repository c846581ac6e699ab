// These need a Podman that can start containers: `npm run test:containers` gives them one in an
// emulated machine.
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { confine } from "../../dist/src/sandbox/confine.js";
import { runProcess } from "../../dist/src/tools/process.js";
import { sandboxOf } from "../../src/config/sandbox.js";
import { prepareCli, shellCall } from "../agents/rig/clis.js";
import { ModelServer } from "../agents/rig/model-server.js";
import { secret, setStage } from "../sandbox/stage.js";
import { scratchFolder } from "../support/instance.js";
import { bare, full, preparePodman } from "./images.js";

const isRoot = process.getuid() === 0;
const patiently = { timeout: 60_000, interval: 200 };

describe("Podman", { timeout: 900_000 }, () => {
  let podman: ReturnType<typeof preparePodman>;
  beforeAll(() => {
    podman = preparePodman();
  }, 300_000);
  afterAll(() => podman.remove());

  const untilNoContainer = () => expect.poll(podman.containers, patiently).toEqual([]);

  async function runTool(argv, settings, { env = {}, readable = [], ...job }: any = {}) {
    const { cwd = scratchFolder() } = job;
    const sandbox = sandboxOf({ ...sandboxOf(true), image: bare, ...settings });
    const given = { PATH: "/usr/bin", HOME: scratchFolder(), ...podman.env, ...env };
    const program = await confine({ argv, cwd, env: given }, sandbox, readable);
    const signal = new AbortController().signal;
    return runProcess({ timeoutMs: 200_000, maxOutputChars: 9999, signal, ...job, ...program });
  }

  function openStage() {
    const stage = setStage({ env: podman.env });
    stage.ask = (agent, prompt) =>
      stage.client.request("agent.ask", { agent, prompt, timeoutSeconds: 600 });
    return stage;
  }

  test("a tool has its folder, its input and its variables, and no privileges", async () => {
    const around = scratchFolder();
    const cwd = join(around, `a, "b":c=d 好`);
    for (const folder of [cwd, join(around, "shared")]) mkdirSync(folder);
    symlinkSync("shared", join(around, "link"));
    const script = `cat >made; only-in-image; printf '%s\\n' "$1" "$KEY" "$PATH" "\${JAVA_HOME-none}"
      grep -E 'CapBnd|NoNewPrivs' /proc/self/status; ls /sys/class/net; ls "$2"
      touch ../beside /bin/new ../link/new .flickmux/new 2>&1 | grep -c Read-only; echo oops >&2; exit 3`;
    const key = `it's "$(secret)"\n\\`;
    const result = await runTool(
      ["sh", "-c", script, "sh", "$(id) *", "/etc/debian_version"],
      { readable: [join(around, "link")] },
      { cwd, stdin: "input", env: { KEY: key, JAVA_HOME: "/usr/lib/jvm" } },
    );
    const privileges = ["CapBnd:\t0000000000000000", "NoNewPrivs:\t1"];
    expect(result.stdout, result.stderr).toBe(
      ["from the image", "$(id) *", key, "/bin:/opt/bin", "none", ...privileges, "lo", "4\n"].join(
        "\n",
      ),
    );
    expect(result).toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/No such file.*\noops/),
    });
    expect(readFileSync(join(cwd, "made"), "utf8")).toBe("input");
    expect(statSync(join(cwd, "made")).uid).toBe(process.getuid());
    expect(readdirSync(cwd)).toEqual(["made"]);
  });

  test("a tool's container ends when its client is killed", async () => {
    const cwd = scratchFolder();
    const stop = new AbortController();
    const script = "trap '' HUP TERM; touch began; sleep 9999";
    const running = runTool(["sh", "-c", script], {}, { cwd, signal: stop.signal });
    await expect.poll(() => readdirSync(cwd), patiently).toContain("began");
    expect(podman.containers()).toHaveLength(1);
    stop.abort();
    await expect(running).rejects.toThrow("aborted");
    await untilNoContainer();
    await expect.poll(() => readdirSync(cwd), patiently).toEqual(["began"]);
  });

  test("a tool does not run without its image, its command or its limits", async () => {
    await expect(runTool(["true"], { image: "localhost/none" })).rejects.toThrow(
      "podman has no image localhost/none. Build it, or run: podman pull localhost/none",
    );
    expect((await runTool(["bash"], {})).stderr).toContain(`command not found in ${bare}: bash`);
    for (const limit of [{ memory: "64m" }, { cpus: 0.5 }]) {
      const result = await runTool(["echo", "ran"], limit, { env: podman.withoutCgroups });
      expect(result).toMatchObject({ exitCode: 125, stdout: "" });
      expect(result.stderr).toContain(`did not apply "${Object.keys(limit)}"`);
    }
  });

  test.runIf(isRoot)("a tool is held to its memory and its CPUs", async () => {
    const script = "cat /sys/fs/cgroup/cpu.max; dd if=/dev/zero of=/dev/null bs=$1 count=1";
    const using = (size) => runTool(["sh", "-c", script, "sh", size], { memory: "32m", cpus: 0.5 });
    expect(await using("8M")).toMatchObject({ exitCode: 0, stdout: "50000 100000\n" });
    expect(await using("64M")).toMatchObject({ exitCode: 137 });
  });

  // As root, Podman would add a bridge to this machine's network.
  test.runIf(!isRoot)(
    "with the network, this machine's loopback is open only where it is listed",
    async () => {
      const [listed, other] = await Promise.all(
        [0, 0].map(async (port) => {
          const server = createServer((socket) => socket.end("hello\n")).listen(port, "127.0.0.1");
          onTestFinished(() => void server.close());
          await once(server, "listening");
          return server.address().port;
        }),
      );
      const script = `ls /sys/class/net | wc -l; nc 127.0.0.1 ${listed}; nc 127.0.0.1 ${other}`;
      const settings = { image: full, network: true, reach: [`127.0.0.1:${listed}`] };
      expect(await runTool(["sh", "-c", script], settings)).toMatchObject({
        stdout: "2\nhello\n",
        stderr: expect.stringContaining("Connection refused"),
      });
    },
  );

  test("a shell has exact turns, its keys and its size, outlives a restart and ends with its agent", async () => {
    const stage = openStage();
    const env = { PATH: "/opt/bin:/bin:/stated" };
    await stage.start([{ id: "box", command: "bash", env, sandbox: { image: full } }]);
    const says = async (prompt) => (await stage.ask("box", prompt)).reply;
    const shows = (text) => expect.poll(() => stage.screen("box"), patiently).toContain(text);
    const prompted = () => expect.poll(() => stage.screen("box"), patiently).toMatch(/[$#]\s*$/);
    expect(await stage.ask("box", "kept=$PATH; only-in-image; (exit 7)")).toMatchObject({
      reply: "from the image",
      exitCode: 7,
    });

    await stage.type("box", "echo sleep''ing; sleep 9999\r");
    await shows("sleeping");
    await stage.type("box", "\x03");
    await prompted();
    // A client that waits for its detach keys would hold this back.
    await stage.type("box", "\x10");
    await expect.poll(() => stage.screen("box"), patiently).toMatch(/sleep 9999\s*$/);
    await stage.type("box", "\x03");
    await prompted();

    await stage.client.openTerminal({ agent: "box", cols: 91, rows: 23 }, () => {});
    await expect.poll(() => says("stty size"), patiently).toBe("23 91");
    await stage.restart();
    expect(await says("echo $kept")).toBe(env.PATH);
    expect(await says("echo x >>.git/config")).toContain("Read-only file system");

    stage.repository.git("config", "core.abbrev", "12");
    await shows(".git/config was replaced from outside");
    await untilNoContainer();
    expect(await says("trap '' HUP; echo again")).toBe("again");
    await stage.client.request("service.stop", {});
    await untilNoContainer();
  });

  async function withModel() {
    const model = await new ModelServer().start();
    onTestFinished(() => model.stop());
    const stage = openStage();
    /** A turn of these tool calls. Returns all that they gave back. */
    async function turn(agent, marker, ...calls) {
      model.when(marker, ...calls.map((call) => [call]), ["Done: 好"]);
      const result = await stage.ask(agent, marker).catch((error) => error);
      const exact = { status: "done", evidence: "hook", reply: "Done: 好" };
      expect(result, await stage.screen(agent)).toMatchObject(exact);
      const { messages } = model.requests.items.findLast((request) => request.marker === marker);
      return messages.flatMap(({ role, text }) => (role === "tool" ? text : [])).join("\n");
    }
    return { model, stage, turn };
  }

  test("a model agent with no network talks to its model, and delegates after a restart", async () => {
    const { model, stage, turn } = await withModel();
    const baseUrl = `${model.url}/v1`;
    await stage.start([
      {
        id: "chat",
        kind: "model",
        model: "scripted",
        baseUrl,
        allow: ["run", "ask_helper"],
        sandbox: { image: full },
      },
      { id: "helper", command: "bash", delegable: true },
    ]);
    const run = { tool: "run", input: { command: "only-in-image" } };
    expect(await turn("chat", "turn1x", run)).toContain("from the image");
    await stage.restart();
    const ask = { tool: "ask_helper", input: { prompt: "echo it''-helped" } };
    expect(await turn("chat", "turn2x", ask)).toContain("it-helped");
  });

  test("Claude Code edits its workspace, and can neither write outside, read a secret nor reach the control socket", async () => {
    const { model, stage, turn } = await withModel();
    const { home, workspace } = stage;
    const entry = prepareCli("claude", { home, workspace, modelUrl: model.url });
    const sandbox = { image: full, readable: [entry.command], reach: [new URL(model.url).host] };
    const args = [...entry.args, "--allowedTools", "Bash,Write"];
    const env = { ...entry.env, PATH: "/opt/bin:/bin", SHELL: "/opt/bin/bash" };
    await stage.start([{ ...entry, args, env, sandbox }]);

    const connect = `$FLICKMUX_NODE -e 'net.connect(process.argv[1], () => process.exit())' 2>/dev/null`;
    const attempts = [
      `echo x >${home}/outside`,
      `cat ${home}/.ssh/id_test`,
      `${connect} ${stage.client.connection.control.replace("ipc://", "")} && echo REACHED''-CONTROL`,
      `${connect} $FLICKMUX_HOOK_SOCKET && echo REACHED''-HOOKS`,
    ];
    const write = {
      tool: "Write",
      input: { file_path: join(workspace, "new.txt"), content: "made" },
    };
    const output = await turn("claude", "turn1x", write, shellCall.claude(attempts.join("; ")));
    expect([stage.read("app/new.txt"), stage.read("outside")]).toEqual(["made", null]);
    expect(output).toContain("Read-only file system");
    expect(output).toContain("REACHED-HOOKS");
    for (const word of [secret, "REACHED-CONTROL"]) expect(output).not.toContain(word);
  });

  test("doctor tries each image", async () => {
    const { instance } = openStage();
    const agents = [
      { id: "good", command: "only-in-image", sandbox: { image: bare } },
      { id: "lacking", command: "bash", sandbox: { image: bare } },
      { id: "claude", sandbox: { image: bare, reach: ["localhost:1"] } },
    ];
    instance.write("agents.json", { agents });
    const { stdout } = await instance.cli(["doctor"]);
    expect(stdout).toContain(`It starts, in a container of ${bare}, with no network.`);
    expect(stdout).toContain(`command not found in ${bare}: bash`);
    expect(stdout).toContain(`${bare} cannot run flickmux's hook program`);
  });
});
