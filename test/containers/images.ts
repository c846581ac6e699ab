import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const bare = "localhost/bare";
export const full = "localhost/full";

const run = (command, args, options = {}) =>
  execFileSync(command, args, { encoding: "utf8", ...options });

/**
 * A Podman with storage of its own, and two images made of this machine's files. `bare` has only a
 * static BusyBox. `full` adds bash, and the libraries that Node and the hook program need.
 */
export function preparePodman() {
  const folder = mkdtempSync(join(tmpdir(), "flickmux-podman-"));
  const file = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
    return join(folder, name);
  };
  const settings = (cgroups) =>
    `[containers]\ncgroups = "${cgroups}"\n[engine]\ncgroup_manager = "cgroupfs"\nevents_logger = "none"\ntmp_dir = "${folder}/tmp"\n`;
  const env = {
    // Or Podman would start a session bus, and leave it running.
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    CONTAINERS_CONF: file("containers.conf", settings("enabled")),
    CONTAINERS_STORAGE_CONF: file(
      "storage.conf",
      `[storage]\ndriver = "vfs"\ngraphroot = "${folder}/images"\nrootless_storage_path = "${folder}/images"\nrunroot = "${folder}/run"\n`,
    ),
  };
  const options = { env: { ...env, PATH: "/usr/sbin:/usr/bin", HOME: folder } };
  const podman = (...args) => run("podman", args, options).trim();

  const root = join(folder, "root");
  const add = (path, to = path) => cpSync(path, join(root, to), { dereference: true });
  const save = (image) => {
    run("tar", ["-C", root, "-cf", `${root}.tar`, "."]);
    podman("import", "--quiet", "--change=ENV=PATH=/bin:/opt/bin", `${root}.tar`, image);
  };
  add("/bin/busybox");
  for (const name of run("busybox", ["--list"]).trim().split("\n"))
    if (name !== "busybox") symlinkSync("busybox", join(root, "bin", name));
  file("root/opt/bin/only-in-image", "#!/bin/sh\necho from the image\n");
  save(bare);
  add("/bin/bash", "/opt/bin/bash");
  const libraries = run("ldd", [
    "/bin/bash",
    process.execPath,
    "/usr/lib/x86_64-linux-gnu/librt.so.1",
  ]);
  for (const [library] of libraries.matchAll(/\/\S+\.so[.\d]*/g)) add(library);
  save(full);

  return {
    env,
    withoutCgroups: { CONTAINERS_CONF: file("no-cgroups.conf", settings("disabled")) },
    containers: () => podman("ps", "--all", "--quiet").split("\n").filter(Boolean),
    remove() {
      podman("rm", "--all", "--force");
      podman("rmi", "--all", "--force");
      // It ends the process that holds a rootless user's namespace.
      podman("system", "migrate");
      run("rm", ["-rf", folder]);
    },
  };
}
