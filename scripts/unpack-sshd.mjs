// Unpacks Debian's sshd for the tests of other machines. Installing it would start a system service.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";

const folder = join(import.meta.dirname, "../test/remotes/openssh");
const run = (command, ...args) => execFileSync(command, args, { cwd: folder, stdio: [0, 2, 2] });

if (!["/", folder].some((root) => existsSync(join(root, "usr/sbin/sshd")))) {
  mkdirSync(folder, { recursive: true });
  run("apt-get", "download", "-qq", "openssh-server");
  for (const name of readdirSync(folder)) if (name.endsWith(".deb")) run("dpkg", "-x", name, ".");
}
