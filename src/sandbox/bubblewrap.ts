import { execFile } from "node:child_process";
import { isIP } from "node:net";
import { promisify } from "node:util";
import which from "which";
import { rebuildCommand } from "../platform/installation.js";
import { refuse } from "../protocol/errors.js";
import type { Address, Confinement, Enclose, Mount } from "./confinement.js";
import { findLauncher, guardOptions } from "./launcher.js";
import { contains, trailOf } from "./trail.js";

const answerMs = 10_000;
/** Where the launcher gives bubblewrap the text of /etc/hosts. */
const hostsDescriptor = "4";

const isolation = [
  ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

/** Confines it with bubblewrap, between the two halves of the launcher in native/sandbox. */
export const enclose: Enclose = async ({ argv, cwd, env }, confinement) => {
  const { mounts, links, guardedLinks, variables, network, reachable, hasTerminal } = confinement;
  const launcher = findLauncher();
  const bwrap = [await findBubblewrap(env, mounts), ...isolation];
  const inside = [launcher, "inside"];
  if (network) {
    bwrap.push("--share-net");
    inside.push("--shared-network");
  }
  await tryOut(launcher, ["outside", "--", ...bwrap, ...inside, "--"]);

  // These would have the launcher and bubblewrap load code, perhaps from the workspace.
  const isForLoader = ([name]: [string, unknown]): boolean => /^(LD_|GCONV_PATH$)/.test(name);
  const given = Object.entries(env);
  const setInside = [...given.filter(isForLoader), ...Object.entries(variables)];
  const terminal = hasTerminal ? ["--terminal"] : [];
  const { routes, hosts } = routesFor(network ? [] : reachable);
  return {
    argv: [
      ...([launcher, "outside"] as const),
      ...terminal,
      ...mounts.flatMap(guardOptions),
      ...guardedLinks.flatMap((path) => ["--guard", path]),
      ...routes,
      ...["--hosts", hosts, "--", ...bwrap],
      ...mounts.flatMap(mountOptions),
      ...links.flatMap(({ path, target }) => ["--symlink", target, path]),
      ...(routes.length > 0 ? ["--ro-bind-data", hostsDescriptor, trailOf("/etc/hosts").real] : []),
      ...mounts.filter(isSealed).flatMap(({ path }) => ["--remount-ro", path]),
      ...setInside.flatMap(([name, value = ""]) => ["--setenv", name, value]),
      ...["--chdir", cwd, ...inside, ...terminal, "--", ...argv],
    ],
    cwd,
    env: Object.fromEntries(given.filter((entry) => !isForLoader(entry))),
  };
};

/** Never one that the program could have put on its own PATH. */
async function findBubblewrap({ PATH }: NodeJS.ProcessEnv, mounts: Mount[]): Promise<string> {
  const path = `/usr/bin:${PATH}`;
  const isSafe = (file: string): boolean =>
    file.startsWith("/") &&
    !mounts.some((mount) => mount.access === "writable" && contains(mount.path, file));
  const found = (await which("bwrap", { path, all: true, nothrow: true }))?.find(isSafe);
  return (
    found ?? refuse("bubblewrap is not installed. On Debian or Ubuntu: sudo apt install bubblewrap")
  );
}

/** An empty sandbox shows what this system refuses, while there is still someone to tell. */
async function tryOut(launcher: string, args: string[]): Promise<void> {
  try {
    await promisify(execFile)(launcher, args, { env: {}, cwd: "/", timeout: answerMs });
  } catch (error) {
    const { stderr, code } = error as { stderr?: string; code?: unknown };
    refuse(adviceOn(stderr?.trim() || `${launcher} failed (${code}). Run: ${rebuildCommand()}`));
  }
}

function adviceOn(complaint: string): string {
  if (complaint.includes("Landlock"))
    return 'with "network": true it could reach your display, which only Linux 6.12 with Landlock can prevent. List the hosts that it needs in "reach" instead, or give it an "image"';
  if (!complaint.startsWith("bwrap:")) return complaint;
  return `${complaint}. This system may restrict user namespaces: docs/sandbox.md says how to allow them, under "If it cannot start"`;
}

function isSealed({ access, isFolder, isScratch }: Mount): boolean {
  return access === "hidden" && isFolder && !isScratch;
}

function mountOptions({ path, access, isFolder, guard }: Mount): string[] {
  if (access === "writable") return ["--bind", path, path];
  if (access === "hidden") return isFolder ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  // The launcher can make no stand-in where the program could not write either.
  return [guard ? "--ro-bind-try" : "--ro-bind", path, path];
}

/** Each name gets a loopback address of its own in there, so that TLS works as ever. */
function routesFor(reachable: Confinement["reachable"]): { routes: string[]; hosts: string } {
  const names = [...new Set(["localhost", ...reachable.map(({ host }) => host)])].filter(
    (host) => !isIP(host),
  );
  const insideOf = (host: string): string =>
    isIP(host) ? host : host === "localhost" ? "127.0.0.1" : `127.77.0.${names.indexOf(host)}`;
  const keyOf = ({ host, port }: Address): string => `${insideOf(host)} ${port}`;
  const distinct = new Map(reachable.map((address) => [keyOf(address), address]));
  return {
    routes: [...distinct.values()].flatMap(({ host, port }) => [
      ...["--route", insideOf(host), host, `${port}`],
    ]),
    hosts: names.map((name) => `${insideOf(name)} ${name}\n`).join(""),
  };
}
