import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { scratchFolder } from "../support/instance.js";

const mount = /^\S+ (\S+) cgroup2 rw/m.exec(readFileSync("/proc/mounts", "utf8"))?.[1];

/** It takes root to make a cgroup, and namespaces in which systemd seems to have booted. */
export const canRunManager = process.getuid() === 0 && mount !== undefined;

const enter = `echo $$ >"$1/cgroup.procs"
exec unshare --mount --cgroup sh -ec '
  mount -t tmpfs tmpfs /sys/fs/cgroup
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mount -t tmpfs tmpfs /run
  mkdir -p /run/systemd/system
  exec /lib/systemd/systemd --user --log-target=console'`;

function removeCgroup(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) removeCgroup(join(folder, entry.name));
  rmdirSync(folder);
}

/** Runs a real `systemd --user` for the instance, in a cgroup below this process's own. */
export async function startUserManager(instance) {
  const runtime = scratchFolder();
  const own = /^0::(.*)$/m.exec(readFileSync("/proc/self/cgroup", "utf8"))[1];
  const cgroup = join(mount, own, basename(runtime));
  mkdirSync(cgroup);
  onTestFinished(async () => {
    writeFileSync(join(cgroup, "cgroup.kill"), "1");
    await expect.poll(() => readFileSync(`${cgroup}/cgroup.events`, "utf8")).toMatch("populated 0");
    removeCgroup(cgroup);
  });

  instance.env.XDG_RUNTIME_DIR = runtime;
  // Without /etc, where the machine's own units are enabled.
  const units = [instance.file(".config/systemd/user"), `${runtime}/systemd/transient`];
  const env = { SYSTEMD_UNIT_PATH: [...units, "/usr/lib/systemd/user"].join(":") };
  const manager = instance.spawn("sh", ["-ec", enter, "sh", cgroup], { env });
  await expect
    .poll(() => existsSync(`${runtime}/systemd/private`) || manager.stderr.items.join("\n"))
    .toBe(true);

  async function systemctl(...args) {
    const { exited, stdout, stderr } = instance.spawn("systemctl", ["--user", ...args]);
    expect(await exited, stderr.items.join("\n")).toBe(0);
    return stdout.items.join("\n");
  }
  return { systemctl, exited: manager.exited };
}
