import { isIP } from "node:net";
import { fileURLToPath } from "node:url";
import type { Sandbox } from "../../config/sandbox.js";
import type { Confinement, Program } from "../confinement.js";
import type { Engine } from "./engine.js";
import { type Entry, entryScript, nodeInside, relaysInside } from "./entry-script.js";
import { bindOption, mountsFor, optionFor, ownFolder } from "./mounts.js";
import type { Launch } from "./relays.js";
import { carrier } from "./variables.js";

export interface Container {
  engine: Engine;
  launch: Launch;
  program: Program;
  confinement: Confinement;
  sandbox: Sandbox;
  /** As they are carried. */
  variables: NodeJS.ProcessEnv;
}

const relayProgram = fileURLToPath(new URL("./relay-inside.js", import.meta.url));

/** Docker's cannot be turned off, and it holds the first key back until the next. */
const detachKeys = { podman: "", docker: "ctrl-^,ctrl-_,ctrl-^,ctrl-],ctrl-^" };

/** The arguments of `podman` or `docker`. No variable's value is among them. */
export function runArguments(container: Container): string[] {
  const { engine, launch, program, confinement, sandbox, variables } = container;
  const { hasTerminal, lateVariables } = confinement;
  const { memory, cpus, image = "" } = sandbox;
  const [command, ...words] = program.argv;
  const names = [...Object.keys(variables), ...lateVariables, ...(hasTerminal ? ["TERM"] : [])];
  return [
    ...["run", "--rm", `--name=${launch.name}`, "--pull=never", "--init", "--stop-timeout=0"],
    // Or the engine would keep a copy of all that is printed.
    "--log-driver=none",
    "--interactive",
    ...(hasTerminal ? ["--tty", `--detach-keys=${detachKeys[engine.name]}`] : []),
    ...["--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"],
    // The other way past SELinux is to relabel the user's files for good.
    "--security-opt=label=disable",
    ...userOptions(engine),
    ...networkOptions(container),
    ...(memory ? [`--memory=${memory}`, `--memory-swap=${memory}`] : []),
    ...(cpus ? [`--cpus=${cpus}`] : []),
    ...mountOptions(container),
    ...names.flatMap((name) => ["-e", name]),
    ...Object.entries(entryOf(container)).map(
      ([name, value]) => `--env=FLICKMUX_ENTRY_${name}=${value}`,
    ),
    ...[`--workdir=${program.cwd}`, "--entrypoint=/bin/sh", "--", image],
    ...["-c", entryScript, "flickmux", isOwnNode(command) ? nodeInside : command, ...words],
  ];
}

const isOwnNode = (command: string): boolean => command === process.execPath;

/** So that what it writes belongs to the user. */
function userOptions({ name, isRootless }: Engine): string[] {
  const user = `--user=${process.getuid?.()}:${process.getgid?.()}`;
  if (!isRootless) return ["--userns=host", user];
  return name === "podman" ? ["--userns=keep-id", user] : ["--user=0:0"];
}

/** Never this machine's own network, where the display has an abstract socket. */
function networkOptions({ engine, launch, confinement }: Container): string[] {
  const { relays } = launch;
  const named = relays.filter(({ host }) => host !== "localhost" && !isIP(host));
  const own = engine.name === "podman" ? "private" : "bridge";
  return [
    `--network=${confinement.network ? own : "none"}`,
    ...new Set(named.map(({ host, inside }) => `--add-host=${host}:${inside}`)),
    ...(relays.some(({ port }) => port < 1024)
      ? ["--sysctl=net.ipv4.ip_unprivileged_port_start=0"]
      : []),
  ];
}

function mountOptions(container: Container): string[] {
  const { engine, launch, confinement } = container;
  const runsOurs = confinement.hasTerminal || needsNode(container);
  const mounts = mountsFor(confinement, runsOurs ? ownFolder() : null);
  return [
    ...mounts.map((mount) => optionFor(mount, engine.name)),
    ...(runsOurs ? [bindOption(process.execPath, nodeInside)] : []),
    ...(launch.relays.length > 0 ? [bindOption(launch.folder, relaysInside)] : []),
  ];
}

function needsNode({ program, launch }: Container): boolean {
  return isOwnNode(program.argv[0]) || launch.relays.length > 0;
}

function entryOf(container: Container): Entry {
  const { launch, confinement, sandbox, variables } = container;
  const { memory, cpus, image = "" } = sandbox;
  const unit = memory?.toLowerCase().endsWith("g") ? 2 ** 30 : 2 ** 20;
  return {
    IMAGE: image,
    NAMES: Object.keys(variables)
      .map((name) => name.slice(carrier.length))
      .join(" "),
    MEMORY: memory ? `${Number.parseInt(memory, 10) * unit}` : "",
    CPUS: cpus ? `${Math.ceil(cpus * 1000)}` : "",
    NEEDS_HOOK: confinement.needsHookProgram ? "1" : "",
    NEEDS_NODE: needsNode(container) ? "1" : "",
    RELAY: relayProgram,
    RELAYS: launch.relays.length > 0 ? JSON.stringify(launch.relays) : "",
  };
}
